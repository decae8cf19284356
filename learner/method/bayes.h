/* Boolean naive Bayes from counts, as figure A1 of Stumpf et al., "Interacting Meaningfully with
 * Machine Learning Systems: Three Experiments" (2009) has it. For folder k, feature j weighs
 *
 *     log P(j | k) - log P(j | not k)
 *
 * and k's score is the sum over the features that a message has, plus the log odds of k itself. */
#pragma once

#include <glib.h>

/* A number of examples: in the folder at hand, and in all folders together. */
typedef struct {
    guint32 inside;
    guint32 overall;
} WfBayesCount;

typedef struct {
    WfBayesCount examples;
    guint folders; /* how many there are, this one included: at least two */
} WfBayesFolder;

/* The counts with the folder's imaginary examples added, which keep every rate above zero. */
double wf_bayes_mass(WfBayesFolder folder);
double wf_bayes_hits(WfBayesFolder folder, WfBayesCount having);

/* The log odds of the folder before a message is looked at. */
double wf_bayes_prior(WfBayesFolder folder);

/* P(k | j), which the paper calls a feature's predictiveness. */
double wf_bayes_predictiveness(WfBayesFolder folder, WfBayesCount having);

/* 0 for a feature that no example has. */
double wf_bayes_weight(WfBayesFolder folder, WfBayesCount having);

typedef struct {
    guint64 key;
    WfBayesCount having;
} WfBayesFeature;

/* How far one message's score for a folder would fall without each example, exactly. */
typedef struct WfBayesInfluence WfBayesInfluence;

/* `features` are the message's. */
WfBayesInfluence *wf_bayes_influence_new(WfBayesFolder folder, const WfBayesFeature *features,
                                         guint count);
void wf_bayes_influence_free(WfBayesInfluence *influence);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfBayesInfluence, wf_bayes_influence_free)

/* For a counted example with these keys, which lies `inside` the folder or elsewhere. */
double wf_bayes_influence_of(const WfBayesInfluence *influence, const guint64 *keys, guint count,
                             gboolean inside);
