/* A way of learning. The model (model.h) keeps the examples' lessons, the filing histories and the
 * confidence for all of them; a method turns features into scores. */
#pragma once

#include "learner/method/confidence.h"

typedef struct WfModel WfModel;
typedef struct WfPrediction WfPrediction;

typedef enum {
    WF_REFRESH_IF_OUTGROWN, /* cheap, as a rule: for after every lesson */
    WF_REFRESH_IF_CHANGED,
} WfRefresh;

/* Each hook does what the function of that name in model.h says. One that may be NULL says so. */
typedef struct {
    const char *name;
    const char *summary;
    double unit; /* the lead of one score over another that makes a guess sure */
    const double *confidence_weights; /* where its confidence starts, by WfConfidenceInput */

    /* For what it keeps besides the rows of features. May be NULL. */
    void (*load)(WfModel *model);
    void (*save)(WfModel *model);

    /* Adds to the scores that are finite. */
    void (*score)(const WfModel *model, WfPrediction *prediction);
    double (*share)(const WfModel *model, const WfPrediction *prediction, guint feature,
                    guint32 folder);
    double (*base)(const WfModel *model, const WfPrediction *prediction,
                   guint32 folder); /* may be NULL */
    WfLesson *(*most_influential)(const WfModel *model, const WfPrediction *prediction,
                                  guint32 folder, double *fall);

    /* Puts the score and the margin on the scale that `confidence_weights` expects. FALSE for a
     * guess that nothing in the message supports. May be NULL. */
    gboolean (*weigh)(const WfModel *model, const WfPrediction *prediction, WfEvidence *evidence);

    /* Completes a lesson that has its keys and values. `weight`, up to 1, is how far its label is
     * trusted. May be NULL. */
    void (*plan)(WfLesson *lesson, const WfPrediction *prediction, double weight);

    /* Takes a lesson in when `sign` is 1, and out again when it is -1. */
    void (*apply)(WfModel *model, const WfLesson *lesson, int sign);
    void (*refresh)(WfModel *model, WfRefresh when); /* may be NULL */
} WfMethod;

extern const WfMethod wf_method_linear;
extern const WfMethod wf_method_bayes;
extern const WfMethod wf_method_ripper;

/* All of them, the default first, and then NULL. */
const WfMethod *const *wf_methods(void);

/* A name that there is not is WF_ERROR_USAGE. */
const WfMethod *wf_method_find(const char *name, GError **error);

/* The lesson of `folder` that `measure` rates highest, the newest of equals, and in `best` its
 * rating. NULL if it rates none above 0. */
WfLesson *wf_lessons_best(WfTxn *txn, guint32 folder,
                          double (*measure)(const WfLesson *lesson, const void *data),
                          const void *data, double *best);
