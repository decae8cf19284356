#include "learner/core/trial.h"

#include "learner/core/decision.h"
#include "learner/core/training.h"

typedef struct {
    guint32 folder, guess;
} Outcome;

typedef enum {
    WITHOUT,
    WITH,
    SIDES
} Side;

typedef struct {
    WfId id;
    guint32 folder; /* the user's */
    gboolean counts;
    Outcome outcomes[SIDES];
} Case;

struct WfTrial {
    GArray *cases;    /* Case, newest first */
    GPtrArray *names; /* of the folders by id, with any that the change made */
    gboolean filing[SIDES];
};

WfTrial *wf_trial_new(WfSnapshot *snapshot)
{
    WfTrial *trial = g_new0(WfTrial, 1);
    trial->cases = g_array_new(FALSE, FALSE, sizeof(Case));
    trial->names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(WfCursor) cursor = wf_cursor_new(snapshot->txn, WF_TABLE_LESSONS);
    while (trial->cases->len < WF_PREVIEW_MESSAGES) {
        g_autoptr(WfLesson) lesson = wf_lesson_next(snapshot->txn, cursor);
        if (!lesson)
            break;
        /* Neglect is no label, and mail that was left where we filed it would agree with us. */
        Case one = {.id = lesson->head.id, .folder = lesson->head.folder, .counts = TRUE};
        if (lesson->head.basis > WF_BASIS_FILED && !lesson->head.neglected)
            g_array_append_val(trial->cases, one);
    }
    return trial;
}

void wf_trial_free(WfTrial *trial)
{
    if (!trial)
        return;
    g_array_unref(trial->cases);
    g_ptr_array_unref(trial->names);
    g_free(trial);
}

static void judge_and_learn(WfSnapshot *snapshot, Case *one, Side side)
{
    g_autoptr(WfExample) example = wf_example_get(snapshot->txn, &one->id);
    g_autoptr(WfDigest) digest = wf_digest_get(snapshot->txn, &one->id);
    /* Another process may have changed it between the two runs. */
    if (!example || !digest || example->label.folder != one->folder) {
        one->counts = FALSE;
        return;
    }
    WfDecideMode mode = WF_DECIDE_AS_NEW | (snapshot->options.once_read ? WF_DECIDE_ONCE_READ : 0);
    g_autoptr(WfDecision) decision = wf_decide(snapshot, digest, mode);
    one->outcomes[side] = (Outcome){wf_decision_folder(decision), decision->guess};
    one->counts &= !example->expired;
    wf_training_learn_decided(snapshot, example, decision);
}

static gboolean run(WfTrial *trial, WfSnapshot *snapshot, Side side, GError **error)
{
    if (!wf_training_catch_up(snapshot, error))
        return FALSE;
    for (guint i = 0; i < trial->cases->len; i++) {
        const Case *one = &g_array_index(trial->cases, Case, i);
        g_autoptr(WfLesson) lesson = wf_lesson_get(snapshot->txn, &one->id);
        if (lesson)
            wf_model_unlearn(snapshot->model, lesson);
    }
    wf_training_refresh(snapshot, WF_REFRESH_IF_CHANGED);
    for (guint i = trial->cases->len; i-- > 0;)
        judge_and_learn(snapshot, &g_array_index(trial->cases, Case, i), side);
    trial->filing[side] = snapshot->options.filing;
    for (guint32 id = trial->names->len; id < wf_folders_limit(snapshot->folders); id++)
        g_ptr_array_add(trial->names, g_strdup(wf_folders_name(snapshot->folders, id)));
    return wf_txn_check(snapshot->txn, error);
}

gboolean wf_trial_run_changed(WfTrial *trial, WfSnapshot *snapshot, GError **error)
{
    g_autoptr(GHashTable) touched = g_hash_table_new(wf_id_hash, wf_id_equal);
    for (guint i = 0; i < snapshot->relabelled->len; i++)
        g_hash_table_add(touched, &g_array_index(snapshot->relabelled, WfId, i));
    for (guint i = trial->cases->len; i-- > 0;)
        if (g_hash_table_contains(touched, &g_array_index(trial->cases, Case, i).id))
            g_array_remove_index(trial->cases, i);
    return run(trial, snapshot, WITH, error);
}

/* Higher is better: a misfiled message is worse than one left in the inbox. */
static int merit(const Case *one, Side side)
{
    guint32 folder = one->outcomes[side].folder;
    return folder == one->folder ? 1 : folder == WF_INBOX_ID ? 0 : -1;
}

/* WF_EFFECTS for none. */
static WfEffect effect_on(const Case *one)
{
    if (merit(one, WITH) != merit(one, WITHOUT))
        return merit(one, WITH) > merit(one, WITHOUT) ? WF_EFFECT_FIXED : WF_EFFECT_BROKEN;
    gboolean was_right = one->outcomes[WITHOUT].guess == one->folder;
    gboolean is_right = one->outcomes[WITH].guess == one->folder;
    if (one->outcomes[WITH].folder != WF_INBOX_ID || was_right == is_right)
        return WF_EFFECTS;
    return is_right ? WF_EFFECT_GUESS_FIXED : WF_EFFECT_GUESS_BROKEN;
}

static char *name_of(const WfTrial *trial, guint32 folder)
{
    return folder < trial->names->len ? g_strdup(g_ptr_array_index(trial->names, folder)) : NULL;
}

static void note(const WfTrial *trial, WfTxn *txn, const Case *one, WfPreview *preview)
{
    WfEffect effect = effect_on(one);
    g_autoptr(WfDigest) digest = effect < WF_EFFECTS ? wf_digest_get(txn, &one->id) : NULL;
    if (!digest)
        return;
    const Outcome *before = &one->outcomes[WITHOUT];
    const Outcome *after = &one->outcomes[WITH];
    gboolean moves = effect <= WF_EFFECT_BROKEN;
    WfAffected affected = {
        .effect = effect,
        .message_id = g_strdup(digest->message_id),
        .from = g_strdup(digest->from),
        .subject = g_strdup(digest->subject),
        .arrived = digest->arrived,
        .folder = name_of(trial, one->folder),
        .before = name_of(trial, moves ? before->folder : before->guess),
        .after = name_of(trial, moves ? after->folder : after->guess),
    };
    g_array_append_val(preview->affected, affected);
    preview->counts[effect]++;
}

static void count_filed(WfFiled *filed, const Case *one, Side side)
{
    filed->filed += one->outcomes[side].folder != WF_INBOX_ID;
    filed->misfiled += merit(one, side) < 0;
}

static void clear_affected(void *data)
{
    WfAffected *affected = data;
    g_free(affected->message_id);
    g_free(affected->from);
    g_free(affected->subject);
    g_free(affected->folder);
    g_free(affected->before);
    g_free(affected->after);
}

gboolean wf_trial_compare(WfTrial *trial, WfSnapshot *snapshot, WfPreview *preview, GError **error)
{
    if (!run(trial, snapshot, WITHOUT, error))
        return FALSE;
    *preview = (WfPreview){.affected = g_array_new(FALSE, FALSE, sizeof(WfAffected))};
    g_array_set_clear_func(preview->affected, clear_affected);
    for (guint i = 0; i < trial->cases->len; i++) {
        Case *one = &g_array_index(trial->cases, Case, i);
        if (!one->counts)
            continue;
        /* A suggestion counts as filing, unless the change is to switch filing on or off. */
        if (trial->filing[WITH] != trial->filing[WITHOUT])
            one->outcomes[trial->filing[WITH] ? WITHOUT : WITH].folder = WF_INBOX_ID;
        preview->judged++;
        count_filed(&preview->before, one, WITHOUT);
        count_filed(&preview->after, one, WITH);
        note(trial, snapshot->txn, one, preview);
    }
    return TRUE;
}

void wf_preview_clear(WfPreview *preview)
{
    g_clear_pointer(&preview->affected, g_array_unref);
}
