/* A folder's path is its name on the server, decoded. Its `kind_data` is that name as the server
 * spells it. */
#include "learner/source/imap-source.h"

#include "learner/error.h"
#include "learner/imap.h"
#include "learner/namespaces.h"
#include "learner/source/imap-link.h"
#include "learner/source/imap-protocol.h"
#include "learner/source/imap-url.h"
#include "learner/source/kind.h"
#include "learner/source/layout.h"

#include <string.h>

#define BATCH_BYTES ((gsize)8 << 20)

typedef struct {
    char *url;
    WfNamespaces *namespaces;
    gboolean keeps_subscriptions;
    GPtrArray *labels; /* the server's names of the folders whose mail is not archived mail */

    GMutex lock;
    /* Once the helper has given up on the server, every call fails at once until the folders are
     * found again. Otherwise each of thousands of messages would wait for the same retries. */
    GError *outage;
    GQueue expected;     /* Address, not yet asked for */
    GHashTable *awaited; /* the same, by Address */
    GHashTable *fetched; /* Address -> GBytes, until it is read */
} Imap;

typedef struct {
    const char *folder; /* interned, so that it outlasts the folder */
    guint32 uidvalidity;
    WfImapEntry entry;
} Address;

static WfProgressFunc show_progress;

void wf_imap_show_progress(WfProgressFunc progress)
{
    show_progress = progress;
}

/* A new string. A name that is no valid modified UTF-7 is taken as it stands. */
static char *decoded(const char *name)
{
    return *name ? wf_layout_name(name, "") : g_strdup("");
}

static guint hash_address(const void *address)
{
    return ((const Address *)address)->entry.uid;
}

static gboolean same_folder(const Address *a, const Address *b)
{
    return a->folder == b->folder && a->uidvalidity == b->uidvalidity;
}

static gboolean same_address(const void *a, const void *b)
{
    return same_folder(a, b) && hash_address(a) == hash_address(b);
}

static void forget_reading(Imap *imap)
{
    g_hash_table_remove_all(imap->awaited);
    g_hash_table_remove_all(imap->fetched);
    g_queue_clear_full(&imap->expected, g_free);
}

static void free_imap(void *data)
{
    Imap *imap = data;
    forget_reading(imap);
    g_hash_table_unref(imap->awaited);
    g_hash_table_unref(imap->fetched);
    g_ptr_array_unref(imap->labels);
    g_clear_error(&imap->outage);
    g_mutex_clear(&imap->lock);
    wf_namespaces_free(imap->namespaces);
    g_free(imap->url);
    g_free(imap);
}

static gboolean check(void *data, GError **error)
{
    const Imap *imap = data;
    if (imap->outage)
        g_propagate_error(error, g_error_copy(imap->outage));
    return !imap->outage;
}

static GVariant *ask(Imap *imap, const char *name, GVariant *request, const char *reply_type,
                     GError **error)
{
    g_autoptr(GVariant) owned = request ? g_variant_ref_sink(request) : NULL;
    if (!check(imap, error))
        return NULL;
    GError *problem = NULL;
    GVariant *reply = wf_imap_ask(imap->url, name, owned, reply_type, &problem);
    /* WF_ERROR_IO is the server's refusal of this one request. */
    if (problem && !g_error_matches(problem, WF_ERROR, WF_ERROR_IO))
        imap->outage = g_error_copy(problem);
    if (problem)
        g_propagate_error(error, problem);
    return reply;
}

static gboolean tell(Imap *imap, const char *name, GVariant *request, GError **error)
{
    g_autoptr(GVariant) reply = ask(imap, name, request, "()", error);
    return reply != NULL;
}

static GArray *list_entries(Imap *imap, const char *folder, guint32 *uidvalidity, GError **error)
{
    for (gboolean going_on = FALSE;; going_on = TRUE) {
        g_autoptr(GVariant) reply =
            ask(imap, WF_IMAP_LIST, g_variant_new("(^ayb)", folder, going_on), WF_IMAP_LIST_REPLY,
                error);
        if (!reply)
            return NULL;
        guint32 done;
        guint32 total;
        g_autoptr(GVariant) entries = NULL;
        g_variant_get(reply, "(uuu@ay)", uidvalidity, &done, &total, &entries);
        if (show_progress && (going_on || done < total)) {
            g_autofree char *name = decoded(folder);
            g_autofree char *stage = g_strconcat("Listing ", name, NULL);
            show_progress(stage, done, total);
        }
        if (done == total)
            return wf_imap_entries_unpack(entries);
    }
}

static char *key_text(const WfImapEntry *entry)
{
    g_autofree char *fingerprint = g_base64_encode(entry->fingerprint, sizeof entry->fingerprint);
    return g_strdup_printf("%s %" G_GINT64_FORMAT, fingerprint, entry->date);
}

/* Gmail shows each label as a folder, and every message once more in All Mail. What is archived is
 * the mail that no other folder shows, and only that need be read from there. */
static gboolean find_labelled(Imap *imap, GHashTable *keys, GError **error)
{
    for (guint i = 0; i < imap->labels->len; i++) {
        guint32 uidvalidity;
        g_autoptr(GArray) entries = list_entries(imap, imap->labels->pdata[i], &uidvalidity, NULL);
        for (guint k = 0; entries && k < entries->len; k++)
            g_hash_table_add(keys, key_text(&g_array_index(entries, WfImapEntry, k)));
    }
    return check(imap, error);
}

static char *path_of(const WfSourceFolder *folder, guint32 uid)
{
    return g_strdup_printf("%s, UID %u", folder->path, uid);
}

static gboolean list(void *data, const WfSourceFolder *folder, GArray *messages, GError **error)
{
    Address address = {.folder = folder->kind_data};
    g_autoptr(GArray) entries = list_entries(data, address.folder, &address.uidvalidity, error);
    g_autoptr(GHashTable) labelled = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (!entries || (folder->role == WF_ROLE_ALL && !find_labelled(data, labelled, error)))
        return FALSE;
    for (guint i = 0; i < entries->len; i++) {
        address.entry = g_array_index(entries, WfImapEntry, i);
        g_autofree char *key = key_text(&address.entry);
        if (g_hash_table_contains(labelled, key))
            continue;
        WfSourceMessage message = {
            .path = path_of(folder, address.entry.uid),
            .modified = address.entry.date,
            .seen = (address.entry.flags & WF_IMAP_SEEN) != 0,
            .flagged = (address.entry.flags & WF_IMAP_FLAGGED) != 0,
            .deleted = (address.entry.flags & (WF_IMAP_DELETED | WF_IMAP_DRAFT)) != 0,
            .address = g_memdup2(&address, sizeof address),
        };
        wf_source_set_key(&message, key);
        g_array_append_val(messages, message);
    }
    return TRUE;
}

static void expect(void *data, const WfSourceMessage *message)
{
    Imap *imap = data;
    if (g_hash_table_contains(imap->awaited, message->address))
        return;
    g_queue_push_tail(&imap->expected, g_memdup2(message->address, sizeof(Address)));
    g_hash_table_add(imap->awaited, g_queue_peek_tail(&imap->expected));
}

/* All the entries lie in the folder that `where` names. */
static gboolean fetch(Imap *imap, Address where, const GArray *entries, GError **error)
{
    g_autoptr(GVariant) texts = ask(
        imap, WF_IMAP_READ,
        g_variant_new("(^ayu@ay)", where.folder, where.uidvalidity, wf_imap_entries_pack(entries)),
        WF_IMAP_READ_REPLY, error);
    for (gsize i = 0; texts && i < MIN(entries->len, g_variant_n_children(texts)); i++) {
        g_autoptr(GVariant) text = NULL;
        g_variant_get_child(texts, i, "m@ay", &text);
        where.entry = g_array_index(entries, WfImapEntry, i);
        if (text)
            g_hash_table_insert(imap->fetched, g_memdup2(&where, sizeof where),
                                g_variant_get_data_as_bytes(text));
    }
    return texts != NULL;
}

static void fetch_batch(Imap *imap)
{
    const Address first = *(Address *)g_queue_peek_head(&imap->expected);
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(WfImapEntry));
    for (gsize size = 0; size < BATCH_BYTES && entries->len < WF_IMAP_BATCH_MOST;) {
        const Address *next = g_queue_peek_head(&imap->expected);
        if (!next || !same_folder(next, &first))
            break;
        g_array_append_val(entries, next->entry);
        size += next->entry.size;
        g_hash_table_remove(imap->awaited, next);
        g_free(g_queue_pop_head(&imap->expected));
    }
    /* One bad message fails the whole batch. The error is dropped here, since read_text() then
     * fetches each message alone and so reports only the bad one. */
    fetch(imap, first, entries, NULL);
}

static GBytes *read_text(void *data, const WfSourceMessage *message, GError **error)
{
    Imap *imap = data;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&imap->lock);
    const Address *address = message->address;
    while (g_hash_table_contains(imap->awaited, address))
        fetch_batch(imap);
    if (!g_hash_table_contains(imap->fetched, address)) {
        g_autoptr(GArray) alone = g_array_new(FALSE, FALSE, sizeof(WfImapEntry));
        if (!fetch(imap, *address, g_array_append_val(alone, address->entry), error))
            return NULL;
    }
    GBytes *text = g_hash_table_lookup(imap->fetched, address);
    if (!text) {
        wf_fail(error, WF_ERROR_NO_INPUT, "%s is gone", message->path);
        return NULL;
    }
    g_bytes_ref(text);
    g_hash_table_remove(imap->fetched, address);
    return text;
}

static void move_batch(Imap *imap, const WfSourceFolder *to, WfSourceMove *const *moves,
                       guint count)
{
    const Address *from = moves[0]->message->address;
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(WfImapEntry));
    for (guint i = 0; i < count; i++)
        g_array_append_val(entries, ((const Address *)moves[i]->message->address)->entry);
    g_autoptr(GError) error = NULL;
    g_autoptr(GVariant) results = ask(imap, WF_IMAP_MOVE,
                                      g_variant_new("(^ayu@ay^ay)", from->folder, from->uidvalidity,
                                                    wf_imap_entries_pack(entries), to->kind_data),
                                      WF_IMAP_MOVE_REPLY, &error);
    for (guint i = 0; i < count; i++) {
        guint32 uid = 0;
        const char *cause = NULL;
        if (results && i < g_variant_n_children(results))
            g_variant_get_child(results, i, "(um&s)", &uid, &cause);
        if (error)
            moves[i]->error = g_error_copy(error);
        else if (uid)
            moves[i]->new_path = path_of(to, uid);
        else if (cause)
            wf_fail(&moves[i]->error, WF_ERROR_IO, "%s", cause);
        else
            wf_fail(&moves[i]->error, WF_ERROR_NO_INPUT, "it is no longer there");
    }
}

static void move(void *data, G_GNUC_UNUSED const WfSourceFolder *from, const WfSourceFolder *to,
                 const GPtrArray *moves)
{
    for (guint done = 0; done < moves->len; done += WF_IMAP_BATCH_MOST)
        move_batch(data, to, (WfSourceMove *const *)moves->pdata + done,
                   MIN(WF_IMAP_BATCH_MOST, moves->len - done));
}

static gboolean starts_with_any(const char *path, const GPtrArray *prefixes)
{
    for (guint i = 0; i < prefixes->len; i++)
        if (*(char *)prefixes->pdata[i] && g_str_has_prefix(path, prefixes->pdata[i]))
            return TRUE;
    return FALSE;
}

static WfSourceFolder *folder_new(Imap *imap, const char *encoded)
{
    g_autofree char *path = decoded(encoded);
    g_autofree char *name = wf_namespaces_folder(imap->namespaces, path);
    WfSourceFolder *folder = wf_source_folder_new(name ? name : path, path);
    folder->kind_data = (void *)g_intern_string(encoded);
    folder->role = wf_namespaces_role(imap->namespaces, path);
    folder->foreign = !name && starts_with_any(path, imap->namespaces->others);
    if (!name && !folder->foreign)
        folder->unread = g_strdup("its name holds a \"/\" or is otherwise of no use; rename it");

    WfFolderRole role = folder->role ? folder->role : wf_folder_role(folder->name);
    if (name && role != WF_ROLE_ALL && role != WF_ROLE_VIRTUAL && role != WF_ROLE_JUNK)
        g_ptr_array_add(imap->labels, folder->kind_data);
    return folder;
}

static WfSourceFolder *create(void *data, G_GNUC_UNUSED const WfSource *source, const char *name,
                              GError **error)
{
    Imap *imap = data;
    g_autofree char *path = wf_namespaces_imap_name(imap->namespaces, name, error);
    g_autofree char *encoded = path ? wf_layout_utf7(path) : NULL;
    if (path && !encoded)
        wf_fail(error, WF_ERROR_CONFIG, "this system's iconv cannot write IMAP's UTF-7");
    if (!encoded)
        return NULL;
    /* A first subscription would make every other folder an unsubscribed one. */
    GVariant *request = g_variant_new("(^ayb)", encoded, imap->keeps_subscriptions);
    g_autoptr(GError) problem = NULL;
    tell(imap, WF_IMAP_CREATE, request, &problem);
    if (!problem)
        return folder_new(imap, encoded);
    /* Each server has its own rules for names, and tells them only by refusing one. */
    if (g_error_matches(problem, WF_ERROR, WF_ERROR_IO))
        wf_fail(error, WF_ERROR_USAGE, "cannot create %s: %s", name, problem->message);
    else
        g_propagate_error(error, g_steal_pointer(&problem));
    return NULL;
}

static gboolean remove_empty(void *data, const WfSourceFolder *folder)
{
    Imap *imap = data;
    return tell(imap, WF_IMAP_REMOVE,
                g_variant_new("(^ayy)", folder->kind_data, imap->namespaces->separator), NULL);
}

static gboolean append(void *data, const WfSourceFolder *folder, GBytes *message, GError **error)
{
    GVariant *text = g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, message, TRUE);
    return tell(data, WF_IMAP_APPEND, g_variant_new("(^ay@ay)", folder->kind_data, text), error);
}

/* New folders go into the first personal namespace, as RFC 2342 suggests. */
static WfNamespaces *read_namespaces(GVariant *list)
{
    WfNamespaces *namespaces = g_new(WfNamespaces, 1);
    *namespaces = (WfNamespaces){
        .separator = '/',
        .own = g_ptr_array_new_with_free_func(g_free),
        .others = g_ptr_array_new_with_free_func(g_free),
        .special_uses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    GVariantIter iter;
    const char *prefix;
    guint8 separator;
    gboolean own;
    g_variant_iter_init(&iter, list);
    while (g_variant_iter_next(&iter, "(^&ayyb)", &prefix, &separator, &own)) {
        if (own && namespaces->own->len == 0 && separator)
            namespaces->separator = (char)separator;
        g_ptr_array_add(own ? namespaces->own : namespaces->others, decoded(prefix));
    }
    namespaces->prefix = g_strdup(namespaces->own->len ? namespaces->own->pdata[0] : "");
    return namespaces;
}

static GPtrArray *find_folders(void *data, GError **error)
{
    Imap *imap = data;
    g_clear_error(&imap->outage);
    forget_reading(imap);
    g_autoptr(GVariant) reply = ask(imap, WF_IMAP_FOLDERS, NULL, WF_IMAP_FOLDERS_REPLY, error);
    if (!reply)
        return NULL;
    g_autoptr(GVariant) spaces = g_variant_get_child_value(reply, 0);
    g_autoptr(GVariant) found = g_variant_get_child_value(reply, 1);
    wf_namespaces_free(imap->namespaces);
    imap->namespaces = read_namespaces(spaces);
    g_ptr_array_set_size(imap->labels, 0);

    GVariantIter iter;
    const char *encoded;
    const char *flags;
    gboolean subscribed;
    gboolean shared;
    imap->keeps_subscriptions = FALSE;
    g_variant_iter_init(&iter, found);
    while (g_variant_iter_next(&iter, "(^&ay&sbb)", &encoded, &flags, &subscribed, NULL)) {
        imap->keeps_subscriptions |= subscribed;
        if (wf_folder_role_of_flags(flags) != WF_ROLE_ORDINARY)
            g_hash_table_insert(imap->namespaces->special_uses, decoded(encoded), g_strdup(flags));
    }

    GPtrArray *folders = wf_source_folders_new();
    g_variant_iter_init(&iter, found);
    while (g_variant_iter_next(&iter, "(^&ay&sbb)", &encoded, NULL, &subscribed, &shared)) {
        WfSourceFolder *folder = folder_new(imap, encoded);
        folder->shared = shared;
        folder->unsubscribed =
            imap->keeps_subscriptions && !subscribed && !g_str_equal(folder->name, WF_INBOX);
        g_ptr_array_add(folders, folder);
    }
    return folders;
}

static gboolean wait_for_change(void *data, G_GNUC_UNUSED const WfSource *source, int stop_fd,
                                guint milliseconds, WfSourceChanges *changes, GError **error)
{
    const Imap *imap = data;
    return check(data, error) && wf_imap_wait(imap->url, stop_fd, milliseconds, changes, error);
}

WfSource *wf_imap_open(const char *typed_url, GError **error)
{
    static const WfSourceKind kind = {.refresh = find_folders,
                                      .wait = wait_for_change,
                                      .check = check,
                                      .list = list,
                                      .expect = expect,
                                      .read = read_text,
                                      .move = move,
                                      .create = create,
                                      .remove_empty = remove_empty,
                                      .append = append,
                                      .free = free_imap};
    g_autoptr(WfImapUrl) url = wf_imap_url_parse(typed_url, error);
    if (url && !url->user)
        wf_fail_hint(error, WF_ERROR_USAGE,
                     "put the name that you sign in with and \"@\" before it",
                     "the IMAP address names the server %s, but no user", url->host);
    if (!url || !url->user)
        return NULL;
    Imap *imap = g_new0(Imap, 1);
    imap->url = g_strdup(url->text);
    imap->labels = g_ptr_array_new();
    imap->awaited = g_hash_table_new(hash_address, same_address);
    imap->fetched =
        g_hash_table_new_full(hash_address, same_address, g_free, (GDestroyNotify)g_bytes_unref);
    g_mutex_init(&imap->lock);
    GPtrArray *folders = find_folders(imap, error);
    if (folders)
        return wf_source_new(imap->url, folders, &kind, imap);
    free_imap(imap);
    return NULL;
}
