#include "learner/moves.h"

#include "learner/core/change.h"
#include "learner/core/intake.h"
#include "learner/core/mailbox-private.h"
#include "learner/core/places-lock.h"
#include "learner/core/size-limit.h"
#include "learner/core/targets.h"
#include "learner/folder-name.h"
#include "learner/image/match.h"
#include "learner/judge.h"
#include "learner/message.h"
#include "learner/namespaces.h"
#include "learner/spool.h"
#include "learner/store/descriptions.h"
#include "learner/store/journal.h"

/* Moves belong to one run if they are this close in time. Uploads may be further apart, since each
 * crosses the network. */
#define COPY_GAP (G_TIME_SPAN_SECOND / 2)
#define APPEND_GAP (5 * G_TIME_SPAN_SECOND)

/* This many messages are parsed at a time, on all cores. */
#define CHUNK 256

#define ROW_KEY "row of moves"

typedef struct {
    const WfMove *move;
    const char *from, *to; /* our names; NULL for a folder that is never learned */
    gboolean in_bulk;
    WfDigest *digest;
    gboolean has_unexamined_pictures;
} Step;

/* The latest run of moves. It is stored, because the next batch may continue it. */
typedef struct {
    gint64 last;
    guint64 length;
} Row;

static gboolean continues(const Row *row, const WfMove *move)
{
    return ABS(move->time - row->last) < (move->appended ? APPEND_GAP : COPY_GAP);
}

static void find_bulk(WfTxn *txn, Step *steps, guint count)
{
    Row row = {0};
    WfSlice stored;
    if (wf_txn_get(txn, WF_TABLE_META, wf_slice_text(ROW_KEY), &stored))
        wf_txn_unpack(txn, stored, &row, sizeof row);
    for (guint i = 0, unmarked = 0; i < count; i++) {
        if (!continues(&row, steps[i].move)) {
            row.length = 0;
            unmarked = i;
        }
        row = (Row){steps[i].move->time, row.length + 1};
        while (row.length > WF_MOVES_BY_HAND_MOST && unmarked <= i)
            steps[unmarked++].in_bulk = TRUE;
    }
    wf_txn_put(txn, WF_TABLE_META, wf_slice_text(ROW_KEY), WF_SLICE(row));
}

/* `names` keeps each answer, since telling a folder's kind is slow. */
static const char *learned_name(GHashTable *names, const WfSettings *settings,
                                const WfNamespaces *namespaces, const char *imap_name)
{
    void *name;
    if (g_hash_table_lookup_extended(names, imap_name, NULL, &name))
        return name;
    name = wf_namespaces_folder(namespaces, imap_name);
    WfFolderRole role = wf_namespaces_role(namespaces, imap_name);
    gboolean only_server_knows = name && role != WF_ROLE_ORDINARY && role != wf_folder_role(name);
    if (only_server_knows || (name && wf_folder_is_unlearned(settings, name)))
        g_clear_pointer(&name, g_free);
    g_hash_table_insert(names, (void *)imap_name, name);
    return name;
}

static void parse_one(guint item, G_GNUC_UNUSED guint worker, void *data)
{
    Step *step = (Step *)data + item;
    g_autoptr(GBytes) bytes = g_bytes_new_static(step->move->message, step->move->size);
    step->digest = step->to ? wf_digest_read(bytes, WF_READ_TEXT, NULL) : NULL;
}

/* Where we take the message to have been before this move. */
static guint32 former_folder(const WfExample *example)
{
    if (example->label.basis >= WF_BASIS_FILED)
        return example->label.folder;
    return example->delivered_status == WF_STATUS_FILE ? example->delivered_folder : WF_NO_FOLDER;
}

static void take_into_inbox(WfSnapshot *snapshot, WfExample *example, const Step *step,
                            const WfFolder *from)
{
    guint32 former = former_folder(example);
    /* A client that syncs moves a message by uploading it again. */
    gboolean rejects = step->move->appended
                           ? !step->in_bulk && former != WF_NO_FOLDER && former != WF_INBOX_ID
                           : step->from && !g_str_equal(step->from, WF_INBOX);
    WfFolder *inbox = wf_folders_get(snapshot->folders, WF_INBOX_ID);
    if (rejects) {
        if (wf_intake_label(snapshot, example, inbox, WF_BASIS_MOVED) && from)
            example->label.taken_from = from->id;
    } else if (example->label.basis < WF_BASIS_FILED && former != WF_NO_FOLDER) {
        /* The message stays labelled as filed. Otherwise the next import would find it in the inbox
         * and take that for a rejection. */
        wf_snapshot_relabel(snapshot, example, (WfLabel){former, WF_BASIS_FILED, 0, WF_NO_FOLDER});
    }
}

static void take_into_folder(WfSnapshot *snapshot, WfExample *example, const Step *step,
                             const WfFolder *from, WfFolder *folder)
{
    /* A move out of the very folder that the user named shows a later change of mind. */
    if (example->label.basis > WF_BASIS_MOVED && !step->move->appended && from && from != folder &&
        from->id == example->label.folder)
        example->label.basis = WF_BASIS_MOVED;

    WfLabel label = {folder->id, WF_BASIS_MOVED, 0, WF_NO_FOLDER};
    WfBasis old = example->label.basis;
    guint32 former = former_folder(example);
    gboolean chosen = !step->move->appended && step->from;
    if (!chosen && former == folder->id) {
        /* Uploading it to where it was, or fetching it back from the trash, confirms nothing. */
        if (old >= WF_BASIS_FILED)
            return;
        label.basis = WF_BASIS_FILED;
    } else if (!step->in_bulk) {
        wf_intake_label(snapshot, example, folder, WF_BASIS_MOVED);
        return;
    } else if (old > WF_BASIS_MOVED || (old == WF_BASIS_MOVED && former == folder->id)) {
        return;
    } else if (!chosen && old < WF_BASIS_MOVED && example->delivered_status == WF_STATUS_NONE) {
        label.basis = WF_BASIS_LYING;
    }
    folder->newest = MAX(folder->newest, example->arrived);
    wf_snapshot_relabel(snapshot, example, label);
}

static void take_step(WfSnapshot *snapshot, Step *step)
{
    if (!step->digest || wf_message_is_forgotten(snapshot->txn, &step->digest->id))
        return;
    WfFolder *to = wf_folders_find(snapshot->folders, step->to);
    if (!to || to->deleted)
        to = wf_target_ensure(snapshot, step->to, NULL);
    if (!to)
        return;
    const WfFolder *from = step->from ? wf_folders_find(snapshot->folders, step->from) : NULL;
    g_autoptr(WfExample) example =
        wf_intake_message(snapshot, step->digest, step->move->time / G_USEC_PER_SEC, step->to);
    if (to->id == WF_INBOX_ID)
        take_into_inbox(snapshot, example, step, from);
    else
        take_into_folder(snapshot, example, step, from, to);
    wf_example_place(example, to);
    wf_example_put(snapshot->txn, example);
    step->has_unexamined_pictures = step->digest->pictures->len > 0 &&
                                    !wf_descriptions_are_collected(snapshot->txn, &example->id);
}

static void take_steps(WfSnapshot *snapshot, Step *steps, guint count)
{
    find_bulk(snapshot->txn, steps, count);
    for (guint i = 0; i < count; i++) {
        if (i % CHUNK == 0)
            wf_parallel_for(MIN(CHUNK, count - i), parse_one, steps + i);
        take_step(snapshot, &steps[i]);
        g_clear_pointer(&steps[i].digest, wf_digest_free);
        if (steps[i].in_bulk)
            snapshot->replay = WF_REPLAY_IF_DISORDERED;
    }
}

/* Lists and dry runs need to know the pictures of mail that no import has seen yet. Decoding is
 * slow, so it waits until the store is unlocked. What fails here is left to the next import, and so
 * is mail that was moved in bulk. */
static void examine_pictures(WfMailbox *mailbox, const Step *step)
{
    if (!step->has_unexamined_pictures || step->in_bulk)
        return;
    g_autoptr(GBytes) bytes = g_bytes_new_static(step->move->message, step->move->size);
    g_autoptr(WfDigest) digest = wf_judge_digest(mailbox, bytes, NULL);
    g_autoptr(WfTxn) txn = digest ? wf_txn_begin(mailbox->store, WF_TXN_WRITE, NULL) : NULL;
    if (!txn)
        return;
    wf_descriptions_put_early(txn, digest);
    wf_journal_commit_unrecorded(txn, NULL);
}

static gboolean learn_batch(WfMailbox *mailbox, const WfNamespaces *namespaces, guint *waiting,
                            guint *taught, GError **error)
{
    const char *directory = wf_store_directory(mailbox->store);
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(mailbox, WF_TXN_WRITE, error);
    g_autoptr(WfSpooled) spooled = snapshot ? wf_spool_take(directory, error) : NULL;
    if (!spooled)
        return FALSE;

    guint count = spooled->moves->len;
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_autofree Step *steps = g_new0(Step, count);
    for (guint i = 0; i < count; i++) {
        const WfMove *move = &g_array_index(spooled->moves, WfMove, i);
        steps[i].move = move;
        steps[i].to = learned_name(names, mailbox->settings, namespaces, move->to);
        if (!move->appended)
            steps[i].from = learned_name(names, mailbox->settings, namespaces, move->from);
    }
    take_steps(snapshot, steps, count);
    *waiting -= MIN(*waiting, count);
    *taught += snapshot->relabelled->len;
    wf_change_note_origin(snapshot, "moves in your mail program");
    wf_size_limit_enforce(snapshot, NULL);
    gboolean has_concepts = wf_concepts_are_in_force(snapshot->txn);
    if (!wf_change_commit_unrecorded(snapshot, error) || !wf_spool_done(directory, error))
        return FALSE;
    wf_snapshot_release(snapshot);
    for (guint i = 0; has_concepts && i < count; i++)
        examine_pictures(mailbox, &steps[i]);
    return TRUE;
}

gboolean wf_moves_learn(WfMailbox *mailbox, guint *taught, GError **error)
{
    *taught = 0;
    guint waiting = wf_spool_backlog(wf_store_directory(mailbox->store)).moves;
    if (waiting == 0)
        return TRUE;
    g_autoptr(WfNamespaces) namespaces =
        wf_namespaces_recall(mailbox->settings, wf_store_directory(mailbox->store), error);
    g_autoptr(WfPlacesLock) lock = namespaces ? wf_places_lock(mailbox, error) : NULL;
    /* Two batches may be needed, because the first may be one that an earlier process left
     * unfinished. */
    return lock && learn_batch(mailbox, namespaces, &waiting, taught, error) &&
           (waiting == 0 || learn_batch(mailbox, namespaces, &waiting, taught, error));
}
