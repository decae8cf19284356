#include "learner/method/ripper-cover.h"

#include <math.h>

enum {
    OPTIMISATION_PASSES = 2,
    PRUNE_ONE_IN = 3,      /* the other examples are for growing */
    MAX_SURPLUS_BITS = 64, /* stop adding rules this far above the shortest description yet */
    SEED = 1995,
};

/* Many conditions say nearly the same thing, so a rule is charged only half of the bits that it
 * takes to describe it. */
static const double REDUNDANCY = 0.5;

typedef struct {
    WfRipperDraft draft;
    WfRows *covered; /* among the problem's rows */
} Rule;

typedef struct {
    const WfRipperTable *table;
    const WfRows *rows;
    const WfRows *positive;
    double row_count;
    double positive_count;
    WfRipperGrower *grower;
    GRand *random;
} Problem;

static void rule_clear(gpointer rule)
{
    g_free(((Rule *)rule)->covered);
}

static void rule_release(gpointer rule)
{
    g_rc_box_release_full(rule, rule_clear);
}

/* Rules are counted references, since the variants of a rule set share most of theirs. */
static Rule *rule_new(const Problem *problem, const WfRipperDraft *draft)
{
    Rule *rule = g_rc_box_new(Rule);

    *rule = (Rule){*draft, wf_rows_copy(problem->rows)};
    wf_ripper_draft_narrow(draft, problem->table, rule->covered);
    return rule;
}

static gpointer rule_share(gconstpointer rule, G_GNUC_UNUSED gpointer unused)
{
    return g_rc_box_acquire((gpointer)rule);
}

static Rule *rule_at(const GPtrArray *rules, guint place)
{
    return rules->pdata[place];
}

/* The problem's rows that none of the rules from `first` to before `end` covers. */
static WfRows *rows_left(const Problem *problem, const GPtrArray *rules, guint first, guint end)
{
    WfRows *left = wf_rows_copy(problem->rows);

    for (guint i = first; i < end; i++)
        wf_rows_subtract(left, rule_at(rules, i)->covered);
    return left;
}

/* The bits that name `chosen` of `all` things to somebody who expects `expected` of them. */
static double subset_bits(double all, double chosen, double expected)
{
    double bits = 0;

    if (chosen > 0)
        bits -= chosen * log2(expected / all);
    if (chosen < all)
        bits -= (all - chosen) * log2(1 - MIN(expected, all - 1) / all);
    return bits;
}

static double rule_bits(const Problem *problem, const Rule *rule)
{
    double tests = rule->draft.length;
    double possible = 2.0 * problem->table->columns;

    return REDUNDANCY * (log2(tests) + subset_bits(possible, tests, tests));
}

/* The bits that name the mistakes of rules that leave `left` uncovered, by Quinlan's scheme ("MDL
 * and Categorical Theories (Continued)", 1995), which favours a balance of both kinds. */
static double exception_bits(const Problem *problem, const WfRows *left)
{
    double uncovered = wf_rows_count(left);
    double covered = problem->row_count - uncovered;
    double missed = wf_rows_count_shared(left, problem->positive);
    double mistaken = covered - (problem->positive_count - missed);
    double errors = missed + mistaken;
    double share = problem->positive_count / problem->row_count;

    if (covered > uncovered)
        return subset_bits(covered, mistaken, share * errors) +
               subset_bits(uncovered, missed, missed);
    return subset_bits(covered, mistaken, mistaken) +
           subset_bits(uncovered, missed, (1 - share) * errors);
}

static double description_bits(const Problem *problem, const GPtrArray *rules)
{
    g_autofree WfRows *left = rows_left(problem, rules, 0, rules->len);
    double bits = exception_bits(problem, left);

    for (guint i = 0; i < rules->len; i++)
        bits += rule_bits(problem, rule_at(rules, i));
    return bits;
}

/* TRUE if more than half of what `rule` covers among `rows` is positive. */
static gboolean is_mostly_right(const Problem *problem, const Rule *rule, const WfRows *rows)
{
    g_autofree WfRows *covered = wf_rows_copy(rule->covered);

    wf_rows_intersect(covered, rows);
    return 2 * wf_rows_count_shared(covered, problem->positive) > wf_rows_count(covered);
}

/* From the last rule to the first, deletes each one that the description is shorter without. */
static void delete_useless_rules(const Problem *problem, GPtrArray *rules)
{
    for (guint i = rules->len; i-- > 0;) {
        const Rule *rule = rule_at(rules, i);
        g_autofree WfRows *left = rows_left(problem, rules, 0, i);

        for (guint later = i + 1; later < rules->len; later++)
            wf_rows_subtract(left, rule_at(rules, later)->covered);

        gboolean helps = is_mostly_right(problem, rule, left);
        double without = exception_bits(problem, left);

        wf_rows_subtract(left, rule->covered);
        if (!helps || without <= exception_bits(problem, left) + rule_bits(problem, rule))
            g_ptr_array_remove_index(rules, i);
    }
}

/* Takes a random third of the positives and of the negatives out of `rows`, and returns them. */
static WfRows *set_aside(const Problem *problem, WfRows *rows)
{
    WfRows *aside = wf_rows_none(problem->table);
    guint positives = wf_rows_count_shared(rows, problem->positive);
    guint to_come[] = {wf_rows_count(rows) - positives, positives};
    guint wanted[] = {to_come[0] / PRUNE_ONE_IN, to_come[1] / PRUNE_ONE_IN};

    for (guint row = 0; row < problem->table->rows; row++) {
        if (!wf_rows_contain(rows, row))
            continue;

        gboolean side = wf_rows_contain(problem->positive, row);

        if (g_rand_int(problem->random) % to_come[side]-- < wanted[side]) {
            wanted[side]--;
            wf_rows_add(aside, row);
        }
    }
    wf_rows_subtract(rows, aside);
    return aside;
}

/* Appends a rule for the positives that are still uncovered. FALSE if there is no good one. */
static gboolean add_rule(const Problem *problem, GPtrArray *rules)
{
    g_autofree WfRows *left = rows_left(problem, rules, 0, rules->len);
    g_autofree WfRows *growing = wf_rows_copy(left);
    g_autofree WfRows *pruning = set_aside(problem, growing);
    WfRipperDraft draft = {0};

    wf_ripper_grow(problem->grower, &draft, growing);
    wf_ripper_prune(problem->grower, &draft, pruning, WF_PRUNE_FOR_PRECISION);
    if (draft.length == 0)
        return FALSE;

    Rule *rule = rule_new(problem, &draft);

    if (!is_mostly_right(problem, rule, left)) {
        rule_release(rule);
        return FALSE;
    }
    g_ptr_array_add(rules, rule);
    return TRUE;
}

/* This is the procedure that Cohen calls IREP*. */
static void add_rules(const Problem *problem, GPtrArray *rules)
{
    double shortest = description_bits(problem, rules);

    while (add_rule(problem, rules)) {
        double bits = description_bits(problem, rules);

        if (bits > shortest + MAX_SURPLUS_BITS)
            break;
        shortest = MIN(shortest, bits);
    }
}

/* The length of the description with `rule` at `place`, less the rules that it makes useless. */
static double bits_with(const Problem *problem, GPtrArray *rules, guint place, Rule *rule)
{
    g_autoptr(GPtrArray) variant = g_ptr_array_copy(rules, rule_share, NULL);

    rule_release(variant->pdata[place]);
    variant->pdata[place] = g_rc_box_acquire(rule);
    delete_useless_rules(problem, variant);
    return description_bits(problem, variant);
}

/* Keeps the best of the rule at `place`, a replacement grown from nothing, and a revision. */
static void optimise_rule(const Problem *problem, GPtrArray *rules, guint place)
{
    g_autofree WfRows *growing = rows_left(problem, rules, 0, place);
    g_autofree WfRows *pruning = set_aside(problem, growing);
    g_autofree WfRows *left_by_later = rows_left(problem, rules, place + 1, rules->len);
    WfRipperDraft rivals[] = {{0}, rule_at(rules, place)->draft};
    double shortest = bits_with(problem, rules, place, rule_at(rules, place));

    wf_rows_intersect(pruning, left_by_later);
    for (guint i = 0; i < G_N_ELEMENTS(rivals); i++) {
        wf_ripper_grow(problem->grower, &rivals[i], growing);
        wf_ripper_prune(problem->grower, &rivals[i], pruning, WF_PRUNE_FOR_ACCURACY);
        if (rivals[i].length == 0)
            continue;

        Rule *rival = rule_new(problem, &rivals[i]);
        double bits = bits_with(problem, rules, place, rival);

        if (bits < shortest) {
            shortest = bits;
            rule_release(rules->pdata[place]);
            rules->pdata[place] = rival;
        } else {
            rule_release(rival);
        }
    }
}

GArray *wf_ripper_cover(const WfRipperTable *table, const WfRows *rows, const WfRows *positive)
{
    g_autoptr(WfRipperGrower) grower = wf_ripper_grower_new(table, positive);
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    g_autoptr(GPtrArray) rules = g_ptr_array_new_with_free_func(rule_release);
    GArray *drafts = g_array_new(FALSE, FALSE, sizeof(WfRipperDraft));
    Problem problem = {
        .table = table,
        .rows = rows,
        .positive = positive,
        .row_count = wf_rows_count(rows),
        .positive_count = wf_rows_count_shared(rows, positive),
        .grower = grower,
        .random = random,
    };

    if (problem.positive_count == 0)
        return drafts;
    add_rules(&problem, rules);
    for (guint pass = 0; pass < OPTIMISATION_PASSES; pass++) {
        for (guint place = 0; place < rules->len; place++)
            optimise_rule(&problem, rules, place);
        add_rules(&problem, rules);
        delete_useless_rules(&problem, rules);
    }
    for (guint i = 0; i < rules->len; i++)
        g_array_append_val(drafts, rule_at(rules, i)->draft);
    return drafts;
}
