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
        if (rule->conditions->len == 0 || rule->right > rule->fired)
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

static WfRipperExample example_of(const WfLesson *lesson)
{
    return (WfRipperExample){lesson->keys, lesson->count, lesson->head.folder};
}

static GPtrArray *newest_lessons(WfTxn *txn, guint most)
{
    g_autoptr(WfCursor) cursor = wf_cursor_new(txn, WF_TABLE_LESSONS);
    GPtrArray *lessons = g_ptr_array_new_with_free_func((GDestroyNotify)wf_lesson_free);
    WfLesson *lesson;
    while (lessons->len < most && (lesson = wf_lesson_next(txn, cursor))) {
        if (counts_for_rules(lesson))
            g_ptr_array_add(lessons, lesson);
        else
            wf_lesson_free(lesson);
    }
    return lessons;
}

/* A list's footer picks out the same mail as its name, but only the name makes a sensible rule. */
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

static WfRipperExample *examples_of(const GPtrArray *lessons)
{
    WfRipperExample *examples = g_new(WfRipperExample, lessons->len);
    for (guint i = 0; i < lessons->len; i++)
        examples[i] = example_of(g_ptr_array_index(lessons, i));
    return examples;
}

void wf_rulebook_learn(WfRulebook *book, WfTxn *txn, guint32 examples)
{
    g_autoptr(GPtrArray) lessons = newest_lessons(txn, WF_RULEBOOK_EXAMPLES);
    g_autofree WfRipperExample *rows = examples_of(lessons);
    const WfLesson *oldest = lessons->len ? g_ptr_array_index(lessons, lessons->len - 1) : NULL;
    g_ptr_array_unref(book->rules);
    *book = (WfRulebook){
        .rules = wf_ripper_learn((WfRipperTask){rows, lessons->len, plainness}),
        .oldest = oldest ? oldest->head.number : 0,
        .examples = examples,
    };
}

WfRipperRule *wf_rulebook_rule_of(const WfRulebook *book, const WfLesson *lesson)
{
    WfRipperExample example = example_of(lesson);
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
    g_autoptr(GPtrArray) lessons = newest_lessons(txn, most);
    g_autofree WfRipperExample *rows = examples_of(lessons);
    return wf_ripper_learn_apart((WfRipperTask){rows, lessons->len, plainness}, folder);
}

double wf_rule_promise(const WfRipperRule *rule)
{
    return (rule->right + 1.0) / (rule->fired + 2.0);
}

guint wf_rule_count_present(const WfRipperRule *rule)
{
    guint count = 0;
    for (guint i = 0; i < rule->conditions->len; i++)
        count += !g_array_index(rule->conditions, WfRipperCondition, i).absent;
    return count;
}
