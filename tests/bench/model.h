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
} BenchModel;

/* `examples` are BenchMessage, which it learns in this order. */
BenchModel *bench_model_new(const WfMethod *method, View view, guint32 folders, GArray *struck,
                            const GPtrArray *examples);
void bench_model_free(BenchModel *bench);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BenchModel, bench_model_free)

void bench_model_learn(BenchModel *bench, const BenchMessage *message, guint32 folder);

/* Sets each folder's score, with the corrections of wf_bayes_constrain(), and returns the best. */
guint32 bench_model_judge(BenchModel *bench, const BenchMessage *message, double *scores);

/* The percentage of these BenchMessage that it gets right. */
double bench_model_accuracy(BenchModel *bench, const GPtrArray *messages);

/* A new array of the keys of up to `most` words of the message, those that weigh most for its
 * guess. */
GArray *bench_model_explain(BenchModel *bench, const BenchMessage *message, guint most);

gboolean keys_contain(const GArray *keys, guint64 key);
