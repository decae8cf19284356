/* What an import takes from the special folders: archives, sent mail and the trash. */
#include "learner/ops/import/scan.h"

#include "learner/core/change.h"
#include "learner/core/size-limit.h"
#include "learner/message.h"
#include "learner/store/habits.h"

/* Only so many of the newest sent messages are read. */
#define SENT_MOST 2000

/* A message to more people than this is an announcement, and shows no correspondence. */
#define RECIPIENTS_MOST 20

gboolean wf_scan_is_plain_archive(const WfScanFolder *folder)
{
    g_auto(GStrv) levels = g_strsplit(folder->report->name, "/", -1);
    guint count = g_strv_length(levels);
    g_autofree char *parent = g_path_get_dirname(folder->report->name);
    return folder->role == WF_ROLE_ARCHIVE &&
           (count < 2 || wf_folder_role(parent) != WF_ROLE_ARCHIVE ||
            wf_folder_level_is_date(levels[count - 1]));
}

static int newest_first(const void *a, const void *b)
{
    gint64 first = (*(WfCopy *const *)a)->message->modified;
    gint64 second = (*(WfCopy *const *)b)->message->modified;
    return (first < second) - (first > second);
}

/* Marks all but the newest `most` of the copies that lie in folders of that role. */
static void want_newest(GArray *copies, WfFolderRole role, guint most)
{
    g_autoptr(GPtrArray) by_age = g_ptr_array_new();
    for (guint i = copies->len; i-- > 0;)
        if (g_array_index(copies, WfCopy, i).folder->role == role)
            g_ptr_array_add(by_age, &g_array_index(copies, WfCopy, i));
    g_ptr_array_sort(by_age, newest_first);
    for (guint i = most; i < by_age->len; i++)
        ((WfCopy *)g_ptr_array_index(by_age, i))->unwanted = TRUE;
}

void wf_scan_bound_archives(WfScan *scan, const WfSettings *settings)
{
    want_newest(scan->copies, WF_ROLE_ARCHIVE, wf_size_limit_of_archives(settings));
}

/* Adds a WfCopy for each message in the folders of that role. They point into `lists`. A folder
 * that cannot be listed is passed over, since nothing but a hint is lost with it. */
static void list_role(const WfScan *scan, WfFolderRole role, GArray *copies, GPtrArray *lists)
{
    for (guint i = 0; i < scan->folders->len; i++) {
        WfScanFolder *folder = g_ptr_array_index(scan->folders, i);
        GArray *messages =
            folder->role == role ? wf_source_list(folder->source, folder->found, NULL) : NULL;
        for (guint k = 0; messages && k < messages->len; k++) {
            WfCopy copy = {.folder = folder,
                           .message = &g_array_index(messages, WfSourceMessage, k)};
            g_array_append_val(copies, copy);
        }
        if (messages)
            g_ptr_array_add(lists, messages);
    }
}

static void add_own_sender(WfScan *scan, guint64 sender)
{
    g_hash_table_add(scan->own_senders, g_memdup2(&sender, sizeof sender));
}

/* All that is kept of one sent message. */
typedef struct {
    const WfCopy *copy;
    gboolean fetched;
    guint64 sender;
    GStrv recipients;
} Sent;

static void clear_sent(void *sent)
{
    g_strfreev(((Sent *)sent)->recipients);
}

static void read_addresses(guint item, G_GNUC_UNUSED guint worker, void *data)
{
    Sent *sent = (Sent *)data + item;
    g_autoptr(GBytes) bytes = wf_source_read(sent->copy->folder->source, sent->copy->message, NULL);
    g_autoptr(WfDigest) digest = bytes ? wf_digest_read(bytes, WF_READ_TEXT, NULL) : NULL;
    sent->fetched = bytes != NULL;
    if (!digest)
        return;
    sent->sender = wf_filing_key_of_sender(digest->from);
    if (g_strv_length(digest->recipients) <= RECIPIENTS_MOST)
        sent->recipients = g_strdupv(digest->recipients);
}

/* A new array of Sent, for those of the wanted copies that no import has read. */
static GArray *find_new_sent(WfScan *scan, WfMailbox *mailbox, const GArray *copies, GError **error)
{
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(mailbox, WF_TXN_READ, error);
    if (!snapshot)
        return NULL;
    GArray *news = g_array_new(FALSE, FALSE, sizeof(Sent));
    g_array_set_clear_func(news, clear_sent);
    for (guint i = 0; i < copies->len; i++) {
        Sent sent = {.copy = &g_array_index(copies, WfCopy, i)};
        WfCopyKey key = wf_copy_key(sent.copy);
        WfSlice value;
        if (sent.copy->unwanted)
            continue;
        if (!wf_txn_get(snapshot->txn, WF_TABLE_SENT_COPIES, WF_SLICE(key), &value)) {
            wf_source_expect(sent.copy->folder->source, sent.copy->message);
            g_array_append_val(news, sent);
        } else if (wf_txn_unpack(snapshot->txn, value, &sent.sender, sizeof sent.sender)) {
            add_own_sender(scan, sent.sender);
        }
    }
    return news;
}

static void store_sent(WfScan *scan, WfTxn *txn, const Sent *sent)
{
    WfCopyKey key = wf_copy_key(sent->copy);
    wf_txn_put(txn, WF_TABLE_SENT_COPIES, WF_SLICE(key), WF_SLICE(sent->sender));
    add_own_sender(scan, sent->sender);
    for (char **address = sent->recipients; address && *address; address++)
        wf_correspondent_add(txn, wf_filing_key_of_sender(*address), *address);
}

gboolean wf_scan_read_sent(WfScan *scan, WfMailbox *mailbox, GError **error)
{
    g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GArray) copies = g_array_new(FALSE, FALSE, sizeof(WfCopy));
    list_role(scan, WF_ROLE_SENT, copies, lists);
    if (copies->len == 0)
        return TRUE;
    want_newest(copies, WF_ROLE_SENT, SENT_MOST);
    g_autoptr(GArray) news = find_new_sent(scan, mailbox, copies, error);
    if (!news || news->len == 0)
        return news != NULL;
    wf_parallel_for(news->len, read_addresses, news->data);

    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(mailbox, WF_TXN_WRITE, error);
    if (!snapshot)
        return FALSE;
    for (guint i = 0; i < news->len; i++)
        if (g_array_index(news, Sent, i).fetched)
            store_sent(scan, snapshot->txn, &g_array_index(news, Sent, i));
    wf_scan_prune_copies(scan, snapshot->txn, WF_TABLE_SENT_COPIES, copies);
    return wf_change_commit_unrecorded(snapshot, error);
}

static void note_if_read(WfScan *scan, WfTxn *txn, const WfCopy *copy)
{
    WfCopyKey key = wf_copy_key(copy);
    WfSlice id;
    if (copy->message->seen && wf_txn_get(txn, WF_TABLE_COPIES, WF_SLICE(key), &id) &&
        id.size == sizeof(WfId))
        g_hash_table_add(scan->read_and_deleted, g_memdup2(id.data, id.size));
}

void wf_scan_look_into_trash(WfScan *scan, WfTxn *txn)
{
    g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GArray) copies = g_array_new(FALSE, FALSE, sizeof(WfCopy));
    list_role(scan, WF_ROLE_TRASH, copies, lists);
    for (guint i = 0; i < copies->len; i++)
        note_if_read(scan, txn, &g_array_index(copies, WfCopy, i));

    /* Other mail programs delete a message by marking it where it lies. */
    for (guint i = 0; i < scan->folders->len; i++) {
        WfScanFolder *folder = g_ptr_array_index(scan->folders, i);
        for (guint k = 0; folder->messages && k < folder->messages->len; k++) {
            WfCopy copy = {.folder = folder,
                           .message = &g_array_index(folder->messages, WfSourceMessage, k)};
            if (copy.message->deleted)
                note_if_read(scan, txn, &copy);
        }
    }
}
