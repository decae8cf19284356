#include "learner/explain/clues.h"

#include "learner/explain/shares.h"

#define CLUES_MOST 3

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

/* Whether a clue of the same kind, or another about the sender, has been given already. */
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

gboolean wf_hit_covers(const WfDecision *decision, const WfKeywordHit *hit,
                       const WfFeature *feature)
{
    for (guint i = 0; i < hit->features->len; i++)
        if (feature ==
            &g_array_index(decision->features, WfFeature, g_array_index(hit->features, guint, i)))
            return TRUE;
    /* A keyword for a domain or a name covers only one of the sender's features. */
    for (guint i = 0; feature->span.field == WF_FIELD_FROM && i < hit->spans->len; i++)
        if (g_array_index(hit->spans, WfSpan, i).field == WF_FIELD_FROM)
            return TRUE;
    return FALSE;
}

/* Such a feature may still count for the guess, but to be told so after saying otherwise would
 * make it seem that the keyword had been lost. */
static gboolean was_given_to_another(const WfDecision *decision, const WfFeature *feature)
{
    gboolean given = FALSE;
    const GArray *hits = decision->keyword_scores.hits;
    for (guint i = 0; i < hits->len; i++) {
        const WfKeywordHit *hit = &g_array_index(hits, WfKeywordHit, i);
        if (!wf_keyword_is_for(hit->keyword) || !wf_hit_covers(decision, hit, feature))
            continue;
        if (hit->keyword->folder == decision->guess)
            return FALSE;
        given = TRUE;
    }
    return given;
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
        if (!share->feature || share->passed_over || !is_worth_saying(share->feature) ||
            repeats(share->feature, clues) || was_given_to_another(decision, share->feature))
            continue;
        g_ptr_array_add(clues, (void *)share->feature);
        least = MAX(least, WF_CLUE_LEAST_SHARE * share->share);
    }
    return clues;
}

GPtrArray *wf_clues_of_rule(const WfDecision *decision)
{
    const GArray *conditions = decision->prediction->rule->conditions;
    WfLanguageSet languages = wf_document_languages(decision->document);
    g_autoptr(GPtrArray) telling = g_ptr_array_new();
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (guint c = 0; c < conditions->len; c++) {
        for (guint i = 0; i < decision->features->len; i++) {
            WfFeature *feature = &g_array_index(decision->features, WfFeature, i);
            if (feature->key == g_array_index(conditions, WfRipperCondition, c).key &&
                !was_given_to_another(decision, feature))
                g_ptr_array_add(wf_feature_says_little(feature, decision->document, languages)
                                    ? others
                                    : telling,
                                feature);
        }
    }
    return g_ptr_array_ref(telling->len > 0 ? telling : others);
}

gboolean wf_clues_take_sender(GPtrArray *clues)
{
    for (guint i = 0; i < clues->len; i++)
        if (is_sender(g_ptr_array_index(clues, i)))
            return g_ptr_array_remove_index(clues, i) != NULL;
    return FALSE;
}
