#include "learner/core/keyword-scores.h"

#include "learner/core/constraints.h"
#include "learner/text/cover.h"

#include <math.h>

/* Roughly how many recent matching messages a keyword's record reflects. */
#define KEYWORD_MEMORY 100

/* What each emphasis does. A bonus is measured in the method's unit, which is the lead of a sure
 * guess. In our benchmarks, a plain bonus of 0.5 or more made a well-trained mailbox worse. */
static const struct {
    double bonus;
    double kept; /* of what the term was learned to add to the folder */
} effects[WF_EMPHASES] = {
    [WF_EMPHASIS_IGNORED] = {0, 0},     [WF_EMPHASIS_AGAINST] = {-0.1, 0},
    [WF_EMPHASIS_WEAKEST] = {0, 0.25},  [WF_EMPHASIS_WEAKER] = {0, 0.5},
    [WF_EMPHASIS_NONE] = {0, 1},        [WF_EMPHASIS_FAINT] = {0.05, 1},
    [WF_EMPHASIS_NORMAL] = {0.1, 1},    [WF_EMPHASIS_STRONG] = {0.2, 1},
    [WF_EMPHASIS_STRONGEST] = {0.4, 1},
};

static void clear_hit(void *data)
{
    WfKeywordHit *hit = data;
    g_array_unref(hit->spans);
    g_array_unref(hit->features);
    g_clear_pointer(&hit->corrections, g_array_unref);
}

static WfKeywordHit *hit_at(const WfKeywordScores *keyword_scores, guint i)
{
    return &g_array_index(keyword_scores->hits, WfKeywordHit, i);
}

WfKeywordScores wf_keyword_scores_find(const WfUserRules *user_rules, const WfDocument *document,
                                       const GArray *features)
{
    WfKeywordScores keyword_scores = {.hits = g_array_new(FALSE, FALSE, sizeof(WfKeywordHit)),
                                      .overturned = WF_NO_FOLDER};
    g_array_set_clear_func(keyword_scores.hits, clear_hit);
    g_autoptr(GArray) spans = NULL;
    for (guint i = 0; i < user_rules->keywords->len; i++) {
        WfKeywordHit hit = {.keyword = &g_array_index(user_rules->keywords, WfKeyword, i)};
        if (!spans)
            spans = g_array_new(FALSE, FALSE, sizeof(WfSpan));
        if (!wf_term_match(hit.keyword->term, document, spans))
            continue;
        hit.spans = g_steal_pointer(&spans);
        hit.features = wf_term_cover(hit.keyword->term, hit.spans, document, features);
        g_array_append_val(keyword_scores.hits, hit);
    }
    return keyword_scores;
}

void wf_keyword_scores_clear(WfKeywordScores *keyword_scores)
{
    g_clear_pointer(&keyword_scores->hits, g_array_unref);
}

static gboolean habit_rests_on(WfHabitKind habit, WfFeatureKind kind)
{
    if (habit == WF_HABIT_SENDER_MOVED)
        return kind == WF_FEATURE_SENDER;
    return (habit == WF_HABIT_LIST || habit == WF_HABIT_LIST_MOVED) && kind == WF_FEATURE_LIST;
}

/* The rest of the vector is not scaled up, so every other share stays as it was. */
static void mask_feature(WfPrediction *prediction, guint feature)
{
    WfVector *vector = prediction->vector;
    if (vector->rows[feature]->examples == 0)
        vector->unseen = fmax(0, vector->unseen - pow(vector->values[feature], 2));
    vector->values[feature] = 0;
    if (habit_rests_on(prediction->habit.kind, wf_feature_kind(vector->rows[feature]->key)))
        prediction->habit = (WfHabit){WF_HABIT_NONE, WF_NO_FOLDER};
}

void wf_keyword_scores_mask(const WfKeywordScores *keyword_scores, const WfModel *model,
                            WfPrediction *prediction)
{
    gboolean masked = FALSE;
    for (guint i = 0; i < keyword_scores->hits->len; i++) {
        const WfKeywordHit *hit = hit_at(keyword_scores, i);
        if (hit->keyword->emphasis != WF_EMPHASIS_IGNORED)
            continue;
        for (guint k = 0; k < hit->features->len; k++)
            mask_feature(prediction, g_array_index(hit->features, guint, k));
        masked = TRUE;
    }
    if (masked)
        wf_model_score(model, prediction);
}

static int compare_places(const void *a, const void *b)
{
    return (int)*(const guint *)a - (int)*(const guint *)b;
}

/* Of the keywords that weaken a feature for a folder, the first that weakens it most; or NULL. */
static const WfKeywordHit *weakener(const WfKeywordScores *keyword_scores, guint feature,
                                    guint32 folder)
{
    const WfKeywordHit *found = NULL;
    for (guint i = 0; i < keyword_scores->hits->len; i++) {
        const WfKeywordHit *hit = hit_at(keyword_scores, i);
        WfEmphasis least = found ? found->keyword->emphasis : WF_EMPHASIS_NONE;
        if (hit->keyword->folder == folder && hit->keyword->emphasis < least &&
            g_array_binary_search(hit->features, &feature, compare_places, NULL))
            found = hit;
    }
    return found;
}

/* Weakening applies only to a share that speaks for the folder. Reducing one that speaks against it
 * would raise the score. */
double wf_keyword_scores_share(const WfKeywordScores *keyword_scores, const WfModel *model,
                               const WfPrediction *prediction, guint feature, guint32 folder)
{
    double share = wf_model_share(model, prediction, feature, folder);
    const WfKeywordHit *hit = share > 0 ? weakener(keyword_scores, feature, folder) : NULL;
    return hit ? share * effects[hit->keyword->emphasis].kept : share;
}

static void weaken(const WfKeywordScores *keyword_scores, const WfModel *model,
                   WfPrediction *prediction)
{
    for (guint i = 0; i < keyword_scores->hits->len; i++) {
        const WfKeywordHit *hit = hit_at(keyword_scores, i);
        guint32 folder = hit->keyword->folder;
        if (folder == WF_NO_FOLDER || !isfinite(prediction->scores[folder]))
            continue;
        for (guint k = 0; k < hit->features->len; k++) {
            guint feature = g_array_index(hit->features, guint, k);
            if (weakener(keyword_scores, feature, folder) == hit)
                prediction->scores[folder] +=
                    wf_keyword_scores_share(keyword_scores, model, prediction, feature, folder) -
                    wf_model_share(model, prediction, feature, folder);
        }
    }
}

/* A folder that has no examples gets a score when a keyword speaks for it, so that it can be
 * chosen. */
static void admit_folders(const WfKeywordScores *keyword_scores, const WfModel *model,
                          WfPrediction *prediction)
{
    for (guint i = 0; i < keyword_scores->hits->len; i++) {
        const WfKeyword *keyword = hit_at(keyword_scores, i)->keyword;
        if (!wf_keyword_is_for(keyword) || isfinite(prediction->scores[keyword->folder]))
            continue;
        double *score = &prediction->scores[keyword->folder];
        *score = wf_model_base(model, prediction, keyword->folder);
        for (guint k = 0; k < prediction->vector->features->len; k++)
            *score += wf_model_share(model, prediction, k, keyword->folder);
    }
}

/* Keywords for several folders may share one word, whose weight must be corrected only once: by the
 * folder's own keyword, else by the first. */
static const WfKeywordHit *corrector(const WfKeywordScores *keyword_scores, guint64 key,
                                     guint32 folder)
{
    const WfKeywordHit *first = NULL;
    for (guint i = 0; i < keyword_scores->hits->len; i++) {
        const WfKeywordHit *hit = hit_at(keyword_scores, i);
        if (!wf_keyword_is_for(hit->keyword) || wf_keyword_key(hit->keyword) != key)
            continue;
        if (hit->keyword->folder == folder)
            return hit;
        first = first ? first : hit;
    }
    return first;
}

static void add_corrections(WfKeywordScores *keyword_scores, const WfModel *model,
                            WfPrediction *prediction)
{
    for (guint i = 0; i < keyword_scores->hits->len; i++) {
        WfKeywordHit *hit = hit_at(keyword_scores, i);
        if (!wf_keyword_is_for(hit->keyword))
            continue;
        guint64 key = wf_keyword_key(hit->keyword);
        hit->corrections = wf_bayes_corrections(model->txn, key);
        for (guint k = hit->corrections->len; k-- > 0;) {
            WfCorrection correction = g_array_index(hit->corrections, WfCorrection, k);
            if (correction.folder < prediction->limit &&
                corrector(keyword_scores, key, correction.folder) == hit)
                prediction->scores[correction.folder] += correction.change;
            else
                g_array_remove_index_fast(hit->corrections, k);
        }
        hit->bonus = wf_keyword_hit_bonus(hit, hit->keyword->folder);
    }
}

/* A folder's keywords tend to occur together, so n of them add only sqrt(n) times as much as one.
 * Repeating a keyword in a message adds nothing. `sign` selects the keywords for a folder or those
 * against it. */
static void add_bonuses(WfKeywordScores *keyword_scores, const WfModel *model,
                        WfPrediction *prediction, int sign)
{
    g_autofree double *squares = g_new0(double, prediction->limit);
    for (guint i = 0; i < keyword_scores->hits->len; i++) {
        const WfKeyword *keyword = hit_at(keyword_scores, i)->keyword;
        if (sign * effects[keyword->emphasis].bonus > 0)
            squares[keyword->folder] += pow(effects[keyword->emphasis].bonus, 2);
    }
    for (guint i = 0; i < keyword_scores->hits->len; i++) {
        WfKeywordHit *hit = hit_at(keyword_scores, i);
        double alone = effects[hit->keyword->emphasis].bonus;
        if (sign * alone <= 0)
            continue;
        hit->bonus =
            sign * model->method->unit * alone * alone / sqrt(squares[hit->keyword->folder]);
        prediction->scores[hit->keyword->folder] += hit->bonus;
    }
}

/* A keyword of the strongest kind puts its folder ahead of all others, whatever was learned. Where
 * several folders have one, the scores choose among those. Returns FALSE if there is none. */
static gboolean let_strongest_decide(WfKeywordScores *keyword_scores, const WfModel *model,
                                     WfPrediction *prediction)
{
    double *scores = prediction->scores;
    WfKeywordHit *decider = NULL;
    for (guint i = 0; i < keyword_scores->hits->len; i++) {
        WfKeywordHit *hit = hit_at(keyword_scores, i);
        if (hit->keyword->emphasis == WF_EMPHASIS_STRONGEST &&
            (!decider || scores[hit->keyword->folder] > scores[decider->keyword->folder]))
            decider = hit;
    }
    if (!decider)
        return FALSE;
    guint32 folder = decider->keyword->folder;
    double lead = effects[WF_EMPHASIS_STRONGEST].bonus * model->method->unit;
    for (guint32 other = 0; other < prediction->limit; other++)
        if (other != folder)
            decider->lift = fmax(decider->lift, scores[other] + lead - scores[folder]);
    scores[folder] += decider->lift;
    return TRUE;
}

double wf_keyword_hit_bonus(const WfKeywordHit *hit, guint32 folder)
{
    gboolean own = hit->keyword->folder == folder;
    for (guint i = 0; hit->corrections && i < hit->corrections->len; i++)
        if (g_array_index(hit->corrections, WfCorrection, i).folder == folder)
            return g_array_index(hit->corrections, WfCorrection, i).change + (own ? hit->lift : 0);
    return own ? hit->bonus + hit->lift : 0;
}

double wf_keyword_scores_bonus(const WfKeywordScores *keyword_scores, guint32 folder)
{
    double bonus = 0;
    for (guint i = 0; i < keyword_scores->hits->len; i++)
        bonus += wf_keyword_hit_bonus(hit_at(keyword_scores, i), folder);
    return bonus;
}

static guint64 record_key(const WfKeyword *keyword)
{
    const char *text = wf_term_text(keyword->term);
    return wf_hash_text(keyword->folder, text);
}

static WfRecord record_of(WfTxn *txn, const WfKeyword *keyword)
{
    guint64 key = record_key(keyword);
    WfRecord record = {0};
    WfSlice value;
    if (wf_txn_get(txn, WF_TABLE_KEYWORD_RECORDS, WF_SLICE(key), &value))
        wf_txn_unpack(txn, value, &record, sizeof record);
    return record;
}

void wf_keyword_grade(WfTxn *txn, const WfKeyword *keyword, guint32 folder)
{
    if (!wf_keyword_is_for(keyword))
        return;
    guint64 key = record_key(keyword);
    WfRecord record = record_of(txn, keyword);
    wf_record_add(&record, folder == keyword->folder, KEYWORD_MEMORY);
    wf_txn_put(txn, WF_TABLE_KEYWORD_RECORDS, WF_SLICE(key), WF_SLICE(record));
}

void wf_keyword_scores_grade(const WfKeywordScores *keyword_scores, WfTxn *txn, guint32 folder)
{
    for (guint i = 0; i < keyword_scores->hits->len; i++)
        wf_keyword_grade(txn, hit_at(keyword_scores, i)->keyword, folder);
}

void wf_keyword_forget_record(WfTxn *txn, const WfKeyword *keyword)
{
    guint64 key = record_key(keyword);
    wf_txn_delete(txn, WF_TABLE_KEYWORD_RECORDS, WF_SLICE(key));
}

/* How often the best of the folder's matching keywords has been right, by Laplace's rule; 0 if it
 * has none. */
static double best_record(const WfKeywordScores *keyword_scores, WfTxn *txn, guint32 folder)
{
    double best = 0;
    for (guint i = 0; i < keyword_scores->hits->len; i++) {
        const WfKeyword *keyword = hit_at(keyword_scores, i)->keyword;
        if (keyword->folder != folder || !wf_keyword_is_for(keyword))
            continue;
        WfRecord record = record_of(txn, keyword);
        best = fmax(best, (record.right + 1.0) / (record.tried + 2.0));
    }
    return best;
}

void wf_keyword_scores_apply(WfKeywordScores *keyword_scores, const WfModel *model,
                             WfPrediction *prediction)
{
    if (keyword_scores->hits->len == 0)
        return;
    wf_keyword_scores_mask(keyword_scores, model, prediction);
    guint32 learned_guess = prediction->guess;
    double learned_confidence = prediction->confidence;

    admit_folders(keyword_scores, model, prediction);
    weaken(keyword_scores, model, prediction);
    if (model->method == &wf_method_bayes)
        add_corrections(keyword_scores, model, prediction);
    else
        add_bonuses(keyword_scores, model, prediction, 1);
    add_bonuses(keyword_scores, model, prediction, -1);
    keyword_scores->decisive = let_strongest_decide(keyword_scores, model, prediction);
    wf_model_conclude(model, prediction);
    keyword_scores->overturned = prediction->guess == learned_guess ? WF_NO_FOLDER : learned_guess;

    /* The user has said where such mail goes, so as with a rule nothing is left to estimate. */
    if (keyword_scores->decisive) {
        prediction->confidence = 1;
        prediction->habit.kind = WF_HABIT_NONE;
        return;
    }

    /* The confidence is calibrated on learned margins. A margin that keywords widened proves less,
     * because people are often wrong about keywords. So they may raise the confidence only as far
     * as they have been right in this mailbox. If they changed the guess, the new guess starts from
     * the chance that the old one was wrong. */
    double without =
        prediction->guess == learned_guess ? learned_confidence : fmin(0.5, 1 - learned_confidence);
    double earned = fmax(without, best_record(keyword_scores, model->txn, prediction->guess));
    prediction->confidence = fmin(prediction->confidence, earned);
}
