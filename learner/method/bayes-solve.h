/* Keywords as constraints on naive Bayes: figures A2 to A4 of the paper that bayes.h names. The
 * likelihood is a product over features, so each keyword's rates are solved on their own. */
#pragma once

#include <glib.h>

/* A folder's examples, and those with the keyword: wf_bayes_mass() and wf_bayes_hits(). */
typedef struct {
    double mass;
    double hits;
} WfBayesEvidence;

typedef enum {
    WF_CONSTRAINT_COMMONER,   /* type 2: P(word | k) > P(word | not k) + bound */
    WF_CONSTRAINT_PREDICTIVE, /* type 3: P(k | word) > bound */
} WfConstraintKind;

typedef struct {
    WfConstraintKind kind;
    guint folder; /* k, as an index into the evidence */
    double bound; /* delta; for type 3, theta above the best of the ten rival words */
    gboolean held;
} WfConstraint;

/* Sets `rates`, one a folder, to the likeliest P(word | folder) that meet the constraints, and sets
 * each one's `held`. One that cannot hold together with those before it is left out. There must be
 * at least two folders. */
void wf_bayes_solve(const WfBayesEvidence *evidence, guint folders, WfConstraint *constraints,
                    guint count, double *rates);

/* The word's weight for `folder` at these rates. */
double wf_bayes_solved_weight(const WfBayesEvidence *evidence, guint folders, const double *rates,
                              guint folder);
