/* One linear model, learned by passive-aggressive steps (Crammer et al., 2006). A folder's score is
 * a sum over features and equally a sum over examples, which is what makes its reasons exact. */
#pragma once

#include "learner/method/lesson.h"
#include "learner/method/weights.h"

/* A message's features, weighed by their rarity and scaled to unit length. */
typedef struct {
    const GArray *features; /* WfFeature; borrowed */
    WfRow **rows;           /* one for each feature */
    double *values;         /* likewise */
    double unseen;          /* the share of its squared length that no example had */
} WfVector;

WfVector *wf_vector_new(const GArray *features, WfWeights *weights, WfTxn *txn, guint32 examples);
void wf_vector_free(WfVector *vector);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfVector, wf_vector_free)

/* A new lesson with the vector's keys and values, and an empty head. */
WfLesson *wf_lesson_of_vector(const WfVector *vector);

/* Adds each folder's score to `scores`, which has room for ids below `limit`. */
void wf_linear_score(const WfVector *vector, double *scores, guint32 limit);

/* What the vector's feature number `feature` adds to that folder's score. */
double wf_linear_share(const WfVector *vector, guint feature, guint32 folder);

/* Works out the steps that would put a message with these scores in the lesson's folder, and writes
 * them into the lesson. Folders that score -INFINITY are no rivals. A `weight` below 1 shortens
 * the steps. */
void wf_linear_plan(WfLesson *lesson, const double *scores, guint32 limit, double weight);

/* Takes the lesson's steps when `sign` is 1, and takes them back when it is -1. */
void wf_linear_apply(const WfLesson *lesson, int sign, WfWeights *weights, WfTxn *txn);
