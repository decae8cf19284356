#include "learner/refile.h"

#include "learner/core/change.h"
#include "learner/core/edit.h"
#include "learner/core/intake.h"
#include "learner/core/places-lock.h"
#include "learner/core/targets.h"
#include "learner/error.h"
#include "learner/message.h"
#include "learner/ops/edits.h"
#include "learner/ops/own-script.h"
#include "learner/ops/sort/finder.h"
#include "learner/ops/sort/instructions.h"
#include "learner/ops/sort/move-log.h"

/* An archive may be far too large to read through. A message is stored about when it arrives, so
 * only those that were stored within so many seconds of that are looked at. */
#define ARCHIVE_SPAN ((gint64)2 * 24 * 60 * 60)

/* An edit whose first step changes the store, and names what is then done to the mail. */
typedef struct Action Action;
struct Action {
    WfEdit edit;
    gboolean (*first_step)(Action *action, WfSnapshot *snapshot, GError **error);
    const void *arguments;
    WfBasis basis;
    gboolean tells_of_move; /* the description gets a few more words if a message moves */
    const char *origin;     /* NULL if the first step notes it */
    gboolean only_from_inbox;
    GVariant *instructions; /* for the log; may be NULL */

    WfMailbox *mailbox;
    WfSource *source;
    gboolean dry_run;
    GPtrArray *wanted_folders; /* clean names */
    WfRefiled *refiled;
};

static void free_message(void *data)
{
    WfRefiledMessage *message = data;
    g_free(message->subject);
    g_free(message->was_in);
    g_free(message->folder);
    g_free(message->stays);
    g_free(message);
}

void wf_refiled_free(WfRefiled *refiled)
{
    if (!refiled)
        return;
    g_ptr_array_unref(refiled->created);
    g_ptr_array_unref(refiled->messages);
    g_free(refiled);
}

static void want_move(Action *action, WfTxn *txn, const WfId *id, const char *folder)
{
    g_autoptr(WfDigest) digest = wf_digest_get(txn, id);
    WfRefiledMessage *message = g_new(WfRefiledMessage, 1);
    *message = (WfRefiledMessage){
        .id = *id, .subject = g_strdup(digest ? digest->subject : ""), .folder = g_strdup(folder)};
    g_ptr_array_add(action->refiled->messages, message);
}

static gboolean is_named(const GPtrArray *names, const char *name)
{
    return g_ptr_array_find_with_equal_func((GPtrArray *)names, name, g_str_equal, NULL);
}

static gboolean create_folders(Action *action, WfMoveRecord *record, GError **error)
{
    for (guint i = 0; i < action->wanted_folders->len; i++) {
        const char *name = action->wanted_folders->pdata[i];
        if (g_str_equal(name, WF_INBOX) || wf_source_find(action->source, name) ||
            is_named(action->refiled->created, name))
            continue;
        const WfSourceFolder *folder = NULL;
        if (action->dry_run ? !wf_source_check_create(action->source, error)
                            : !(folder = wf_source_create(action->source, name, error)))
            return FALSE;
        g_ptr_array_add(action->refiled->created, g_strdup(name));
        if (folder)
            g_ptr_array_add(record->created, g_strdup(folder->path));
    }
    return TRUE;
}

static gboolean lies_in(const WfSnapshot *snapshot, const WfExample *example, const char *name)
{
    const WfFolder *folder = wf_folders_find(snapshot->folders, name);
    for (guint i = 0; folder && i < example->places->len; i++)
        if (g_array_index(example->places, WfPlace, i).folder == folder->id)
            return TRUE;
    return folder && example->delivered_folder == folder->id;
}

/* The likeliest folders are searched first, since listing one takes time on a server. The folder
 * that it belongs in comes after those, so that a copy there does not hide one in the inbox. */
typedef enum {
    SEARCH_FIRST,
    SEARCH_OWN_FOLDER,
    SEARCH_OTHERS,
    SEARCH_ARCHIVE,
    SEARCH_NEVER,
} SearchTurn;

static SearchTurn turn_of(const WfSnapshot *snapshot, const WfExample *example,
                          const WfSourceFolder *folder, const char *wanted)
{
    if (folder->role == WF_ROLE_ARCHIVE)
        return SEARCH_ARCHIVE;
    if (folder->role != WF_ROLE_INBOX && folder->role != WF_ROLE_ORDINARY)
        return SEARCH_NEVER;
    if (g_str_equal(folder->role == WF_ROLE_INBOX ? WF_INBOX : folder->name, wanted))
        return SEARCH_OWN_FOLDER;
    if (folder->role == WF_ROLE_INBOX || lies_in(snapshot, example, folder->name))
        return SEARCH_FIRST;
    return SEARCH_OTHERS;
}

static const WfSourceMessage *locate(const Action *action, WfSnapshot *snapshot, WfFinder *finder,
                                     const WfRefiledMessage *message)
{
    g_autoptr(WfExample) example = wf_example_get(snapshot->txn, &message->id);
    const GPtrArray *folders = wf_source_folders(action->source);
    for (SearchTurn turn = SEARCH_FIRST; example && turn < SEARCH_NEVER; turn++) {
        WfSought sought = {message->id, NULL, G_MININT64, G_MAXINT64};
        if (turn == SEARCH_ARCHIVE) {
            sought.earliest = example->arrived - ARCHIVE_SPAN;
            sought.latest = example->arrived + ARCHIVE_SPAN;
        }
        for (guint i = 0; i < folders->len; i++) {
            const WfSourceFolder *folder = folders->pdata[i];
            if (turn_of(snapshot, example, folder, message->folder) != turn ||
                (action->only_from_inbox && folder->role != WF_ROLE_INBOX) ||
                (turn == SEARCH_OTHERS && wf_target_is_special(snapshot, folder->name)))
                continue;
            const WfSourceMessage *found = wf_finder_take(finder, folder, &sought);
            if (found)
                return found;
        }
    }
    return NULL;
}

/* Each account has its own inbox. */
static const WfSourceFolder *destination(const WfSource *source, const WfSourceFolder *from,
                                         const char *name)
{
    if (!g_str_equal(name, WF_INBOX))
        return wf_source_find(source, name);
    if (from->role == WF_ROLE_INBOX)
        return from;
    const GPtrArray *folders = wf_source_folders(source);
    for (guint i = 0; from->account && i < folders->len; i++) {
        const WfSourceFolder *folder = folders->pdata[i];
        if (folder->role == WF_ROLE_INBOX && g_strcmp0(folder->account, from->account) == 0)
            return folder;
    }
    return wf_source_find_role(source, WF_ROLE_INBOX);
}

/* Returns whether the message is to be moved. */
static gboolean plan_move(const Action *action, const WfSourceMessage *found,
                          WfRefiledMessage *message, WfSourceMove *move)
{
    if (!found) {
        message->stays = g_strdup(action->only_from_inbox
                                      ? "it is no longer in the inbox"
                                      : "it was not found in the inbox or in any of your folders");
        return FALSE;
    }
    message->was_in = g_strdup(found->folder->name);
    *move = (WfSourceMove){.message = found,
                           .to = destination(action->source, found->folder, message->folder)};
    if (move->to == found->folder)
        return FALSE;
    if (move->to)
        message->stays = g_strdup(wf_source_obstacle(action->source, found, move->to));
    else if (found->folder->read_only)
        message->stays = g_strdup(found->folder->read_only);
    else if (!is_named(action->refiled->created, message->folder))
        message->stays = g_strdup("your mail has no such folder");
    return !message->stays;
}

static void report_moves(WfRefiled *refiled, const GArray *moves, const GPtrArray *messages)
{
    for (guint i = 0; i < messages->len; i++) {
        const GError *problem = g_array_index(moves, WfSourceMove, i).error;
        WfRefiledMessage *message = messages->pdata[i];
        message->moved = !problem;
        message->stays = problem ? g_strdup(problem->message) : NULL;
        refiled->moved += !problem;
        refiled->failed += problem && !g_error_matches(problem, WF_ERROR, WF_ERROR_NO_INPUT);
    }
}

static gboolean move_messages(Action *action, WfSnapshot *snapshot, WfMoveRecord *record,
                              GError **error)
{
    g_autoptr(WfFinder) finder = wf_finder_new(action->source, snapshot->txn);
    g_autoptr(GArray) moves = wf_source_moves_new();
    g_autoptr(GPtrArray) moving = g_ptr_array_new();
    for (guint i = 0; i < action->refiled->messages->len; i++) {
        WfRefiledMessage *message = action->refiled->messages->pdata[i];
        const WfSourceMessage *found = locate(action, snapshot, finder, message);
        WfSourceMove move;
        if (!found && !wf_finder_check(finder, error))
            return FALSE;
        if (!plan_move(action, found, message, &move))
            continue;
        g_array_append_val(moves, move);
        g_ptr_array_add(moving, message);
        if (!action->dry_run)
            wf_move_log_plan(snapshot, record, &message->id, &move, action->basis);
    }
    record->description =
        g_strconcat(action->edit.description,
                    action->tells_of_move && moves->len > 0 ? ", and move" : "", NULL);
    g_free(action->edit.description);
    action->edit.description = g_strdup(record->description);
    if (!action->dry_run && (moves->len > 0 || record->created->len > 0) &&
        !wf_move_log_carry_out(snapshot, action->mailbox, action->source, record,
                               (WfSourceMove *)moves->data, error))
        return FALSE;
    report_moves(action->refiled, moves, moving);
    return TRUE;
}

static gboolean apply(WfEdit *edit, WfSnapshot *snapshot, GError **error)
{
    Action *action = (Action *)edit;
    if (!action->first_step(action, snapshot, error))
        return FALSE;
    g_autoptr(WfMoveRecord) record = wf_move_record_new(wf_source_path(action->source));
    record->instructions = action->instructions ? g_variant_ref(action->instructions) : NULL;
    if (create_folders(action, record, error) && move_messages(action, snapshot, record, error)) {
        if (action->origin)
            wf_change_note_origin(snapshot, action->origin);
        return TRUE;
    }
    wf_move_log_remove_created(action->source, record);
    return FALSE;
}

static WfRefiled *run(Action *action, WfMailbox *mailbox, WfSource *source, WfPreview *preview,
                      GError **error)
{
    g_autoptr(GPtrArray) wanted_folders = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(WfRefiled) refiled = g_new0(WfRefiled, 1);
    refiled->created = g_ptr_array_new_with_free_func(g_free);
    refiled->messages = g_ptr_array_new_with_free_func(free_message);
    action->edit.apply = apply;
    action->mailbox = mailbox;
    action->source = source;
    action->dry_run = preview != NULL;
    action->wanted_folders = wanted_folders;
    action->refiled = refiled;

    g_autoptr(WfPlacesLock) lock = preview ? NULL : wf_places_lock(mailbox, error);
    if (!preview && (!lock || !wf_move_log_recover(mailbox, error)))
        return NULL;
    return wf_edit_run(&action->edit, mailbox, preview, error) &&
                   (preview || wf_move_log_close(mailbox, error))
               ? g_steal_pointer(&refiled)
               : NULL;
}

typedef struct {
    const char *folder;
    const GPtrArray *digests;
    const char *origin;
    WfRefileFlags flags;
    WfLearned *learned;
} LearnArguments;

static gboolean learn_first(Action *action, WfSnapshot *snapshot, GError **error)
{
    const LearnArguments *given = action->arguments;
    const GPtrArray *digests = given->digests;
    if (!wf_learn_step(snapshot, given->folder, digests, given->origin, given->learned,
                       &action->edit.description, error))
        return FALSE;
    if (digests->len == 1)
        action->edit.message = &((const WfDigest *)digests->pdata[0])->id;
    if (given->flags & WF_REFILE_CREATE)
        g_ptr_array_add(action->wanted_folders, g_strdup(given->learned->folder));
    for (guint i = 0; given->flags & WF_REFILE_MOVE && i < digests->len; i++)
        want_move(action, snapshot->txn, &((const WfDigest *)digests->pdata[i])->id,
                  given->learned->folder);
    return TRUE;
}

WfRefiled *wf_learn_and_refile(WfMailbox *mailbox, WfSource *source, const char *folder,
                               const GPtrArray *digests, const char *origin, WfRefileFlags flags,
                               WfLearned *learned, WfPreview *preview, GError **error)
{
    LearnArguments given = {folder, digests, origin, flags, learned};
    Action action = {.first_step = learn_first,
                     .tells_of_move = TRUE,
                     .arguments = &given,
                     .basis = digests->len <= WF_CORRECTIONS_MOST ? WF_BASIS_CORRECTED
                                                                  : WF_BASIS_TAUGHT};
    return run(&action, mailbox, source, preview, error);
}

typedef struct {
    WfNewRule rule;
    const WfDigest *about;
    WfRuleReport *report;
} RuleArguments;

static gboolean rule_first(Action *action, WfSnapshot *snapshot, GError **error)
{
    const RuleArguments *given = action->arguments;
    if (!wf_rule_add_step(snapshot, given->rule.folder, given->rule.terms, given->about,
                          given->report, &action->edit.description, error))
        return FALSE;
    g_ptr_array_add(action->wanted_folders, wf_folder_name_clean(given->rule.folder, NULL));
    return TRUE;
}

WfRefiled *wf_rule_add_and_create(WfMailbox *mailbox, WfSource *source, const char *folder,
                                  char **terms, const WfDigest *about, WfRuleReport *report,
                                  WfPreview *preview, GError **error)
{
    RuleArguments given = {{folder, terms}, about, report};
    Action action = {.first_step = rule_first, .arguments = &given};
    return run(&action, mailbox, source, preview, error);
}

static gboolean teach_moves(Action *action, WfSnapshot *snapshot, const WfRefiling *refiling,
                            GError **error)
{
    WfFolder *folder = NULL;
    for (guint i = 0; i < refiling->move_count; i++) {
        const WfWantedMove *move = &refiling->moves[i];
        if (!folder || !g_str_equal(folder->name, move->folder))
            folder = wf_target_ensure(snapshot, move->folder, error);
        if (!folder)
            return FALSE;
        g_autoptr(WfExample) example = wf_example_get(snapshot->txn, &move->id);
        /* With `only_from_inbox`, the log learns each message once it has moved. */
        if (example && !refiling->only_from_inbox)
            wf_intake_label(snapshot, example, folder, WF_BASIS_TAUGHT);
        want_move(action, snapshot->txn, &move->id, folder->name);
    }
    return TRUE;
}

static gboolean refiling_first(Action *action, WfSnapshot *snapshot, GError **error)
{
    const WfRefiling *refiling = action->arguments;
    for (char **name = refiling->folders; name && *name; name++) {
        const WfFolder *folder = wf_target_ensure_for_rule(snapshot, *name, error);
        if (!folder)
            return FALSE;
        g_ptr_array_add(action->wanted_folders, g_strdup(folder->name));
    }
    if (refiling->starts_filing && !snapshot->options.filing &&
        !wf_own_script_allows_filing(action->mailbox, snapshot, error))
        return FALSE;
    if (!wf_instructions_follow(snapshot, action->instructions, error))
        return FALSE;
    action->edit.description = g_strdup(refiling->description);
    return teach_moves(action, snapshot, refiling, error);
}

WfRefiled *wf_refile(WfMailbox *mailbox, WfSource *source, const WfRefiling *refiling,
                     WfPreview *preview, GError **error)
{
    g_autoptr(GVariant) instructions = wf_instructions_pack(refiling);
    Action action = {.first_step = refiling_first,
                     .arguments = refiling,
                     .basis = WF_BASIS_TAUGHT,
                     .origin = refiling->origin,
                     .only_from_inbox = refiling->only_from_inbox,
                     .instructions = instructions};
    return run(&action, mailbox, source, preview, error);
}

/* It is recorded as a move from the trash, which `undo` then reverses like any other. */
static gboolean record_append(WfMailbox *mailbox, const WfSource *source,
                              const WfSourceFolder *inbox, const WfDigest *digest,
                              const char *description, GError **error)
{
    const WfSourceFolder *trash = wf_source_find_role(source, WF_ROLE_TRASH);
    if (!trash)
        return TRUE;
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(mailbox, WF_TXN_WRITE, error);
    if (!snapshot)
        return FALSE;
    g_autoptr(WfMoveRecord) record = wf_move_record_new(wf_source_path(source));
    char no_path[] = "";
    const WfSourceMessage message = {.folder = trash, .path = no_path, .modified = WF_TIME_UNKNOWN};
    wf_move_record_add(record, &digest->id, &(WfSourceMove){.message = &message, .to = inbox});
    wf_move_log_keep(snapshot->txn, record);
    return wf_change_commit(snapshot, description, NULL, error);
}

gboolean wf_append_to_inbox(WfMailbox *mailbox, WfSource *source, GBytes *message,
                            const char *description, GError **error)
{
    const WfSourceFolder *inbox = wf_source_find_role(source, WF_ROLE_INBOX);
    if (!inbox)
        return wf_fail(error, WF_ERROR_DATA, "%s has no inbox", wf_source_path(source));
    g_autoptr(WfDigest) digest = wf_digest_read(message, WF_READ_TEXT, error);
    if (!digest || !wf_source_append(source, inbox, message, error))
        return FALSE;
    return !description || record_append(mailbox, source, inbox, digest, description, error);
}
