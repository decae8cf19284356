#include "learner/ops/concepts/pool-import.h"

#include "learner/core/mailbox-private.h"
#include "learner/error.h"
#include "learner/image/describe.h"
#include "learner/message.h"
#include "learner/store/descriptions.h"

#include <sys/stat.h>

/* What one picture's bytes turned out to be. Only the first worker to meet them decodes them. */
typedef struct {
    WfId id;
    gboolean in_pool;
    WfDescription description;
    GBytes *thumbnail; /* NULL when it was not decoded */
    GError *problem;   /* why it could not be */
} Content;

/* A picture where it was found. */
typedef struct {
    const Content *content;
    WfPoolPicture *picture;
    WfPicture *part; /* of the digest; NULL for a file */
} Find;

typedef struct {
    GArray *finds;    /* Find */
    WfDigest *digest; /* of a message that has pictures, without their bytes; else NULL */
    char *problem;    /* why the item could not be read */
} Outcome;

struct WfPoolImport {
    WfWalk *walk;
    Outcome *outcomes; /* for each item */
    WfPoolReport *report;
    GHashTable *forgotten; /* a set of messages' WfId */
    WfDecoder **decoders;  /* for each worker */
    WfProgressFunc progress;
    gboolean as_delivery; /* of each message, only the pictures that delivery looks at are taken */

    GMutex lock;          /* over all that follows */
    GHashTable *contents; /* WfId to Content */
    guint done;
    GError *failure; /* which ends the whole import */
};

char *wf_pool_path(const char *path)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    return g_utf8_make_valid(absolute, -1);
}

static WfId id_of(GBytes *bytes)
{
    guint8 hash[32];
    gsize size = sizeof hash;
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes));
    g_checksum_get_digest(checksum, hash, &size);
    WfId id;
    memcpy(&id, hash, sizeof id);
    return id;
}

static Content *add_content(WfPoolImport *import, const WfId *id)
{
    Content *content = g_new0(Content, 1);
    content->id = *id;
    g_hash_table_insert(import->contents, &content->id, content);
    return content;
}

static void free_content(void *data)
{
    Content *content = data;
    g_bytes_unref(content->thumbnail);
    g_clear_error(&content->problem);
    g_free(content);
}

static const Content *decode(WfPoolImport *import, WfDecoder *decoder, GBytes *bytes,
                             WfAllowance *allowance)
{
    WfId id = id_of(bytes);
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&import->lock);
    Content *content = g_hash_table_lookup(import->contents, &id);
    if (content)
        return content;
    content = add_content(import, &id);
    g_clear_pointer(&locker, g_mutex_locker_free);

    g_autoptr(GError) error = NULL;
    if (wf_decoder_describe(decoder, bytes, allowance, &content->description, &content->thumbnail,
                            &error))
        return content;
    content->problem = g_error_copy(error);
    locker = g_mutex_locker_new(&import->lock);
    if (!import->failure && g_error_matches(error, WF_ERROR, WF_ERROR_CONFIG))
        import->failure = g_steal_pointer(&error);
    return content;
}

static void add_find(Outcome *outcome, const char *path, const Content *content, WfPicture *part)
{
    Find find = {content, g_new0(WfPoolPicture, 1), part};
    find.picture->id = content->id;
    find.picture->file = g_utf8_make_valid(path, -1);
    find.picture->name = g_strdup(part ? part->name : "");
    find.picture->from_mail = part != NULL;
    if (part)
        find.picture->message = outcome->digest->id;
    g_array_append_val(outcome->finds, find);
}

GBytes *wf_picture_file_load(const char *path, GError **error)
{
    struct stat status;
    if (stat(path, &status) == 0 &&
        (!S_ISREG(status.st_mode) || status.st_size > WF_PICTURE_BYTES_MAX)) {
        wf_fail(error, WF_ERROR_DATA, "%s is not a file of at most %d MiB", path,
                WF_PICTURE_BYTES_MAX >> 20);
        return NULL;
    }
    char *bytes;
    gsize size;
    return g_file_get_contents(path, &bytes, &size, error) ? g_bytes_new_take(bytes, size) : NULL;
}

static void take_pictures(WfPoolImport *import, const char *path, Outcome *outcome,
                          WfDecoder *decoder)
{
    g_ptr_array_unref(wf_pictures_within_limit(outcome->digest));
    GArray *parts = outcome->digest->pictures;
    WfAllowance allowance = wf_allowance_new(WF_DECODER_SECONDS_MAX * G_TIME_SPAN_SECOND);
    for (guint i = 0; i < parts->len; i++) {
        WfPicture *part = &g_array_index(parts, WfPicture, i);
        g_autoptr(GBytes) bytes = g_steal_pointer(&part->data);
        if (part->outcome != WF_PICTURE_TOO_MANY || !import->as_delivery)
            add_find(outcome, path, decode(import, decoder, bytes, &allowance), part);
    }
}

static void take_item(WfPoolImport *import, const WfWalkItem *item, Outcome *outcome,
                      WfDecoder *decoder)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) bytes = item->source ? wf_source_read(item->source, &item->message, &error)
                                           : wf_picture_file_load(item->message.path, &error);
    if (!bytes) {
        outcome->problem = g_strdup(error->message);
        return;
    }
    g_autoptr(WfDigest) digest = wf_digest_read(bytes, WF_READ_PICTURES, NULL);
    if (!digest && !item->source) {
        WfAllowance allowance = wf_allowance_new(WF_DECODER_SECONDS_MAX * G_TIME_SPAN_SECOND);
        add_find(outcome, item->message.path, decode(import, decoder, bytes, &allowance), NULL);
    } else if (digest && digest->pictures->len > 0 &&
               !g_hash_table_contains(import->forgotten, &digest->id)) {
        outcome->digest = g_steal_pointer(&digest);
        take_pictures(import,
                      import->as_delivery ? wf_source_path(item->source) : item->message.path,
                      outcome, decoder);
    }
}

static void clear_find(void *find)
{
    wf_pool_picture_free(((Find *)find)->picture);
}

static void work(guint index, guint worker, void *data)
{
    WfPoolImport *import = data;
    Outcome *outcome = &import->outcomes[index];
    outcome->finds = g_array_new(FALSE, FALSE, sizeof(Find));
    g_array_set_clear_func(outcome->finds, clear_find);

    g_mutex_lock(&import->lock);
    gboolean failed = import->failure != NULL;
    g_mutex_unlock(&import->lock);
    if (failed)
        return;
    take_item(import, &g_array_index(import->walk->items, WfWalkItem, index), outcome,
              import->decoders[worker]);

    g_mutex_lock(&import->lock);
    if (import->progress)
        import->progress("Reading", ++import->done, import->walk->items->len);
    g_mutex_unlock(&import->lock);
}

static gboolean recall(WfPoolImport *import, WfMailbox *mailbox, GError **error)
{
    g_autoptr(WfTxn) txn = wf_txn_begin(mailbox->store, WF_TXN_READ, error);
    if (!txn)
        return FALSE;
    g_autoptr(GArray) known = wf_table_ids(txn, WF_TABLE_PICTURES);
    for (guint i = 0; i < known->len; i++)
        add_content(import, &g_array_index(known, WfId, i))->in_pool = TRUE;
    g_autoptr(GArray) forgotten = wf_table_ids(txn, WF_TABLE_FORGOTTEN);
    for (guint i = 0; i < forgotten->len; i++)
        g_hash_table_add(import->forgotten,
                         g_memdup2(&g_array_index(forgotten, WfId, i), sizeof(WfId)));
    return wf_txn_check(txn, error);
}

static gboolean run(WfPoolImport *import, GError **error)
{
    guint workers = wf_parallel_workers();
    g_autoptr(GPtrArray) decoders = g_ptr_array_new_with_free_func((GDestroyNotify)wf_decoder_free);
    for (guint i = 0; i < workers; i++)
        g_ptr_array_add(decoders, wf_image_decoder_new());
    import->decoders = (WfDecoder **)decoders->pdata;
    import->outcomes = g_new0(Outcome, import->walk->items->len);
    wf_parallel_for(import->walk->items->len, work, import);
    if (!import->failure)
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&import->failure));
    return FALSE;
}

static WfPoolImport *import_new(WfMailbox *mailbox, WfProgressFunc progress, WfPoolReport *report,
                                GError **error)
{
    g_autoptr(WfPoolImport) import = g_new0(WfPoolImport, 1);
    g_mutex_init(&import->lock);
    import->report = report;
    import->progress = progress;
    import->forgotten = g_hash_table_new_full(wf_id_hash, wf_id_equal, g_free, NULL);
    import->contents = g_hash_table_new_full(wf_id_hash, wf_id_equal, NULL, free_content);
    if (!report->skipped)
        report->skipped = g_ptr_array_new_with_free_func(g_free);
    return recall(import, mailbox, error) ? g_steal_pointer(&import) : NULL;
}

WfPoolImport *wf_pool_import_new(WfMailbox *mailbox, char **paths, WfProgressFunc progress,
                                 WfPoolReport *report, GError **error)
{
    g_autoptr(WfPoolImport) import = import_new(mailbox, progress, report, error);
    if (!import)
        return NULL;
    import->walk = wf_walk(paths, report->skipped, error);
    return import->walk && run(import, error) ? g_steal_pointer(&import) : NULL;
}

WfPoolImport *wf_pool_import_of_messages(WfMailbox *mailbox, const WfWalkItem *messages,
                                         guint count, WfPoolReport *report, GError **error)
{
    g_autoptr(WfPoolImport) import = import_new(mailbox, NULL, report, error);
    if (!import)
        return NULL;
    import->as_delivery = TRUE;
    import->walk = wf_walk((char *[]){NULL}, report->skipped, error);
    g_array_append_vals(import->walk->items, messages, count);
    return run(import, error) ? g_steal_pointer(&import) : NULL;
}

void wf_pool_import_free(WfPoolImport *import)
{
    for (guint i = 0; import->outcomes && i < import->walk->items->len; i++) {
        g_array_unref(import->outcomes[i].finds);
        wf_digest_free(import->outcomes[i].digest);
        g_free(import->outcomes[i].problem);
    }
    g_free(import->outcomes);
    g_clear_pointer(&import->walk, wf_walk_free);
    g_hash_table_unref(import->forgotten);
    g_hash_table_unref(import->contents);
    g_mutex_clear(&import->lock);
    g_free(import);
}

static void store_find(const Find *find, WfTxn *txn, WfPoolReport *report)
{
    const Content *content = find->content;
    WfPoolPicture *picture = find->picture;
    if (content->problem) {
        g_autofree char *origin = wf_pool_picture_origin(picture);
        g_ptr_array_add(report->skipped,
                        g_strdup_printf("%s: %s", origin, content->problem->message));
    } else if (content->in_pool ||
               wf_txn_get(txn, WF_TABLE_PICTURES, WF_SLICE(picture->id), NULL)) {
        report->copies++;
    } else if (picture->from_mail && wf_is_tracking_pixel(&content->description)) {
        report->tracking_pixels++;
    } else {
        WfSlice thumbnail;
        thumbnail.data = g_bytes_get_data(content->thumbnail, &thumbnail.size);
        picture->width = content->description.width;
        picture->height = content->description.height;
        wf_picture_put(txn, picture, &content->description.descriptor, thumbnail);
        wf_txn_delete(txn, WF_TABLE_REMOVED_PICTURES, WF_SLICE(picture->id));
        report->added++;
    }
}

gboolean wf_pool_import_has_pictures(const WfPoolImport *import)
{
    GHashTableIter contents;
    void *content;
    g_hash_table_iter_init(&contents, import->contents);
    while (g_hash_table_iter_next(&contents, NULL, &content))
        if (((Content *)content)->thumbnail)
            return TRUE;
    return FALSE;
}

static void describe_part(const Find *find, WfTxn *txn)
{
    const Content *content = find->content;
    WfDescription description = content->description;
    if (content->in_pool) {
        g_autoptr(WfPoolPicture) known = wf_picture_get(txn, &content->id);
        if (!known || !wf_picture_descriptor(txn, &content->id, &description.descriptor))
            return;
        description.width = known->width;
        description.height = known->height;
    }
    find->part->id = content->id;
    wf_picture_set_outcome(find->part, &description, content->problem);
}

/* Keeps what the pictures of a message are like, if the message itself is kept. */
static void store_descriptions(const Outcome *outcome, WfTxn *txn)
{
    if (!wf_txn_get(txn, WF_TABLE_DIGESTS, WF_SLICE(outcome->digest->id), NULL))
        return;
    for (guint i = 0; i < outcome->finds->len; i++) {
        const Find *find = &g_array_index(outcome->finds, Find, i);
        if (find->part->outcome == WF_PICTURE_UNEXAMINED)
            describe_part(find, txn);
    }
    wf_descriptions_put(txn, outcome->digest);
}

/* In the order of the walk, so that of two copies the same one is kept on every run. */
void wf_pool_import_store(const WfPoolImport *import, WfTxn *txn)
{
    for (guint i = 0; i < import->walk->items->len; i++) {
        const Outcome *outcome = &import->outcomes[i];
        if (outcome->problem)
            g_ptr_array_add(import->report->skipped, g_strdup(outcome->problem));
        for (guint f = 0; f < outcome->finds->len; f++) {
            const Find *find = &g_array_index(outcome->finds, Find, f);
            /* A picture that the user removed comes back only if they add it themselves. */
            if (!import->as_delivery ||
                !wf_txn_get(txn, WF_TABLE_REMOVED_PICTURES, WF_SLICE(find->picture->id), NULL))
                store_find(find, txn, import->report);
        }
        if (outcome->digest)
            store_descriptions(outcome, txn);
    }
}

GArray *wf_pool_import_ids(const WfPoolImport *import, WfTxn *txn, guint argument)
{
    GArray *ids = g_array_new(FALSE, FALSE, sizeof(WfId));
    for (guint i = 0; i < import->walk->items->len; i++) {
        if (g_array_index(import->walk->items, WfWalkItem, i).argument != argument)
            continue;
        const GArray *finds = import->outcomes[i].finds;
        for (guint f = 0; f < finds->len; f++) {
            WfId id = g_array_index(finds, Find, f).content->id;
            if (wf_txn_get(txn, WF_TABLE_PICTURES, WF_SLICE(id), NULL))
                g_array_append_val(ids, id);
        }
    }
    return ids;
}
