#include "learner/ops/sort/finder.h"

#include "learner/ops/import/copies.h"

typedef struct {
    const WfSourceMessage *message;
    gboolean taken;
    gboolean tried; /* it has been identified, or cannot be */
    WfId id;
} Copy;

typedef struct {
    GArray *messages;
    GArray *copies;     /* Copy, for each message that is not deleted, the oldest first */
    GHashTable *by_key; /* to a Copy */
    GHashTable *by_id;  /* to a GPtrArray of the Copy that have been identified */
} Listing;

struct WfFinder {
    const WfSource *source;
    WfTxn *txn;
    GHashTable *listings; /* by WfSourceFolder */
    GError *error;
};

G_STATIC_ASSERT(sizeof(WfId) == sizeof((WfSourceMessage *)0)->key);

static void free_listing(void *data)
{
    Listing *listing = data;
    g_hash_table_unref(listing->by_key);
    g_hash_table_unref(listing->by_id);
    g_array_unref(listing->copies);
    g_clear_pointer(&listing->messages, g_array_unref);
    g_free(listing);
}

WfFinder *wf_finder_new(const WfSource *source, WfTxn *txn)
{
    WfFinder *finder = g_new(WfFinder, 1);
    *finder = (WfFinder){source, txn, g_hash_table_new_full(NULL, NULL, NULL, free_listing), NULL};
    return finder;
}

void wf_finder_free(WfFinder *finder)
{
    if (!finder)
        return;
    g_hash_table_unref(finder->listings);
    g_clear_error(&finder->error);
    g_free(finder);
}

static void identify(Listing *listing, Copy *copy, const void *id)
{
    memcpy(&copy->id, id, sizeof copy->id);
    GPtrArray *same = g_hash_table_lookup(listing->by_id, &copy->id);
    if (!same) {
        same = g_ptr_array_new();
        g_hash_table_insert(listing->by_id, &copy->id, same);
    }
    g_ptr_array_add(same, copy);
}

static void recognise(const WfFinder *finder, Listing *listing, Copy *copy)
{
    WfCopyKey key = wf_copy_key_in(wf_source_id(finder->source), copy->message);
    WfSlice value;
    if (!finder->txn || !wf_txn_get(finder->txn, WF_TABLE_COPIES, WF_SLICE(key), &value))
        return;
    /* A value that is no id means that the store has dropped the message, so it is not the one that
     * is sought. Archived mail is the exception: it may have been dropped and then taught. */
    gboolean is_id = value.size == sizeof(WfId);
    copy->tried = is_id || copy->message->folder->role != WF_ROLE_ARCHIVE;
    if (is_id)
        identify(listing, copy, value.data);
}

static int compare_times(const void *a, const void *b)
{
    gint64 first = ((const Copy *)a)->message->modified;
    gint64 second = ((const Copy *)b)->message->modified;
    return (first > second) - (first < second);
}

static Listing *listing_of(WfFinder *finder, const WfSourceFolder *folder)
{
    Listing *listing = g_hash_table_lookup(finder->listings, folder);
    if (listing)
        return listing;
    listing = g_new(Listing, 1);
    *listing = (Listing){
        wf_source_list(finder->source, folder, finder->error ? NULL : &finder->error),
        g_array_new(FALSE, FALSE, sizeof(Copy)), g_hash_table_new(wf_id_hash, wf_id_equal),
        g_hash_table_new_full(wf_id_hash, wf_id_equal, NULL, (GDestroyNotify)g_ptr_array_unref)};
    g_hash_table_insert(finder->listings, (void *)folder, listing);

    for (guint i = 0; listing->messages && i < listing->messages->len; i++) {
        Copy copy = {.message = &g_array_index(listing->messages, WfSourceMessage, i)};
        if (!copy.message->deleted)
            g_array_append_val(listing->copies, copy);
    }
    g_array_sort(listing->copies, compare_times);
    for (guint i = 0; i < listing->copies->len; i++) {
        Copy *copy = &g_array_index(listing->copies, Copy, i);
        g_hash_table_insert(listing->by_key, (void *)copy->message->key, copy);
        recognise(finder, listing, copy);
    }
    return listing;
}

static Copy *find_identified(const Listing *listing, const WfId *id)
{
    const GPtrArray *same = g_hash_table_lookup(listing->by_id, id);
    for (guint i = 0; same && i < same->len; i++)
        if (!((Copy *)same->pdata[i])->taken)
            return same->pdata[i];
    return NULL;
}

/* How many copies were stored at or before the time. */
static guint count_until(const GArray *copies, gint64 time)
{
    guint low = 0;
    for (guint high = copies->len; low < high;) {
        guint middle = low + (high - low) / 2;
        if (g_array_index(copies, Copy, middle).message->modified <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static Copy *find_by_reading(const WfFinder *finder, Listing *listing, const WfSought *sought)
{
    for (guint i = count_until(listing->copies, sought->latest); i-- > 0;) {
        Copy *copy = &g_array_index(listing->copies, Copy, i);
        if (copy->message->modified < sought->earliest)
            break;
        if (copy->tried || copy->taken)
            continue;
        copy->tried = TRUE;
        g_autoptr(WfDigest) digest = wf_source_digest(finder->source, copy->message, NULL);
        if (digest)
            identify(listing, copy, &digest->id);
        if (digest && wf_id_equal(&digest->id, &sought->id))
            return copy;
    }
    return NULL;
}

const WfSourceMessage *wf_finder_take(WfFinder *finder, const WfSourceFolder *folder,
                                      const WfSought *sought)
{
    if (!folder)
        return NULL;
    Listing *listing = listing_of(finder, folder);
    Copy *copy = sought->key ? g_hash_table_lookup(listing->by_key, sought->key) : NULL;
    if (!copy || copy->taken)
        copy = find_identified(listing, &sought->id);
    if (!copy)
        copy = find_by_reading(finder, listing, sought);
    if (!copy)
        return NULL;
    copy->taken = TRUE;
    return copy->message;
}

gboolean wf_finder_has_key(WfFinder *finder, const WfSourceFolder *folder, const guint8 *key)
{
    return folder && g_hash_table_contains(listing_of(finder, folder)->by_key, key);
}

gboolean wf_finder_check(const WfFinder *finder, GError **error)
{
    if (finder->error)
        g_propagate_error(error, g_error_copy(finder->error));
    return !finder->error;
}
