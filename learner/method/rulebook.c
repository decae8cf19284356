#include "learner/method/rulebook.h"

#define BOOK_KEY "rules"
#define BOOK_TYPE "(uuua(uuua(tb)))"

static WfRipperRule *rule_decode(GVariant *record)
{
    WfRipperRule *rule = wf_ripper_rule_new(0);
    g_autoptr(GVariantIter) conditions = NULL;
    WfRipperCondition condition;
    g_variant_get(record, "(uuua(tb))", &rule->folder, &rule->fired, &rule->right, &conditions);
    while (g_variant_iter_next(conditions, "(tb)", &condition.key, &condition.absent))
        g_array_append_val(rule->conditions, condition);
    return rule;
}

WfRulebook *wf_rulebook_load(WfTxn *txn)
{
    WfRulebook *book = g_new0(WfRulebook, 1);
    book->rules = g_ptr_array_new_with_free_func(wf_ripper_rule_free);
    g_autoptr(GVariant) record =
        wf_txn_get_record(txn, WF_TABLE_MODEL, wf_slice_text(BOOK_KEY), BOOK_TYPE);
    if (!record)
        return book;

    g_autoptr(GVariantIter) rules = NULL;
    GVariant *stored;
    g_variant_get(record, BOOK_TYPE, &book->oldest, &book->examples, &book->changes, &rules);
    while (g_variant_iter_loop(rules, "*", &stored)) {
        WfRipperRule *rule = rule_decode(stored);
        if (rule->right > rule->fired || rule->conditions->len == 0 ||
            g_array_index(rule->conditions, WfRipperCondition, 0).absent)
            wf_txn_damaged(txn, "a learned rule");
        g_ptr_array_add(book->rules, rule);
    }
    return book;
}

void wf_rulebook_save(const WfRulebook *book, WfTxn *txn)
{
    GVariantBuilder rules = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(uuua(tb))"));
    for (guint r = 0; r < book->rules->len; r++) {
        const WfRipperRule *rule = g_ptr_array_index(book->rules, r);
        GVariantBuilder conditions = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(tb)"));
        for (guint i = 0; i < rule->conditions->len; i++) {
            WfRipperCondition condition = g_array_index(rule->conditions, WfRipperCondition, i);
            g_variant_builder_add(&conditions, "(tb)", condition.key, condition.absent);
        }
        g_variant_builder_add(&rules, "(uuua(tb))", rule->folder, rule->fired, rule->right,
                              &conditions);
    }
    wf_txn_put_record(
        txn, WF_TABLE_MODEL, wf_slice_text(BOOK_KEY),
        g_variant_new(BOOK_TYPE, book->oldest, book->examples, book->changes, &rules));
}

void wf_rulebook_free(WfRulebook *book)
{
    g_ptr_array_unref(book->rules);
    g_free(book);
}

static gboolean counts_for_rules(const WfLesson *lesson)
{
    return !lesson->head.neglected && lesson->head.basis != WF_BASIS_GUESSED;
}

WfRipperExample wf_ripper_example_of(const WfVector *vector)
{
    guint64 *keys = g_new(guint64, vector->features->len);
    guint count = 0;
    for (guint i = 0; i < vector->features->len; i++)
        if (vector->values[i] > 0)
            keys[count++] = vector->rows[i]->key;
    return (WfRipperExample){keys, count, WF_NO_FOLDER};
}

static WfRipperExample example_of(const WfLesson *lesson)
{
    guint64 *keys = g_new(guint64, lesson->count);
    guint count = 0;
    for (guint i = 0; i < lesson->count; i++)
        if (lesson->values[i] > 0)
            keys[count++] = lesson->keys[i];
    return (WfRipperExample){keys, count, lesson->head.folder};
}

void wf_ripper_example_clear(WfRipperExample *example)
{
    g_free((void *)example->keys);
}

/* A new array of WfRipperExample. `oldest` receives the last one's lesson. */
static GArray *newest_examples(WfTxn *txn, guint most, guint32 *oldest)
{
    g_autoptr(WfCursor) cursor = wf_cursor_new(txn, WF_TABLE_LESSONS);
    GArray *examples = g_array_new(FALSE, FALSE, sizeof(WfRipperExample));
    g_array_set_clear_func(examples, (GDestroyNotify)wf_ripper_example_clear);
    *oldest = 0;
    while (examples->len < most) {
        g_autoptr(WfLesson) lesson = wf_lesson_next(txn, cursor);
        if (!lesson)
            break;
        if (!counts_for_rules(lesson))
            continue;
        WfRipperExample example = example_of(lesson);
        g_array_append_val(examples, example);
        *oldest = lesson->head.number;
    }
    return examples;
}

/* How much to prefer a kind of feature in a rule. A list's footer picks out the same mail as the
 * list's name, but only the name makes a rule that a person understands. */
static guint plainness(guint64 key)
{
    static const WfFeatureKind rising[] = {WF_FEATURE_SUBJECT_WORD, WF_FEATURE_PEOPLE,
                                           WF_FEATURE_RECIPIENT,    WF_FEATURE_DOMAIN,
                                           WF_FEATURE_SENDER,       WF_FEATURE_LIST};
    for (guint i = 0; i < G_N_ELEMENTS(rising); i++)
        if (wf_feature_kind(key) == rising[i])
            return i + 1;
    return 0;
}

static WfRipperTask task_of(const GArray *examples)
{
    return (WfRipperTask){(const WfRipperExample *)examples->data, examples->len, plainness};
}

void wf_rulebook_learn(WfRulebook *book, WfTxn *txn, guint32 examples)
{
    g_autoptr(GArray) newest = newest_examples(txn, WF_RULEBOOK_EXAMPLES, &book->oldest);
    g_ptr_array_unref(book->rules);
    book->rules = wf_ripper_learn(task_of(newest));
    book->examples = examples;
    book->changes = 0;
}

WfRipperRule *wf_rulebook_rule_of(const WfRulebook *book, const WfLesson *lesson)
{
    g_auto(WfRipperExample) example = example_of(lesson);
    if (!counts_for_rules(lesson) || lesson->head.number < book->oldest)
        return NULL;
    return wf_ripper_first_met(book->rules, &example);
}

void wf_rulebook_note(WfRulebook *book, const WfLesson *lesson, int sign)
{
    WfRipperRule *rule = wf_rulebook_rule_of(book, lesson);
    book->changes += counts_for_rules(lesson);
    if (rule)
        rule->fired += (guint)sign;
    if (rule && rule->folder == lesson->head.folder)
        rule->right += (guint)sign;
}

GPtrArray *wf_rules_learn_apart(WfTxn *txn, guint32 folder, guint most)
{
    guint32 oldest;
    g_autoptr(GArray) newest = newest_examples(txn, most, &oldest);
    return wf_ripper_learn_apart(task_of(newest), folder);
}

double wf_rule_promise(const WfRipperRule *rule)
{
    return (rule->right + 1.0) / (rule->fired + 2.0);
}
