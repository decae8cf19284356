#include "learner/explain/shares.h"

#include "learner/text/key-index.h"

#define TELLING_ENOUGH 10

/* For a word of the subject, the key of the same word in the text. Any other key is returned
 * unchanged. */
static guint64 merged_key(guint64 key)
{
    guint64 stem = key << (64 - WF_FEATURE_KIND_SHIFT);
    return wf_feature_kind(key) == WF_FEATURE_SUBJECT_WORD ? wf_feature_key(WF_FEATURE_WORD, stem)
                                                           : key;
}

static double share_of(const WfModel *model, const WfDecision *decision, guint feature,
                       guint32 folder)
{
    if (folder == WF_NO_FOLDER)
        return 0;
    return wf_decision_share(model, decision, feature, folder);
}

static void add_features(GArray *shares, const WfModel *model, const WfDecision *decision,
                         guint32 folder, guint32 against)
{
    WfKeyIndex index;
    wf_key_index_init(&index, decision->features->len);
    for (guint i = 0; i < decision->features->len; i++) {
        const WfFeature *feature = &g_array_index(decision->features, WfFeature, i);
        guint64 key = merged_key(feature->key);
        guint32 number = wf_key_index_get(&index, key);
        if (!number) {
            number = g_array_set_size(shares, shares->len + 1)->len;
            wf_key_index_add(&index, key, number);
        }
        WfShare *share = &g_array_index(shares, WfShare, number - 1);
        share->share +=
            share_of(model, decision, i, folder) - share_of(model, decision, i, against);
        if (!share->feature || key == feature->key) {
            share->feature = feature;
            share->rarity = decision->prediction->vector->values[i];
        }
    }
    wf_key_index_clear(&index);
}

static int compare_largest_first(const void *a, const void *b)
{
    const WfShare *first = a;
    const WfShare *second = b;
    if (first->share != second->share)
        return first->share > second->share ? -1 : 1;
    return (first->rarity < second->rarity) - (first->rarity > second->rarity);
}

static gboolean has_letter(WfSpan span)
{
    for (const char *p = span.text; p < span.text + span.length; p = g_utf8_next_char(p))
        if (g_unichar_isalpha(g_utf8_get_char(p)))
            return TRUE;
    return FALSE;
}

gboolean wf_feature_says_little(const WfFeature *feature, const WfDocument *document,
                                WfLanguageSet languages)
{
    return wf_feature_kind(feature->key) <= WF_FEATURE_SUBJECT_WORD &&
           (!has_letter(feature->span) ||
            wf_word_is_common(document->language, languages, feature->span.text,
                              feature->span.length));
}

/* Nothing beyond the first few telling shares is ever named, so the rest are not looked up. */
static void pass_over_common_words(GArray *shares, const WfDocument *document)
{
    WfLanguageSet languages = wf_document_languages(document);
    WfShare *all = (WfShare *)shares->data;
    guint telling = 0, looked_at = 0;
    for (; looked_at < shares->len && all[looked_at].share > 0 && telling < TELLING_ENOUGH;
         looked_at++) {
        WfShare *share = &all[looked_at];
        if (telling == 0 && share->share < WF_CLUE_LEAST_SHARE * all[0].share)
            break;
        share->passed_over =
            share->feature && wf_feature_says_little(share->feature, document, languages);
        telling += !share->passed_over;
    }
    for (guint i = 0; telling == 0 && i < looked_at; i++)
        all[i].passed_over = FALSE;
}

GArray *wf_shares_of(const WfModel *model, const WfDecision *decision, guint32 folder,
                     guint32 against)
{
    GArray *shares = g_array_new(FALSE, TRUE, sizeof(WfShare));
    add_features(shares, model, decision, folder, against);
    const GArray *hits = decision->keyword_scores.hits;
    for (guint i = 0; i < hits->len; i++) {
        const WfKeywordHit *hit = &g_array_index(hits, WfKeywordHit, i);
        WfShare share = {.hit = hit, .share = wf_keyword_hit_bonus(hit, folder)};
        if (against != WF_NO_FOLDER)
            share.share -= wf_keyword_hit_bonus(hit, against);
        if (share.share != 0)
            g_array_append_val(shares, share);
    }
    g_array_sort(shares, compare_largest_first);
    pass_over_common_words(shares, decision->document);
    return shares;
}
