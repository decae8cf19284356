#include "learner/core/steering.h"

#include "learner/text/cover.h"

#include <math.h>

/* How many matching messages a keyword's record reaches back. */
#define KEYWORD_MEMORY 100

/* A learned margin of 1 is a sure guess. From a bonus of 0.5, keywords hurt a trained mailbox. */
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
}

static WfKeywordHit *hit_at(const WfSteering *steering, guint i)
{
    return &g_array_index(steering->hits, WfKeywordHit, i);
}

WfSteering wf_steering_find(const WfAdvice *advice, const WfDocument *document,
                            const GArray *features)
{
    WfSteering steering = {g_array_new(FALSE, FALSE, sizeof(WfKeywordHit)), WF_NO_FOLDER};
    g_array_set_clear_func(steering.hits, clear_hit);
    g_autoptr(GArray) spans = NULL;
    for (guint i = 0; i < advice->keywords->len; i++) {
        WfKeywordHit hit = {.keyword = &g_array_index(advice->keywords, WfKeyword, i)};
        if (!spans)
            spans = g_array_new(FALSE, FALSE, sizeof(WfSpan));
        if (!wf_term_match(hit.keyword->term, document, spans))
            continue;
        hit.spans = g_steal_pointer(&spans);
        hit.features = wf_term_cover(hit.keyword->term, hit.spans, document, features);
        g_array_append_val(steering.hits, hit);
    }
    return steering;
}

void wf_steering_clear(WfSteering *steering)
{
    g_clear_pointer(&steering->hits, g_array_unref);
}

static double learned_share(const WfModel *model, const WfOpinion *opinion, guint feature,
                            guint32 folder)
{
    return opinion->vector->values[feature] == 0 ? 0
                                                 : wf_model_share(model, opinion, feature, folder);
}

static gboolean habit_rests_on(WfHabitKind habit, WfFeatureKind kind)
{
    if (habit == WF_HABIT_SENDER_MOVED)
        return kind == WF_FEATURE_SENDER;
    return (habit == WF_HABIT_LIST || habit == WF_HABIT_LIST_MOVED) && kind == WF_FEATURE_LIST;
}

/* The rest of the vector is not scaled up, so every other share stays as it was. */
static void mask_feature(const WfModel *model, WfOpinion *opinion, guint feature)
{
    WfVector *vector = opinion->vector;
    for (guint32 folder = 0; folder < opinion->limit; folder++)
        if (isfinite(opinion->scores[folder]))
            opinion->scores[folder] -= learned_share(model, opinion, feature, folder);
    if (vector->rows[feature]->examples == 0)
        vector->unseen = fmax(0, vector->unseen - pow(vector->values[feature], 2));
    vector->values[feature] = 0;
    if (habit_rests_on(opinion->habit.kind, wf_feature_kind(vector->rows[feature]->key)))
        opinion->habit = (WfHabit){WF_HABIT_NONE, WF_NO_FOLDER};
}

void wf_steering_mask(const WfSteering *steering, const WfModel *model, WfOpinion *opinion)
{
    gboolean masked = FALSE;
    for (guint i = 0; i < steering->hits->len; i++) {
        const WfKeywordHit *hit = hit_at(steering, i);
        if (hit->keyword->emphasis != WF_EMPHASIS_IGNORED)
            continue;
        for (guint k = 0; k < hit->features->len; k++)
            mask_feature(model, opinion, g_array_index(hit->features, guint, k));
        masked = TRUE;
    }
    if (masked)
        wf_model_conclude(model, opinion);
}

static int compare_places(const void *a, const void *b)
{
    return (int)*(const guint *)a - (int)*(const guint *)b;
}

/* Of the keywords that weaken a feature for a folder, the first that weakens it most; or NULL. */
static const WfKeywordHit *weakener(const WfSteering *steering, guint feature, guint32 folder)
{
    const WfKeywordHit *found = NULL;
    for (guint i = 0; i < steering->hits->len; i++) {
        const WfKeywordHit *hit = hit_at(steering, i);
        WfEmphasis least = found ? found->keyword->emphasis : WF_EMPHASIS_NONE;
        if (hit->keyword->folder == folder && hit->keyword->emphasis < least &&
            g_array_binary_search(hit->features, &feature, compare_places, NULL))
            found = hit;
    }
    return found;
}

/* What already counts against the folder is left alone: less of it would raise the score. */
double wf_steering_share(const WfSteering *steering, const WfModel *model, const WfOpinion *opinion,
                         guint feature, guint32 folder)
{
    double share = learned_share(model, opinion, feature, folder);
    const WfKeywordHit *hit = share > 0 ? weakener(steering, feature, folder) : NULL;
    return hit ? share * effects[hit->keyword->emphasis].kept : share;
}

static void weaken(const WfSteering *steering, const WfModel *model, WfOpinion *opinion)
{
    for (guint i = 0; i < steering->hits->len; i++) {
        const WfKeywordHit *hit = hit_at(steering, i);
        guint32 folder = hit->keyword->folder;
        if (folder == WF_NO_FOLDER || !isfinite(opinion->scores[folder]))
            continue;
        for (guint k = 0; k < hit->features->len; k++) {
            guint feature = g_array_index(hit->features, guint, k);
            if (weakener(steering, feature, folder) == hit)
                opinion->scores[folder] +=
                    wf_steering_share(steering, model, opinion, feature, folder) -
                    learned_share(model, opinion, feature, folder);
        }
    }
}

/* A folder's keywords tend to come together, so n of them add sqrt(n) times as much as one. It does
 * not matter how often a sender repeats one. `sign` picks those for or those against. */
static void add_bonuses(WfSteering *steering, WfOpinion *opinion, int sign)
{
    g_autofree double *squares = g_new0(double, opinion->limit);
    for (guint i = 0; i < steering->hits->len; i++) {
        const WfKeyword *keyword = hit_at(steering, i)->keyword;
        if (sign * effects[keyword->emphasis].bonus > 0)
            squares[keyword->folder] += pow(effects[keyword->emphasis].bonus, 2);
    }
    for (guint i = 0; i < steering->hits->len; i++) {
        WfKeywordHit *hit = hit_at(steering, i);
        double alone = effects[hit->keyword->emphasis].bonus;
        if (sign * alone <= 0)
            continue;
        double *score = &opinion->scores[hit->keyword->folder];
        hit->bonus = sign * alone * alone / sqrt(squares[hit->keyword->folder]);
        /* A folder without mail joins the race. */
        *score = (sign > 0 && isinf(*score) ? 0 : *score) + hit->bonus;
    }
}

double wf_steering_bonus(const WfSteering *steering, guint32 folder)
{
    double bonus = 0;
    for (guint i = 0; i < steering->hits->len; i++)
        if (hit_at(steering, i)->keyword->folder == folder)
            bonus += hit_at(steering, i)->bonus;
    return bonus;
}

static guint64 record_key(const WfKeyword *keyword)
{
    const char *text = wf_term_text(keyword->term);
    return wf_hash(keyword->folder, text, strlen(text));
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

void wf_steering_grade(const WfSteering *steering, WfTxn *txn, guint32 folder)
{
    for (guint i = 0; i < steering->hits->len; i++)
        wf_keyword_grade(txn, hit_at(steering, i)->keyword, folder);
}

void wf_keyword_forget_record(WfTxn *txn, const WfKeyword *keyword)
{
    guint64 key = record_key(keyword);
    wf_txn_delete(txn, WF_TABLE_KEYWORD_RECORDS, WF_SLICE(key));
}

/* How often the best of the folder's matching keywords has been right, by Laplace's rule; 0 if it
 * has none. */
static double best_record(const WfSteering *steering, WfTxn *txn, guint32 folder)
{
    double best = 0;
    for (guint i = 0; i < steering->hits->len; i++) {
        const WfKeyword *keyword = hit_at(steering, i)->keyword;
        if (keyword->folder != folder || !wf_keyword_is_for(keyword))
            continue;
        WfRecord record = record_of(txn, keyword);
        best = fmax(best, (record.right + 1.0) / (record.tried + 2.0));
    }
    return best;
}

void wf_steering_apply(WfSteering *steering, const WfModel *model, WfOpinion *opinion)
{
    if (steering->hits->len == 0)
        return;
    wf_steering_mask(steering, model, opinion);
    guint32 learned_guess = opinion->guess;
    double learned_confidence = opinion->confidence;

    weaken(steering, model, opinion);
    add_bonuses(steering, opinion, 1);
    add_bonuses(steering, opinion, -1);
    wf_model_conclude(model, opinion);
    steering->overturned = opinion->guess == learned_guess ? WF_NO_FOLDER : learned_guess;

    /* Confidence is calibrated on learned margins, and one that keywords widened proves less:
     * people are often wrong. So they may raise it only as far as they have been right in this
     * mailbox. A guess that they put in another's place starts from what that one left over. */
    double without =
        opinion->guess == learned_guess ? learned_confidence : fmin(0.5, 1 - learned_confidence);
    double earned = fmax(without, best_record(steering, model->txn, opinion->guess));
    opinion->confidence = fmin(opinion->confidence, earned);
}
