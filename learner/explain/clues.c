#include "learner/explain/clues.h"

#include "learner/explain/shares.h"

#define CLUES_MOST 3

/* A clue must count at least this much, beside the strongest. */
#define CLUE_LEAST_SHARE 0.15

static gboolean is_word(const WfFeature *feature)
{
    return wf_feature_kind(feature->key) <= WF_FEATURE_SUBJECT_WORD;
}

static gboolean is_sender(const WfFeature *feature)
{
    WfFeatureKind kind = wf_feature_kind(feature->key);
    return kind == WF_FEATURE_SENDER || kind == WF_FEATURE_DOMAIN || kind == WF_FEATURE_PEOPLE;
}

/* A number as short as a day or a price may count, but tells a reader nothing. */
static gboolean is_worth_saying(const WfFeature *feature)
{
    WfSpan span = feature->span;
    return span.length > 2 || (span.length > 0 && !g_ascii_isdigit(span.text[0]));
}

/* Whether it would be saying one thing twice. */
static gboolean repeats(const WfFeature *feature, const GPtrArray *clues)
{
    for (guint i = 0; !is_word(feature) && i < clues->len; i++) {
        const WfFeature *clue = g_ptr_array_index(clues, i);
        if ((is_sender(feature) && is_sender(clue)) ||
            wf_feature_kind(feature->key) == wf_feature_kind(clue->key))
            return TRUE;
    }
    return FALSE;
}

GPtrArray *wf_clues_find(const WfModel *model, const WfDecision *decision)
{
    g_autoptr(GArray) shares = wf_shares_of(model, decision, decision->guess, WF_NO_FOLDER);
    GPtrArray *clues = g_ptr_array_new();
    double least = 0;
    for (guint i = 0; i < shares->len && clues->len < CLUES_MOST; i++) {
        const WfShare *share = &g_array_index(shares, WfShare, i);
        if (share->share <= least)
            break;
        if (!share->feature || !is_worth_saying(share->feature) || repeats(share->feature, clues))
            continue;
        g_ptr_array_add(clues, (void *)share->feature);
        least = MAX(least, CLUE_LEAST_SHARE * share->share);
    }
    return clues;
}

GPtrArray *wf_clues_of_rule(const WfDecision *decision)
{
    const GArray *conditions = decision->prediction->rule->conditions;
    GPtrArray *clues = g_ptr_array_new();
    for (guint c = 0; c < conditions->len; c++) {
        for (guint i = 0; i < decision->features->len; i++) {
            WfFeature *feature = &g_array_index(decision->features, WfFeature, i);
            if (feature->key == g_array_index(conditions, WfRipperCondition, c).key)
                g_ptr_array_add(clues, feature);
        }
    }
    return clues;
}

gboolean wf_clues_take_sender(GPtrArray *clues)
{
    for (guint i = 0; i < clues->len; i++)
        if (is_sender(g_ptr_array_index(clues, i)))
            return g_ptr_array_remove_index(clues, i) != NULL;
    return FALSE;
}

char *wf_join_with_and(const GPtrArray *parts)
{
    GString *text = g_string_new("");
    for (guint i = 0; i < parts->len; i++) {
        if (i > 0)
            g_string_append(text, i + 1 == parts->len ? " and " : ", ");
        g_string_append(text, g_ptr_array_index(parts, i));
    }
    return g_string_free(text, FALSE);
}

char *wf_clues_describe(const GPtrArray *clues)
{
    static const char *const openings[] = {
        [WF_FEATURE_SENDER] = "is from ",
        [WF_FEATURE_DOMAIN] = "is from someone at ",
        [WF_FEATURE_RECIPIENT] = "is addressed to ",
        [WF_FEATURE_LIST] = "is from the list ",
        [WF_FEATURE_LINK] = "links to ",
        [WF_FEATURE_ATTACHMENT] = "has an attachment of type ",
    };
    g_autoptr(GPtrArray) clauses = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < clues->len; i++) {
        const WfFeature *clue = g_ptr_array_index(clues, i);
        WfFeatureKind kind = wf_feature_kind(clue->key);
        int length = (int)clue->span.length;
        if (is_word(clue))
            g_ptr_array_add(words, g_strdup_printf("\"%.*s\"", length, clue->span.text));
        else if (kind == WF_FEATURE_PEOPLE)
            g_ptr_array_add(clauses, g_strdup_printf("is from %.*s to these same people", length,
                                                     clue->span.text));
        else
            g_ptr_array_add(clauses,
                            g_strdup_printf("%s%.*s", openings[kind], length, clue->span.text));
    }
    if (words->len > 0) {
        g_autofree char *list = wf_join_with_and(words);
        g_ptr_array_add(clauses, g_strconcat("mentions ", list, NULL));
    }
    return wf_join_with_and(clauses);
}
