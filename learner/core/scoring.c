#include "learner/core/scoring.h"

#include "learner/mail/marks.h"

WfTraits wf_traits_of(const WfDigest *digest)
{
    return (digest->references[0] ? WF_TRAIT_REPLY : 0) |
           (wf_digest_is_automatic(digest) ? WF_TRAIT_AUTOMATIC : 0);
}

WfScoringInput wf_scoring_input(const WfUserRules *user_rules, const WfDocument *document)
{
    GArray *features = wf_features_extract(document);
    return (WfScoringInput){
        .features = features,
        .filing_keys = wf_filing_keys_of(document),
        .traits = wf_traits_of(document->digest),
        .keyword_scores = wf_keyword_scores_find(user_rules, document, features),
        .lists_words = !document->is_foreign,
    };
}

void wf_scoring_input_clear(WfScoringInput *input)
{
    wf_keyword_scores_clear(&input->keyword_scores);
    g_clear_pointer(&input->features, g_array_unref);
}

WfPrediction *wf_score(WfSnapshot *snapshot, WfScoringInput *input, WfScorePurpose purpose)
{
    WfPrediction *prediction =
        wf_model_consider(snapshot->model, input->features, &input->filing_keys, input->traits,
                          wf_folders_limit(snapshot->folders));
    prediction->lists_words = input->lists_words;
    if (purpose == WF_SCORE_TO_DECIDE)
        wf_keyword_scores_apply(&input->keyword_scores, snapshot->model, prediction);
    else
        wf_keyword_scores_mask(&input->keyword_scores, snapshot->model, prediction);
    return prediction;
}
