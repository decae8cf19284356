/* The log likelihood is concave in the rates, and every constraint is linear in them:
 *
 *     own * rate[k] + others * (the mean rate outside k) >= least
 *
 * So the problem has the same answer as its Lagrangian dual. That has one variable a constraint,
 * however many folders there are, and it is what NLopt minimises. */
#include "learner/method/bayes-solve.h"

#include <math.h>
#include <nlopt.h>

enum {
    MAX_EVALUATIONS = 500,
    MAX_ATTEMPTS = 3,
};

/* The paper's inequalities are strict, and the solver is not exact. So we aim to satisfy each with
 * this fraction to spare. */
static const double CLEARANCE = 1e-4;

/* NLopt's variables are log(1 + multiplier), since multipliers span many powers of ten. One that
 * reaches this bound belongs to constraints that contradict each other. */
static const double MAX_LOG_MULTIPLIER = 30;
static const double TOLERANCE = 1e-12;

typedef struct {
    guint folder;
    double own;
    double others;
    double least;
} Inequality;

typedef struct {
    const WfBayesEvidence *evidence;
    guint folders;
    double mass; /* of all folders */
    GArray *inequalities;
    double *pulls; /* by folder: what a unit of its rate is worth to the constraints */
    double *rates;
} Problem;

static double rate_outside(const WfBayesEvidence *evidence, guint folders, const double *rates,
                           guint folder)
{
    double hits = 0;
    double mass = 0;

    for (guint k = 0; k < folders; k++) {
        if (k != folder) {
            hits += evidence[k].mass * rates[k];
            mass += evidence[k].mass;
        }
    }
    return hits / mass;
}

static Inequality inequality_of(const Problem *problem, const WfConstraint *constraint,
                                double clearance)
{
    guint folder = constraint->folder;
    double bound = constraint->bound;
    double share = problem->evidence[folder].mass / problem->mass;

    if (constraint->kind == WF_CONSTRAINT_COMMONER)
        return (Inequality){folder, 1, -1, bound + clearance * (1 - bound)};
    /* Bayes' rule, multiplied out. */
    return (Inequality){folder, 1, -(1 + clearance) * bound / (1 - bound) * (1 - share) / share, 0};
}

static double slack_of(const Problem *problem, Inequality inequality)
{
    double outside =
        rate_outside(problem->evidence, problem->folders, problem->rates, inequality.folder);

    return inequality.own * problem->rates[inequality.folder] + inequality.others * outside -
           inequality.least;
}

/* The p in (0, 1) that maximises hits log p + (mass - hits) log (1 - p) + pull p, for pull <= 0:
 * a quadratic's root, in the form that loses no digits. */
static double pushed_down(double hits, double mass, double pull)
{
    double b = mass - pull;

    return 2 * hits / (b + sqrt(b * b + 4 * pull * hits));
}

/* Sets the rate that is best under `pull`, and returns its log likelihood less the best of all. */
static double settle_rate(WfBayesEvidence evidence, double pull, double *rate)
{
    double misses = evidence.mass - evidence.hits;
    double missing = pull > 0 ? pushed_down(misses, evidence.mass, -pull) : 0;

    *rate = pull > 0 ? 1 - missing : pushed_down(evidence.hits, evidence.mass, pull);
    return evidence.hits * log(*rate * evidence.mass / evidence.hits) +
           misses * log((pull > 0 ? missing : 1 - *rate) * evidence.mass / misses);
}

static void add_pull(Problem *problem, Inequality inequality, double multiplier)
{
    double mass_outside = problem->mass - problem->evidence[inequality.folder].mass;

    for (guint k = 0; k < problem->folders; k++) {
        double share = problem->evidence[k].mass / mass_outside;

        problem->pulls[k] +=
            multiplier * (k == inequality.folder ? inequality.own : inequality.others * share);
    }
}

/* The Lagrangian at the rates that maximise it, which are left in the problem. */
static double dual(unsigned count, const double *logs, double *gradient, void *data)
{
    Problem *problem = data;
    const Inequality *inequalities = (const Inequality *)problem->inequalities->data;
    double value = 0;

    memset(problem->pulls, 0, problem->folders * sizeof(double));
    for (guint i = 0; i < count; i++)
        add_pull(problem, inequalities[i], expm1(logs[i]));
    for (guint k = 0; k < problem->folders; k++)
        value += settle_rate(problem->evidence[k], problem->pulls[k], &problem->rates[k]);
    for (guint i = 0; i < count; i++) {
        double slack = slack_of(problem, inequalities[i]);

        value += expm1(logs[i]) * slack;
        if (gradient)
            gradient[i] = exp(logs[i]) * slack;
    }
    return value;
}

static void minimise_dual(Problem *problem, double *logs)
{
    guint count = problem->inequalities->len;
    nlopt_opt solver = nlopt_create(NLOPT_LD_LBFGS, count);
    double value = 0;

    nlopt_set_min_objective(solver, dual, problem);
    nlopt_set_lower_bounds1(solver, 0);
    nlopt_set_upper_bounds1(solver, MAX_LOG_MULTIPLIER);
    nlopt_set_xtol_abs1(solver, TOLERANCE);
    nlopt_set_maxeval(solver, MAX_EVALUATIONS);
    /* NLopt's result code is ignored, because the caller checks the rates against the
     * constraints. */
    nlopt_optimize(solver, logs, &value);
    nlopt_destroy(solver);
    dual(count, logs, NULL, problem);
}

static gboolean all_hold(const Problem *problem, const WfConstraint *constraints, guint count)
{
    for (guint i = 0; i < count; i++)
        if (constraints[i].held &&
            !(slack_of(problem, inequality_of(problem, &constraints[i], 0)) > 0))
            return FALSE;
    return TRUE;
}

/* Solves for the constraints that are marked as held. FALSE if the rates do not meet them all. */
static gboolean solve_marked(Problem *problem, const WfConstraint *constraints, guint count)
{
    g_autofree double *logs = g_new0(double, count);

    g_array_set_size(problem->inequalities, 0);
    for (guint i = 0; i < count; i++) {
        Inequality inequality = inequality_of(problem, &constraints[i], CLEARANCE);

        if (constraints[i].held)
            g_array_append_val(problem->inequalities, inequality);
    }
    /* Starting again discards the solver's estimate of the curvature, which may have been bad. */
    for (guint attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        minimise_dual(problem, logs);
        if (all_hold(problem, constraints, count))
            return TRUE;
    }
    return FALSE;
}

void wf_bayes_solve(const WfBayesEvidence *evidence, guint folders, WfConstraint *constraints,
                    guint count, double *rates)
{
    g_autoptr(GArray) inequalities = g_array_new(FALSE, FALSE, sizeof(Inequality));
    g_autofree double *pulls = g_new(double, folders);
    g_autofree double *trial = g_new(double, folders);
    Problem problem = {evidence, folders, 0, inequalities, pulls, trial};

    for (guint k = 0; k < folders; k++) {
        problem.mass += evidence[k].mass;
        rates[k] = evidence[k].hits / evidence[k].mass;
    }
    for (guint i = 0; i < count; i++) {
        constraints[i].held = constraints[i].bound < 1;
        if (constraints[i].held && solve_marked(&problem, constraints, i + 1))
            memcpy(rates, trial, folders * sizeof(double));
        else
            constraints[i].held = FALSE;
    }
}

double wf_bayes_solved_weight(const WfBayesEvidence *evidence, guint folders, const double *rates,
                              guint folder)
{
    return log(rates[folder] / rate_outside(evidence, folders, rates, folder));
}
