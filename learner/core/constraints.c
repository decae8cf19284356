#include "learner/core/constraints.h"

#include <math.h>

/* Each level of emphasis above a plain keyword moves its bounds towards certainty, leaving this
 * share of the remaining distance. */
#define ROOM_A_STEP 0.25

guint64 wf_keyword_key(const WfKeyword *keyword)
{
    WfPlain plain = wf_term_plain(keyword->term);
    if (plain.kind == WF_PLAIN_WORD)
        return wf_feature_key(WF_FEATURE_WORD, plain.stem);
    if (plain.kind == WF_PLAIN_SENDER)
        return wf_feature_key_of_text(WF_FEATURE_SENDER, plain.value);
    return wf_feature_key_of_text(WF_FEATURE_PEOPLE, wf_term_text(keyword->term));
}

static WfWish wish_of(const WfKeyword *keyword, const WfOptions *options)
{
    gboolean faint = keyword->emphasis < WF_EMPHASIS_NORMAL;
    return (WfWish){
        .key = wf_keyword_key(keyword),
        .folder = keyword->folder,
        .delta = faint ? options->delta / 2 : options->delta,
        .rivalled = !faint,
        .theta = options->theta,
        .firmness = faint ? 0 : 1 - pow(ROOM_A_STEP, keyword->emphasis - WF_EMPHASIS_NORMAL),
    };
}

void wf_constraints_solve(WfSnapshot *snapshot)
{
    if (snapshot->model->method != &wf_method_bayes)
        return;
    const GArray *keywords = wf_snapshot_user_rules(snapshot)->keywords;
    g_autoptr(GArray) wishes = g_array_new(FALSE, FALSE, sizeof(WfWish));
    for (guint i = 0; i < keywords->len; i++) {
        const WfKeyword *keyword = &g_array_index(keywords, WfKeyword, i);
        if (wf_keyword_is_for(keyword)) {
            WfWish wish = wish_of(keyword, &snapshot->options);
            g_array_append_val(wishes, wish);
        }
    }
    wf_bayes_constrain(snapshot->model, wishes, wf_folders_limit(snapshot->folders));
}

const char *wf_constraints_unmet(const WfSnapshot *snapshot, const WfKeyword *keyword)
{
    static const char *const sentences[] = {
        [WF_UNMET_TYPE_2] = "It cannot be commoner there than elsewhere by bayes-delta, because it "
                            "is a keyword for other folders too.",
        [WF_UNMET_TYPE_3] = "It cannot be made the folder's surest word, because it is a keyword "
                            "for another folder too or bayes-theta is too high.",
    };
    if (!wf_keyword_is_for(keyword))
        return NULL;
    g_autoptr(GArray) corrections = wf_bayes_corrections(snapshot->txn, wf_keyword_key(keyword));
    for (guint i = 0; i < corrections->len; i++) {
        WfCorrection correction = g_array_index(corrections, WfCorrection, i);
        if (correction.folder == keyword->folder && correction.unmet < G_N_ELEMENTS(sentences))
            return sentences[correction.unmet];
    }
    return NULL;
}
