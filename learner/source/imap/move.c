/* Moving and adding messages, so that a connection that is cut at any point loses and doubles none.
 *
 * With MOVE the server does it in one step. Without, we copy, mark the original as deleted and, if
 * UIDPLUS lets us name it, expunge it. A plain EXPUNGE would also take what the user has marked, so
 * it is never sent. A journal is written before the copying, from which any later connection can
 * finish the move. */
#include "learner/source/imap/connection.h"

#include "learner/error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>

/* The request for the move, and the other folder's UIDVALIDITY and end before the copying. */
#define JOURNAL_TYPE "(" WF_IMAP_MOVE_REQUEST "uu)"

typedef struct {
    WfImapSession *session;
    WfImapListing *from, *to;
    guint32 uidvalidity; /* under which `wanted` were listed */
    GArray *wanted;      /* WfImapEntry */
    guint32 to_uidvalidity, to_end;
} Move;

static void clear_move(Move *move)
{
    g_clear_pointer(&move->wanted, g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Move, clear_move)

static void read_request(Move *move, WfImapConnection *connection, GVariant *request)
{
    const char *from;
    const char *to;
    g_autoptr(GVariant) entries = NULL;
    g_variant_get(request, "(^&ayu@ay^&ay)", &from, &move->uidvalidity, &entries, &to);
    move->session = &connection->session;
    move->from = wf_imap_listing_of(connection, from);
    move->to = wf_imap_listing_of(connection, to);
    move->wanted = wf_imap_entries_unpack(entries);
}

static gboolean look(Move *move, GError **error)
{
    return wf_imap_listing_update(move->to, move->session, error) &&
           wf_imap_listing_update(move->from, move->session, error);
}

static const WfImapEntry *original_of(const Move *move, guint index)
{
    return wf_imap_listing_find(move->from, move->uidvalidity,
                                &g_array_index(move->wanted, WfImapEntry, index));
}

static gboolean is_live(const WfImapEntry *entry)
{
    return entry && !(entry->flags & WF_IMAP_DELETED);
}

/* The newest copy in the other folder that is not in `taken` yet, or 0. If `arrived`, it must have
 * come since the move began. */
static guint32 take_copy(const Move *move, guint index, gboolean arrived, GHashTable *taken)
{
    guint32 lowest = arrived && move->to->uidvalidity == move->to_uidvalidity ? move->to_end : 0;
    for (guint i = move->to->entries->len; i-- > 0;) {
        const WfImapEntry *copy = &g_array_index(move->to->entries, WfImapEntry, i);
        if (copy->uid < lowest)
            break;
        if (is_live(copy) &&
            wf_imap_entries_are_alike(copy, &g_array_index(move->wanted, WfImapEntry, index)) &&
            g_hash_table_add(taken, GUINT_TO_POINTER(copy->uid)))
            return copy->uid;
    }
    return 0;
}

/* UIDs mean other messages once UIDVALIDITY has changed, so the request then starts again. */
static gboolean select_for_change(WfImapSession *session, const WfImapListing *listing,
                                  GError **error)
{
    return wf_imap_select(session, listing->folder, TRUE, error) &&
           (session->state.uidvalidity == listing->uidvalidity ||
            wf_fail(error, WF_ERROR_BUSY, "the server has just renumbered the folder"));
}

/* Dovecot copies or moves nothing at all if another client has just removed one of the messages. */
static gboolean transfer(const Move *move, const char *verb, const char *set, GError **error)
{
    g_autofree char *start = g_strjoin(" ", "UID", verb, set, NULL);
    return wf_imap_folder_command(move->session, start, move->to->folder, "", error) &&
           (g_strcmp0(wf_imap_results(move->session)->rsp_atom, "EXPUNGEISSUED") != 0 ||
            wf_fail(error, WF_ERROR_BUSY, "another mail program keeps changing the folder"));
}

static gboolean delete_uids(WfImapSession *session, const WfImapListing *listing,
                            const GArray *uids, GError **error)
{
    g_autofree char *set = wf_imap_uid_set(uids);
    return uids->len == 0 ||
           (select_for_change(session, listing, error) &&
            wf_imap_command(session, error, "UID STORE %s +FLAGS.SILENT (\\Deleted)", set) &&
            (!wf_imap_can(session, "UIDPLUS") ||
             wf_imap_command(session, error, "UID EXPUNGE %s", set)));
}

/* Deletes each original whose copy is seen to have arrived. If another client has moved or deleted
 * an original since we copied it, that client wins and we take our copy back. That needs `ours`,
 * the copies' UIDs by those of the originals, since the other client may have chosen the same
 * folder. */
static gboolean delete_copied(Move *move, GHashTable *ours, GError **error)
{
    if (!look(move, error))
        return FALSE;
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) originals = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autoptr(GArray) copies = g_array_new(FALSE, FALSE, sizeof(guint32));
    gboolean same_uids = move->from->uidvalidity == move->uidvalidity &&
                         move->to->uidvalidity == move->to_uidvalidity;
    for (guint i = 0; i < move->wanted->len; i++) {
        const WfImapEntry *original = original_of(move, i);
        void *uid = GUINT_TO_POINTER(g_array_index(move->wanted, WfImapEntry, i).uid);
        guint32 copy = ours && same_uids ? GPOINTER_TO_UINT(g_hash_table_lookup(ours, uid)) : 0;
        if (copy && !is_live(original))
            g_array_append_val(copies, copy);
        else if (original && take_copy(move, i, TRUE, taken))
            g_array_append_val(originals, original->uid);
    }
    return delete_uids(move->session, move->from, originals, error) &&
           delete_uids(move->session, move->to, copies, error);
}

static GArray *spell_out(const struct mailimap_set *set)
{
    GArray *uids = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (clistiter *cell = wf_clist_first(set->set_list); cell; cell = cell->next) {
        const struct mailimap_set_item *item = cell->data;
        for (guint32 uid = MIN(item->set_first, item->set_last);
             uid <= MAX(item->set_first, item->set_last) && uids->len <= WF_IMAP_BATCH_MOST; uid++)
            g_array_append_val(uids, uid);
    }
    return uids;
}

/* What the last response's COPYUID says. */
static GHashTable *our_copies(const WfImapSession *session)
{
    GHashTable *ours = g_hash_table_new(NULL, NULL);
    const struct mailimap_uidplus_resp_code_copy *code = wf_imap_extension_data(
        session, MAILIMAP_EXTENSION_UIDPLUS, MAILIMAP_UIDPLUS_RESP_CODE_COPY);
    if (!code || !wf_imap_can(session, "UIDPLUS"))
        return ours;
    g_autoptr(GArray) originals = spell_out(code->uid_source_set);
    g_autoptr(GArray) copies = spell_out(code->uid_dest_set);
    for (guint i = 0; originals->len == copies->len && i < copies->len; i++)
        g_hash_table_insert(ours, GUINT_TO_POINTER(g_array_index(originals, guint32, i)),
                            GUINT_TO_POINTER(g_array_index(copies, guint32, i)));
    return ours;
}

static char *journal_path(const WfImapSession *session)
{
    g_autofree char *name =
        g_compute_checksum_for_string(G_CHECKSUM_SHA256, session->account->url->text, -1);
    return g_build_filename(g_get_user_state_dir(), "whyfolder", "imap-moves", name, NULL);
}

/* Returns a descriptor whose closing unlocks the journal, or -1. */
static int lock_journal(const char *path, GError **error)
{
    g_autofree char *directory = g_path_get_dirname(path);
    g_autofree char *lock = g_strconcat(path, ".lock", NULL);
    int fd = g_mkdir_with_parents(directory, 0700) == 0
                 ? open(lock, O_RDWR | O_CREAT | O_CLOEXEC, 0600)
                 : -1;
    if (fd >= 0 && flock(fd, LOCK_EX) == 0)
        return fd;
    wf_fail(error, WF_ERROR_IO, "this server has no MOVE, so moving needs a journal in %s: %s",
            directory, g_strerror(errno));
    if (fd >= 0)
        close(fd);
    return -1;
}

/* Call it with the journal locked. */
static gboolean replay_journal(WfImapConnection *connection, const char *path, GError **error)
{
    char *contents;
    gsize size;
    if (!g_file_get_contents(path, &contents, &size, NULL))
        return TRUE;
    g_autoptr(GVariant) journal = g_variant_ref_sink(g_variant_new_from_data(
        G_VARIANT_TYPE(JOURNAL_TYPE), contents, size, FALSE, g_free, contents));
    g_autoptr(GVariant) request = NULL;
    g_auto(Move) move = {0};
    g_variant_get(journal, "(@*uu)", &request, &move.to_uidvalidity, &move.to_end);
    read_request(&move, connection, request);
    /* A refusal, as for a folder that is gone, must not stand in the way of all later work. */
    g_autoptr(GError) problem = NULL;
    if (!delete_copied(&move, NULL, &problem) && problem->code != WF_ERROR_IO) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return FALSE;
    }
    g_unlink(path);
    return TRUE;
}

gboolean wf_imap_finish_moves(WfImapConnection *connection, GError **error)
{
    g_autofree char *path = journal_path(&connection->session);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return TRUE;
    int lock = lock_journal(path, error);
    if (lock < 0)
        return FALSE;
    gboolean finished = replay_journal(connection, path, error);
    close(lock);
    return finished;
}

static gboolean copy_and_delete(Move *move, GVariant *request, const char *set, const char *path,
                                GError **error)
{
    g_autoptr(GVariant) journal =
        g_variant_ref_sink(g_variant_new("(@*uu)", request, move->to_uidvalidity, move->to_end));
    g_autoptr(GError) cause = NULL;
    if (!g_file_set_contents_full(
            path, g_variant_get_data(journal), (gssize)g_variant_get_size(journal),
            G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, 0600, &cause))
        return wf_fail(error, WF_ERROR_IO, "%s", cause->message);
    if (!transfer(move, "COPY", set, error)) {
        /* A COPY that is refused copies nothing, so a copy that appears later is the user's. */
        if (move->session->imap &&
            !wf_imap_extension_data(move->session, MAILIMAP_EXTENSION_UIDPLUS,
                                    MAILIMAP_UIDPLUS_RESP_CODE_COPY))
            g_unlink(path);
        return FALSE;
    }
    g_autoptr(GHashTable) ours = our_copies(move->session);
    if (!delete_copied(move, ours, error))
        return FALSE;
    g_unlink(path);
    return TRUE;
}

/* Moves those of the messages that are still where they were. `journal` is NULL if MOVE is used. */
static gboolean send_move(Move *move, GVariant *request, const char *journal, GError **error)
{
    if (!look(move, error))
        return FALSE;
    move->to_uidvalidity = move->to->uidvalidity;
    move->to_end = wf_imap_listing_end(move->to);
    g_autoptr(GArray) uids = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint i = 0; i < move->wanted->len; i++)
        if (is_live(original_of(move, i)))
            g_array_append_val(uids, original_of(move, i)->uid);
    if (uids->len == 0)
        return TRUE;
    g_autofree char *set = wf_imap_uid_set(uids);
    return select_for_change(move->session, move->from, error) &&
           (journal ? copy_and_delete(move, request, set, journal, error)
                    : transfer(move, "MOVE", set, error));
}

static gboolean move_with_journal(WfImapConnection *connection, Move *move, GVariant *request,
                                  GError **error)
{
    g_autofree char *path = journal_path(move->session);
    int lock = lock_journal(path, error);
    if (lock < 0)
        return FALSE;
    gboolean moved =
        replay_journal(connection, path, error) && send_move(move, request, path, error);
    close(lock);
    return moved;
}

/* What became of each message is taken from the folders afterwards. The server's answer would not
 * tell, since it passes over UIDs that have gone, and may fail halfway. */
GVariant *wf_imap_answer_move(WfImapConnection *connection, GVariant *request, GError **error)
{
    g_auto(Move) move = {0};
    read_request(&move, connection, request);
    g_autoptr(GError) problem = NULL;
    if (wf_imap_can(move.session, "MOVE"))
        send_move(&move, request, NULL, &problem);
    else
        move_with_journal(connection, &move, request, &problem);
    if (problem && problem->code != WF_ERROR_IO) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return NULL;
    }
    if (!look(&move, error))
        return NULL;

    g_auto(GVariantBuilder) results = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE(WF_IMAP_MOVE_REPLY));
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < move.wanted->len; i++) {
        /* In Gmail a message never leaves All Mail, and gets no new UID under a label it has. */
        gboolean stays = is_live(original_of(&move, i));
        guint32 uid = stays && problem ? 0 : take_copy(&move, i, stays, taken);
        const char *cause = problem ? problem->message : "the server left it where it was";
        g_variant_builder_add(&results, "(ums)", uid, stays && !uid ? cause : NULL);
    }
    return g_variant_builder_end(&results);
}

static GBytes *with_crlf(GVariant *message)
{
    const char *text = g_variant_get_data(message);
    GString *lines = g_string_new(NULL);
    for (gsize i = 0; i < g_variant_get_size(message); i++) {
        if (text[i] == '\n' && (i == 0 || text[i - 1] != '\r'))
            g_string_append_c(lines, '\r');
        g_string_append_c(lines, text[i]);
    }
    return g_string_free_to_bytes(lines);
}

/* Sets `found` if the folder has this very message at or after that UID. */
static gboolean find_appended(WfImapListing *listing, WfImapSession *session, guint32 lowest,
                              GBytes *message, gboolean *found, GError **error)
{
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(WfImapEntry));
    for (guint i = 0; i < listing->entries->len && candidates->len < WF_IMAP_BATCH_MOST; i++) {
        const WfImapEntry *entry = &g_array_index(listing->entries, WfImapEntry, i);
        if (entry->uid >= lowest)
            g_array_append_val(candidates, *entry);
    }
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_ptr_array_set_size(texts, (gint)candidates->len);
    if (!wf_imap_listing_read(listing, session, listing->uidvalidity, candidates, texts, error))
        return FALSE;
    for (guint i = 0; i < texts->len; i++)
        *found |= texts->pdata[i] && g_bytes_equal(texts->pdata[i], message);
    return TRUE;
}

GVariant *wf_imap_answer_append(WfImapConnection *connection, GVariant *request, GError **error)
{
    WfImapSession *session = &connection->session;
    const char *folder;
    g_autoptr(GVariant) given = NULL;
    g_variant_get(request, "(^&ay@ay)", &folder, &given);
    g_autoptr(GBytes) message = with_crlf(given);
    WfImapListing *listing = wf_imap_listing_of(connection, folder);
    gboolean found = FALSE;
    if (!wf_imap_listing_update(listing, session, error) ||
        (connection->appended_from &&
         !find_appended(listing, session, connection->appended_from, message, &found, error)))
        return NULL;
    if (found)
        return g_variant_new("()");
    if (!connection->appended_from)
        connection->appended_from = wf_imap_listing_end(listing);

    g_autofree char *quoted = wf_imap_quote(folder);
    g_autofree char *line = g_strdup_printf("APPEND %s {%zu}", quoted, g_bytes_get_size(message));
    wf_imap_begin(session, line);
    gboolean asked = wf_imap_await_turn(session, NULL);
    if (asked)
        wf_imap_send(session, g_bytes_get_data(message, NULL), g_bytes_get_size(message));
    return wf_imap_finish(session, !asked, error) ? g_variant_new("()") : NULL;
}
