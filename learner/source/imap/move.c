/* Moving messages, so that a connection that is cut at any point loses and doubles none.
 *
 * With MOVE the server does it in one step. Without, we copy, and copied.c deletes the originals. A
 * journal is written before the copying, from which any later connection can finish the move. */
#include "learner/source/imap/move.h"

#include "learner/error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>

/* The request for the move, and the other folder's UIDVALIDITY and end before the copying. */
#define JOURNAL_TYPE "(" WF_IMAP_MOVE_REQUEST "uu)"

static void clear_move(WfImapMove *move)
{
    g_clear_pointer(&move->wanted, g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WfImapMove, clear_move)

static void read_request(WfImapMove *move, WfImapConnection *connection, GVariant *request)
{
    const char *from;
    const char *to;
    g_autoptr(GVariant) entries = NULL;
    g_variant_get(request, "(^&ayu@ay^&ay)", &from, &move->uidvalidity, &entries, &to);
    move->connection = connection;
    move->session = &connection->session;
    move->from = wf_imap_listing_of(connection, from);
    move->to = wf_imap_listing_of(connection, to);
    move->wanted = wf_imap_entries_unpack(entries);
}

gboolean wf_imap_move_look(WfImapMove *move, GError **error)
{
    return wf_imap_listing_update(move->to, move->session, error) &&
           wf_imap_listing_update(move->from, move->session, error);
}

const WfImapEntry *wf_imap_move_original(const WfImapMove *move, guint index)
{
    return wf_imap_listing_find(move->from, move->uidvalidity,
                                &g_array_index(move->wanted, WfImapEntry, index));
}

guint32 wf_imap_move_take_copy(const WfImapMove *move, guint index, gboolean arrived,
                               GHashTable *taken)
{
    guint32 lowest = arrived && move->to->uidvalidity == move->to_uidvalidity ? move->to_end : 0;
    return wf_imap_listing_take_alike(move->to, lowest,
                                      &g_array_index(move->wanted, WfImapEntry, index), taken);
}

/* Dovecot copies or moves nothing at all if another client has just removed one of the messages. */
static gboolean transfer(const WfImapMove *move, const char *verb, const char *set, GError **error)
{
    g_autofree char *start = g_strjoin(" ", "UID", verb, set, NULL);
    return wf_imap_folder_command(move->session, start, move->to->folder, "", error) &&
           (g_strcmp0(wf_imap_results(move->session)->rsp_atom, "EXPUNGEISSUED") != 0 ||
            wf_fail(error, WF_ERROR_BUSY, "another mail program keeps changing the folder"));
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
    g_auto(WfImapMove) move = {0};
    g_variant_get(journal, "(@*uu)", &request, &move.to_uidvalidity, &move.to_end);
    read_request(&move, connection, request);
    /* A refusal, as for a folder that is gone, must not stand in the way of all later work. */
    g_autoptr(GError) problem = NULL;
    if (!wf_imap_move_finish_copied(&move, FALSE, &problem) && problem->code != WF_ERROR_IO) {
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

static gboolean copy_and_delete(WfImapMove *move, GVariant *request, const char *set,
                                const char *path, GError **error)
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
    if (!wf_imap_move_finish_copied(move, TRUE, error))
        return FALSE;
    g_unlink(path);
    return TRUE;
}

/* Moves those of the messages that are still where they were. `journal` is NULL if MOVE is used. */
static gboolean send_move(WfImapMove *move, GVariant *request, const char *journal, GError **error)
{
    if (!wf_imap_move_look(move, error))
        return FALSE;
    move->to_uidvalidity = move->to->uidvalidity;
    move->to_end = wf_imap_listing_end(move->to);
    g_autoptr(GArray) uids = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint i = 0; i < move->wanted->len; i++)
        if (wf_imap_entry_is_live(wf_imap_move_original(move, i)))
            g_array_append_val(uids, wf_imap_move_original(move, i)->uid);
    if (uids->len == 0)
        return TRUE;
    g_autofree char *set = wf_imap_uid_set(uids);
    return wf_imap_select_for_change(move->session, move->from, error) &&
           (journal ? copy_and_delete(move, request, set, journal, error)
                    : transfer(move, "MOVE", set, error));
}

static gboolean move_with_journal(WfImapConnection *connection, WfImapMove *move, GVariant *request,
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
    g_auto(WfImapMove) move = {0};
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
    if (!wf_imap_move_look(&move, error))
        return NULL;

    g_auto(GVariantBuilder) results = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE(WF_IMAP_MOVE_REPLY));
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < move.wanted->len; i++) {
        /* In Gmail a message never leaves All Mail, and gets no new UID under a label it has. */
        gboolean stays = wf_imap_entry_is_live(wf_imap_move_original(&move, i));
        guint32 uid = stays && problem ? 0 : wf_imap_move_take_copy(&move, i, stays, taken);
        const char *cause = problem ? problem->message : "the server left it where it was";
        g_variant_builder_add(&results, "(ums)", uid, stays && !uid ? cause : NULL);
    }
    return g_variant_builder_end(&results);
}
