/* The few things in the message that count most for a folder. */
#include "learner/explain/inquiry.h"

#include "learner/explain/shares.h"
#include "learner/method/learned-rules.h"

#include <math.h>

#define UNWEIGHED "Weighing its words played no part here, but "

static char *describe_feature(const WfFeature *feature)
{
    static const char *const openings[] = {
        [WF_FEATURE_SENDER] = "from ",     [WF_FEATURE_DOMAIN] = "from someone at ",
        [WF_FEATURE_RECIPIENT] = "to ",    [WF_FEATURE_LIST] = "from the list ",
        [WF_FEATURE_LINK] = "a link to ",  [WF_FEATURE_ATTACHMENT] = "an attachment of type ",
        [WF_FEATURE_MARK] = "the header ",
    };
    WfFeatureKind kind = wf_feature_kind(feature->key);
    g_autofree char *text = g_strndup(feature->span.text, feature->span.length);
    if (kind == WF_FEATURE_PEOPLE)
        return g_strdup("between these same people");
    if (kind >= G_N_ELEMENTS(openings) || !openings[kind])
        return g_strdup_printf("\"%s\"", text);
    return g_strconcat(openings[kind], text, NULL);
}

static WfClue clue_of(const WfInquiry *inquiry, const WfShare *share)
{
    WfClue clue = {.share = share->share};
    if (!share->hit) {
        clue.text = describe_feature(share->feature);
        clue.term = wf_feature_term(share->feature, inquiry->digest);
        return clue;
    }
    const WfKeyword *keyword = share->hit->keyword;
    clue.keyword = g_strdup(wf_folders_name(inquiry->snapshot->folders, keyword->folder));
    clue.term = g_strdup(wf_term_text(keyword->term));
    clue.text =
        g_strdup_printf("your keyword %s %s: %s", wf_keyword_is_for(keyword) ? "for" : "against",
                        wf_inquiry_place(inquiry, keyword->folder), clue.term);
    return clue;
}

static void mark(const WfInquiry *inquiry, const WfShare *share, WfTone tone)
{
    if (share->hit) {
        wf_mark_spans(inquiry->marks, share->hit->spans, tone);
    } else if (wf_share_is_word(share)) {
        wf_mark_word(inquiry->marks, inquiry->decision->document, share->feature->key, tone);
    } else if (wf_feature_kind(share->feature->key) != WF_FEATURE_PEOPLE) {
        WfHighlight whole = {share->feature->span, tone};
        g_array_append_val(inquiry->marks, whole);
    }
}

static void clear_clue(void *data)
{
    WfClue *clue = data;
    g_free(clue->text);
    g_free(clue->term);
    g_free(clue->keyword);
}

static void find_clues(const WfInquiry *inquiry, guint32 folder, guint32 against,
                       WfFolderExplanation *side)
{
    WfModel *model = inquiry->snapshot->model;
    const WfDecision *decision = inquiry->decision;
    side->base = wf_model_base(model, decision->prediction, folder);
    if (against != WF_NO_FOLDER)
        side->base -= wf_model_base(model, decision->prediction, against);

    g_autoptr(GArray) shares = wf_shares_of(model, decision, folder, against);
    double all_for = 0;
    for (guint i = 0; i < shares->len; i++)
        all_for += fmax(0, g_array_index(shares, WfShare, i).share);
    for (guint i = 0; i < shares->len; i++) {
        const WfShare *share = &g_array_index(shares, WfShare, i);
        if (side->clues->len == WF_CLUES_MOST || share->share <= 0 || share->passed_over) {
            side->rest += share->share;
            continue;
        }
        WfClue clue = clue_of(inquiry, share);
        clue.fraction = clue.share / all_for;
        g_array_append_val(side->clues, clue);
        /* Where a rule decided, what is highlighted is what it matched. */
        if (decision->cause != WF_CAUSE_RULE)
            mark(inquiry, share, wf_inquiry_tone(inquiry, folder));
    }
}

static char *heading(const WfInquiry *inquiry, guint32 folder, guint32 against, gboolean any)
{
    const char *place = wf_inquiry_place(inquiry, folder);
    gboolean is_cause = wf_inquiry_method_guessed(inquiry);
    if (against != WF_NO_FOLDER) {
        const char *other = wf_inquiry_place(inquiry, against);
        if (!any)
            return g_strdup_printf("Nothing in it speaks more for %s than for %s.", place, other);
        return g_strdup_printf(
            "%s more for %s than for %s:", is_cause ? "These speak" : UNWEIGHED "these would speak",
            place, other);
    }
    if (!any)
        return g_strdup_printf("No word or address in it points to %s.", place);
    if (!is_cause)
        return g_strdup_printf(UNWEIGHED "these would point to %s too:", place);
    return g_strdup_printf("What counted most for %s:", place);
}

void wf_explain_by_keywords(const WfInquiry *inquiry, guint32 folder, WfFolderExplanation *side)
{
    guint32 guess = inquiry->decision->guess;
    guint32 against = folder == guess ? inquiry->other : guess;
    if (against != WF_NO_FOLDER && !isfinite(inquiry->decision->prediction->scores[against]))
        against = WF_NO_FOLDER;
    g_array_set_clear_func(side->clues, clear_clue);
    if (side->scored)
        find_clues(inquiry, folder, against, side);
    side->heading = side->scored
                        ? heading(inquiry, folder, against, side->clues->len > 0)
                        : g_strdup_printf("It has learned no mail in %s, so no word points there.",
                                          wf_inquiry_place(inquiry, folder));
}
