/* Everything that is derived from a mailbox's examples. It learns them one at a time, judging each
 * first, and can take any of them out again. */
#pragma once

#include "learner/method/block.h"
#include "learner/method/confidence.h"
#include "learner/method/linear.h"
#include "learner/method/method.h"
#include "learner/method/rulebook.h"

/* This struct is stored as it is, so it must have no padding. */
typedef struct {
    guint64 settings_hash; /* a hash of all that the model depends on besides the examples */
    gint64 newest;         /* the latest arrival among its lessons */
    guint32 lessons;       /* the last number given to one */
    guint32 examples;
    guint32 neglected;
    guint32 disorder; /* lessons added out of order, or taken out, since the last replay */
    WfRecord record;
    WfRecord neglect; /* how often mail that surely had a folder was left in the inbox */
    WfRecord habit_records[WF_HABITS];
    WfCalibration calibration;
    guint32 unused;
} WfModelState;

typedef struct {
    guint32 examples; /* guesses among them */
    guint32 guesses;
    guint32 last_lesson;
    WfRecord record; /* of guessing this folder */
    float surprise;  /* the fading sum of wf_surprise() for those guesses */
} WfFolderState;

struct WfModel {
    WfTxn *txn;        /* borrowed; a reader may swap in another of the same version */
    gboolean outdated; /* it is empty, because the stored one is of another version */
    WfModelState state;
    GArray *folders; /* WfFolderState, by id */
    WfWeights *weights;
    char *language; /* that its words were read in; NULL before its first replay */
    const WfMethod *method;
    WfRulebook *rulebook; /* under ripper, else NULL */
};

WfModel *wf_model_load(WfTxn *txn);
void wf_model_save(WfModel *model);
void wf_model_free(WfModel *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfModel, wf_model_free)

/* Empties the model and every derived table. */
void wf_model_reset(WfModel *model, guint64 settings_hash, const char *language,
                    const WfMethod *method);

/* Zeros for a folder that has had no example. */
WfFolderState wf_model_folder(const WfModel *model, guint32 folder);

/* How many it has learned, not counting guesses. */
guint wf_model_examples(const WfModel *model);

/* Whether it has seen enough mail, in enough folders, to be sure of anything. */
#define WF_MODEL_LEAST_EXAMPLES 20
gboolean wf_model_is_ready(const WfModel *model);

/* What the model makes of one message. */
struct WfPrediction {
    WfVector *vector;
    WfFilingHistories histories;
    WfHabit habit;
    gboolean lists_words; /* for its lesson; see WfLessonHead */
    gboolean ready;       /* wf_model_is_ready(), when it was made */
    guint32 limit;        /* of folder ids */
    double *scores;       /* -INFINITY for a folder without examples */

    guint32 guess; /* WF_NO_FOLDER when no folder has a score */
    guint32 rival; /* the next best, likewise */
    WfConfidenceInputs inputs;
    double confidence;

    const WfRipperRule *rule; /* under ripper, the first that it meets; lasts until a lesson */
    double dissent;           /* the promise of the best that it meets for another folder */
};

/* `features` must outlive the prediction. `limit` is that of the mailbox's folders. */
WfPrediction *wf_model_consider(WfModel *model, const GArray *features,
                                const WfFilingKeys *filing_keys, WfTraits traits, guint32 limit);
void wf_prediction_free(WfPrediction *prediction);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfPrediction, wf_prediction_free)

/* Works out the scores and all that follows from them again. A feature whose value in the vector
 * has been set to 0 is one that no method sees, nor learns rules from. */
void wf_model_score(const WfModel *model, WfPrediction *prediction);

/* Works out the guess and its confidence again, after the scores have been adjusted. */
void wf_model_conclude(const WfModel *model, WfPrediction *prediction);

/* Before any adjustment, a folder's score is its base plus the share of each feature, by its number
 * in the prediction's vector. */
double wf_model_base(const WfModel *model, const WfPrediction *prediction, guint32 folder);
double wf_model_share(const WfModel *model, const WfPrediction *prediction, guint feature,
                      guint32 folder);

/* The lesson in `folder` without which its score would be lowest, and in `fall` by how much. NULL
 * if none adds to it through a feature that they share. Under bayes a smaller folder gains a little
 * for every word, so where many lessons are alike, `fall` can be negative. */
WfLesson *wf_model_most_influential(const WfModel *model, const WfPrediction *prediction,
                                    guint32 folder, double *fall);

/* How often that kind of habit has been right in this mailbox. */
double wf_model_habit_confidence(const WfModel *model, WfHabitKind kind);

/* What keeps the message out of `folder`, if anything does. */
WfBlock wf_model_block(const WfModel *model, const WfPrediction *prediction, guint32 folder);

/* `prediction` is the model's own, of this example, with its scores untouched. FALSE if it seems
 * neglected, and so teaches nothing. */
gboolean wf_model_learn(WfModel *model, const WfExample *example, WfPrediction *prediction);

/* Takes a lesson out. That is close to never having seen it, but later steps stay as they were. */
void wf_model_unlearn(WfModel *model, const WfLesson *lesson);

/* Reverses the last wf_model_unlearn(). `histories` are the lesson's, loaded before that. */
void wf_model_put_back(WfModel *model, const WfLesson *lesson, const WfFilingHistories *histories);

/* Has a method that learns from all the lessons at once do so again. */
void wf_model_refresh(WfModel *model, WfRefresh when);
