#include "learner/ops/concepts/haul.h"

#include "learner/core/mailbox-private.h"
#include "learner/error.h"
#include "learner/image/match.h"
#include "learner/message.h"
#include "learner/ops/concepts/walk.h"

#include <sys/stat.h>

/* What one picture's bytes turned out to be. Only the first worker to meet them decodes them. */
typedef struct {
    WfId id;
    gboolean in_pool;
    WfSeen seen;
    GBytes *thumbnail; /* NULL when it was not decoded */
    char *problem;     /* why it could not be */
} Content;

/* A picture where it was found. */
typedef struct {
    const Content *content;
    WfPoolPicture *picture;
} Find;

typedef struct {
    GArray *finds; /* Find */
    char *problem; /* why the item could not be read */
} Outcome;

struct WfHaul {
    WfWalk *walk;
    Outcome *outcomes; /* for each item */
    WfPoolReport *report;
    GHashTable *forgotten; /* a set of messages' WfId */
    WfDecoder **decoders;  /* for each worker */
    WfProgressFunc progress;

    GMutex lock;          /* over all that follows */
    GHashTable *contents; /* WfId to Content */
    guint done;
    GError *failure; /* which ends the whole haul */
};

char *wf_haul_path(const char *path)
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

static Content *add_content(WfHaul *haul, const WfId *id)
{
    Content *content = g_new0(Content, 1);
    content->id = *id;
    g_hash_table_insert(haul->contents, &content->id, content);
    return content;
}

static void free_content(void *data)
{
    Content *content = data;
    g_bytes_unref(content->thumbnail);
    g_free(content->problem);
    g_free(content);
}

static const Content *decode(WfHaul *haul, WfDecoder *decoder, GBytes *bytes)
{
    WfId id = id_of(bytes);
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&haul->lock);
    Content *content = g_hash_table_lookup(haul->contents, &id);
    if (content)
        return content;
    content = add_content(haul, &id);
    g_clear_pointer(&locker, g_mutex_locker_free);

    g_autoptr(GError) error = NULL;
    gint64 deadline = g_get_monotonic_time() + WF_DECODER_SECONDS_MAX * G_TIME_SPAN_SECOND;
    if (wf_decoder_see(decoder, bytes, deadline, &content->seen, &content->thumbnail, &error))
        return content;
    content->problem = g_strdup(error->message);
    locker = g_mutex_locker_new(&haul->lock);
    if (!haul->failure && g_error_matches(error, WF_ERROR, WF_ERROR_CONFIG))
        haul->failure = g_steal_pointer(&error);
    return content;
}

static WfPoolPicture *add_find(Outcome *outcome, const WfItem *item, const Content *content,
                               const char *name)
{
    Find find = {content, g_new0(WfPoolPicture, 1)};
    find.picture->id = content->id;
    find.picture->file = wf_haul_path(item->message.path);
    find.picture->name = g_strdup(name);
    g_array_append_val(outcome->finds, find);
    return find.picture;
}

GBytes *wf_haul_load(const char *path, GError **error)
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

static void take_item(WfHaul *haul, const WfItem *item, Outcome *outcome, WfDecoder *decoder)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) bytes = item->source ? wf_source_read(item->source, &item->message, &error)
                                           : wf_haul_load(item->message.path, &error);
    if (!bytes) {
        outcome->problem = g_strdup(error->message);
        return;
    }
    g_autoptr(WfDigest) digest = wf_digest_read(bytes, WF_READ_PICTURES, NULL);
    if (!digest && !item->source)
        add_find(outcome, item, decode(haul, decoder, bytes), "");
    if (!digest || g_hash_table_contains(haul->forgotten, &digest->id))
        return;
    for (guint i = 0; i < digest->pictures->len; i++) {
        const WfPicture *part = &g_array_index(digest->pictures, WfPicture, i);
        WfPoolPicture *picture =
            add_find(outcome, item, decode(haul, decoder, part->data), part->name);
        picture->from_mail = TRUE;
        picture->message = digest->id;
    }
}

static void clear_find(void *find)
{
    wf_pool_picture_free(((Find *)find)->picture);
}

static void work(guint index, guint worker, void *data)
{
    WfHaul *haul = data;
    Outcome *outcome = &haul->outcomes[index];
    outcome->finds = g_array_new(FALSE, FALSE, sizeof(Find));
    g_array_set_clear_func(outcome->finds, clear_find);

    g_mutex_lock(&haul->lock);
    gboolean failed = haul->failure != NULL;
    g_mutex_unlock(&haul->lock);
    if (failed)
        return;
    take_item(haul, &g_array_index(haul->walk->items, WfItem, index), outcome,
              haul->decoders[worker]);

    g_mutex_lock(&haul->lock);
    if (haul->progress)
        haul->progress("Reading", ++haul->done, haul->walk->items->len);
    g_mutex_unlock(&haul->lock);
}

static gboolean recall(WfHaul *haul, WfMailbox *mailbox, GError **error)
{
    g_autoptr(WfTxn) txn = wf_txn_begin(mailbox->store, WF_TXN_READ, error);
    if (!txn)
        return FALSE;
    g_autoptr(GArray) known = wf_table_ids(txn, WF_TABLE_PICTURES);
    for (guint i = 0; i < known->len; i++)
        add_content(haul, &g_array_index(known, WfId, i))->in_pool = TRUE;
    g_autoptr(GArray) forgotten = wf_table_ids(txn, WF_TABLE_FORGOTTEN);
    for (guint i = 0; i < forgotten->len; i++)
        g_hash_table_add(haul->forgotten,
                         g_memdup2(&g_array_index(forgotten, WfId, i), sizeof(WfId)));
    return wf_txn_check(txn, error);
}

static gboolean run(WfHaul *haul, GError **error)
{
    guint workers = wf_parallel_workers();
    g_autoptr(GPtrArray) decoders = g_ptr_array_new_with_free_func((GDestroyNotify)wf_decoder_free);
    for (guint i = 0; i < workers; i++)
        g_ptr_array_add(decoders, wf_look_decoder());
    haul->decoders = (WfDecoder **)decoders->pdata;
    haul->outcomes = g_new0(Outcome, haul->walk->items->len);
    wf_parallel_for(haul->walk->items->len, work, haul);
    if (!haul->failure)
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&haul->failure));
    return FALSE;
}

WfHaul *wf_haul_new(WfMailbox *mailbox, char **paths, WfProgressFunc progress, WfPoolReport *report,
                    GError **error)
{
    g_autoptr(WfHaul) haul = g_new0(WfHaul, 1);
    g_mutex_init(&haul->lock);
    haul->report = report;
    haul->progress = progress;
    haul->forgotten = g_hash_table_new_full(wf_id_hash, wf_id_equal, g_free, NULL);
    haul->contents = g_hash_table_new_full(wf_id_hash, wf_id_equal, NULL, free_content);
    report->skipped = g_ptr_array_new_with_free_func(g_free);
    if (!recall(haul, mailbox, error))
        return NULL;
    haul->walk = wf_walk(paths, report->skipped, error);
    return haul->walk && run(haul, error) ? g_steal_pointer(&haul) : NULL;
}

void wf_haul_free(WfHaul *haul)
{
    for (guint i = 0; haul->outcomes && i < haul->walk->items->len; i++) {
        g_array_unref(haul->outcomes[i].finds);
        g_free(haul->outcomes[i].problem);
    }
    g_free(haul->outcomes);
    g_clear_pointer(&haul->walk, wf_walk_free);
    g_hash_table_unref(haul->forgotten);
    g_hash_table_unref(haul->contents);
    g_mutex_clear(&haul->lock);
    g_free(haul);
}

static void store_find(const Find *find, WfTxn *txn, WfPoolReport *report)
{
    const Content *content = find->content;
    WfPoolPicture *picture = find->picture;
    if (content->problem) {
        g_autofree char *origin = wf_pool_picture_origin(picture);
        g_ptr_array_add(report->skipped, g_strdup_printf("%s: %s", origin, content->problem));
    } else if (content->in_pool ||
               wf_txn_get(txn, WF_TABLE_PICTURES, WF_SLICE(picture->id), NULL)) {
        report->copies++;
    } else if (picture->from_mail && wf_is_speck(&content->seen)) {
        report->specks++;
    } else {
        WfSlice thumbnail;
        thumbnail.data = g_bytes_get_data(content->thumbnail, &thumbnail.size);
        picture->width = content->seen.width;
        picture->height = content->seen.height;
        wf_picture_put(txn, picture, &content->seen.descriptor, thumbnail);
        report->added++;
    }
}

/* In the order of the walk, so that of two copies the same one is kept on every run. */
void wf_haul_store(const WfHaul *haul, WfTxn *txn)
{
    for (guint i = 0; i < haul->walk->items->len; i++) {
        const Outcome *outcome = &haul->outcomes[i];
        if (outcome->problem)
            g_ptr_array_add(haul->report->skipped, g_strdup(outcome->problem));
        for (guint f = 0; f < outcome->finds->len; f++)
            store_find(&g_array_index(outcome->finds, Find, f), txn, haul->report);
    }
}

GArray *wf_haul_ids(const WfHaul *haul, WfTxn *txn, guint argument)
{
    GArray *ids = g_array_new(FALSE, FALSE, sizeof(WfId));
    for (guint i = 0; i < haul->walk->items->len; i++) {
        if (g_array_index(haul->walk->items, WfItem, i).argument != argument)
            continue;
        const GArray *finds = haul->outcomes[i].finds;
        for (guint f = 0; f < finds->len; f++) {
            WfId id = g_array_index(finds, Find, f).content->id;
            if (wf_txn_get(txn, WF_TABLE_PICTURES, WF_SLICE(id), NULL))
                g_array_append_val(ids, id);
        }
    }
    return ids;
}
