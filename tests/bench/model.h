/* One of whyfolder's models, in memory and bare: without habits, rules or filing. */
#pragma once

#include "learner/method/model.h"
#include "tests/bench/corpus.h"

/* Which of a message's features it is shown. */
typedef enum {
    VIEW_ALL,
    VIEW_PAPER, /* words, the sender and the set of people */
    VIEW_WORDS,
    VIEW_ADDRESSES,
} View;

typedef struct {
    WfModel *model;
    View view;
    guint32 folders;
    GArray *struck; /* keys that it is not shown either; may be NULL */
} Pupil;

/* `examples` are BenchMessage, which it learns in this order. */
Pupil *pupil_new(const WfMethod *method, View view, guint32 folders, GArray *struck,
                 const GPtrArray *examples);
void pupil_free(Pupil *pupil);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pupil, pupil_free)

void pupil_learn(Pupil *pupil, const BenchMessage *message, guint32 folder);

/* Sets each folder's score, with the corrections of wf_bayes_constrain(), and returns the best. */
guint32 pupil_judge(Pupil *pupil, const BenchMessage *message, double *scores);

/* The percentage of these BenchMessage that it gets right. */
double pupil_accuracy(Pupil *pupil, const GPtrArray *messages);

/* A new array of the keys of up to `most` words of the message, those that weigh most for its
 * guess. */
GArray *pupil_explain(Pupil *pupil, const BenchMessage *message, guint most);

gboolean keys_contain(const GArray *keys, guint64 key);
