#include "learner/method/ripper-grow.h"

#include <math.h>

enum {
    MIN_POSITIVES = 2 /* a test must leave the rule this many of its folder's examples */
};

typedef struct {
    guint32 positive;
    guint32 all;
} Tally;

struct WfRipperGrower {
    const WfRipperTable *table;
    const WfRows *positive;
    double *logs;    /* log(1 + n) for every possible count */
    WfRows *counted; /* the rows that the tallies describe */
    Tally total;
    Tally *having; /* by column */
};

void wf_ripper_draft_narrow(const WfRipperDraft *draft, const WfRipperTable *table, WfRows *rows)
{
    for (guint i = 0; i < draft->length; i++)
        wf_rows_narrow(rows, table, draft->tests[i]);
}

WfRipperGrower *wf_ripper_grower_new(const WfRipperTable *table, const WfRows *positive)
{
    WfRipperGrower *grower = g_new0(WfRipperGrower, 1);

    grower->table = table;
    grower->positive = positive;
    grower->logs = g_new(double, table->rows + 1);
    for (guint n = 0; n <= table->rows; n++)
        grower->logs[n] = log1p(n);
    grower->counted = wf_rows_none(table);
    grower->having = g_new0(Tally, table->columns + 1);
    return grower;
}

void wf_ripper_grower_free(WfRipperGrower *grower)
{
    g_free(grower->logs);
    g_free(grower->counted);
    g_free(grower->having);
    g_free(grower);
}

static void count_row(WfRipperGrower *grower, guint row, int step)
{
    const WfRipperIndex *index = &grower->table->by_row;
    const guint32 *end = index->cells + index->starts[row + 1];
    int positive_step = wf_rows_contain(grower->positive, row) ? step : 0;
    Tally *having = grower->having;

    grower->total.all += step;
    grower->total.positive += positive_step;
    for (const guint32 *column = index->cells + index->starts[row]; column < end; column++) {
        having[*column].all += step;
        having[*column].positive += positive_step;
    }
}

/* Brings the tallies up to date for `rows`, either by counting from nothing or by adjusting the
 * last tallies, whichever is less work. */
static void count_rows(WfRipperGrower *grower, const WfRows *rows)
{
    WfRows *counted = grower->counted;

    if (2 * wf_rows_count_shared(rows, counted) < grower->total.all) {
        wf_rows_subtract(counted, counted);
        grower->total = (Tally){0};
        memset(grower->having, 0, grower->table->columns * sizeof(Tally));
    }
    for (guint i = 0; i < rows->words; i++) {
        for (guint64 differ = rows->bits[i] ^ counted->bits[i]; differ; differ &= differ - 1) {
            guint row = i * WF_ROWS_PER_WORD + __builtin_ctzll(differ);

            count_row(grower, row, wf_rows_contain(rows, row) ? 1 : -1);
        }
        counted->bits[i] = rows->bits[i];
    }
}

static double log_precision(const WfRipperGrower *grower, Tally tally)
{
    return grower->logs[tally.positive] - grower->logs[tally.all];
}

/* FOIL's gain: the positives that a test keeps, times the information it gives about each. */
static double gain_of(const WfRipperGrower *grower, Tally kept, double log_precision_before)
{
    if (kept.positive < MIN_POSITIVES)
        return 0;
    return kept.positive * (log_precision(grower, kept) - log_precision_before);
}

static gboolean find_best_test(const WfRipperGrower *grower, gboolean may_negate,
                               WfRipperTest *best)
{
    Tally total = grower->total;
    double before = log_precision(grower, total);
    double best_gain = 0;

    for (guint32 column = 0; column < grower->table->columns; column++) {
        Tally having = grower->having[column];
        Tally lacking = {total.positive - having.positive, total.all - having.all};
        double if_present = gain_of(grower, having, before);
        double if_absent = may_negate ? gain_of(grower, lacking, before) : 0;

        if (if_present > best_gain || if_absent > best_gain) {
            best_gain = MAX(if_present, if_absent);
            *best = (WfRipperTest){column, if_absent > if_present};
        }
    }
    return best_gain > 0;
}

void wf_ripper_grow(WfRipperGrower *grower, WfRipperDraft *draft, const WfRows *rows)
{
    g_autofree WfRows *covered = wf_rows_copy(rows);

    wf_ripper_draft_narrow(draft, grower->table, covered);
    while (draft->length < WF_RIPPER_MAX_TESTS &&
           wf_rows_count_shared(covered, grower->positive) < wf_rows_count(covered)) {
        WfRipperTest test = {0};

        count_rows(grower, covered);
        if (!find_best_test(grower, draft->length > 0, &test))
            break;
        draft->tests[draft->length++] = test;
        wf_rows_narrow(covered, grower->table, test);
    }
}

static double worth_of(const WfRows *covered, const WfRows *positive, WfPruneGoal goal)
{
    double right = wf_rows_count_shared(covered, positive);
    double wrong = wf_rows_count(covered) - right;

    /* Cohen's (p - n) / (p + n) orders rules as their precision does. Laplace's correction gives
     * it a value where a rule covers nothing. */
    return goal == WF_PRUNE_FOR_PRECISION ? (right + 1) / (right + wrong + 2) : right - wrong;
}

void wf_ripper_prune(const WfRipperGrower *grower, WfRipperDraft *draft, const WfRows *rows,
                     WfPruneGoal goal)
{
    g_autofree WfRows *covered = wf_rows_copy(rows);
    double best_worth = -INFINITY;
    guint best_length = 0;

    for (guint i = 0; i < draft->length; i++) {
        wf_rows_narrow(covered, grower->table, draft->tests[i]);

        double worth = worth_of(covered, grower->positive, goal);

        if (worth > best_worth) {
            best_worth = worth;
            best_length = i + 1;
        }
    }
    draft->length = best_length;
}
