#include "learner/store/examples.h"

#include "learner/store/descriptions.h"
#include "learner/store/digest-record.h"
#include "learner/store/handling.h"
#include "learner/store/names.h"

/* Many jobs read every example, and decoding a GVariant for each would take most of their time. So
 * these two structs are stored as they are, and have no padding. */
typedef struct {
    guint64 source;
    guint32 folder;
    guint32 is_copy; /* the example's `copied_to` */
} StoredPlace;

typedef struct {
    gint64 arrived, left, acted;
    double delivered_confidence;
    guint32 folder, taken_from, delivered_folder;
    guint8 basis, delivered_status, expired;
    guint8 reading; /* a WfReading, and ACCEPTED */
    StoredPlace places[];
} StoredExample;

#define ACCEPTED 0x80

const char *wf_basis_name(WfBasis basis)
{
    static const char *const names[] = {"unsorted", "guessed", "filed",    "lying",
                                        "moved",    "taught",  "corrected"};
    return names[basis];
}

WfExample *wf_example_new(const WfId *id)
{
    WfExample *example = g_new0(WfExample, 1);
    example->id = *id;
    example->label = WF_NO_LABEL;
    example->places = g_array_new(FALSE, FALSE, sizeof(WfPlace));
    example->copied_to = WF_NO_FOLDER;
    example->delivered_folder = WF_NO_FOLDER;
    return example;
}

void wf_example_free(WfExample *example)
{
    if (example)
        g_array_unref(example->places);
    g_free(example);
}

void wf_example_place(WfExample *example, const WfFolder *folder)
{
    WfPlace place = {folder->source ? folder->source : WF_SOURCE_UNSEEN, folder->id};
    g_array_set_size(example->places, 0);
    g_array_append_val(example->places, place);
    example->copied_to = WF_NO_FOLDER;
    example->reading = WF_READING_READ;
    example->left = 0;
}

WfExample *wf_example_decode(const WfId *id, WfSlice value)
{
    WfExample *example = wf_example_new(id);
    StoredExample stored;
    if (value.size < sizeof stored)
        return example;
    memcpy(&stored, value.data, sizeof stored);
    example->arrived = wf_time_clamp(stored.arrived);
    example->left = wf_time_clamp(stored.left);
    example->expired = stored.expired != 0;
    example->reading = MIN(stored.reading & ~ACCEPTED, WF_READING_READ);
    example->accepted = (stored.reading & ACCEPTED) != 0;
    example->label =
        (WfLabel){stored.folder, stored.basis <= WF_BASIS_CORRECTED ? stored.basis : WF_BASIS_NONE,
                  stored.acted, stored.taken_from};
    example->delivered_status =
        stored.delivered_status <= WF_STATUS_FILE ? stored.delivered_status : WF_STATUS_NONE;
    example->delivered_folder = stored.delivered_folder;
    example->delivered_confidence = stored.delivered_confidence;

    StoredPlace place;
    for (gsize at = sizeof stored; at + sizeof place <= value.size; at += sizeof place) {
        memcpy(&place, (const char *)value.data + at, sizeof place);
        WfPlace found = {place.source, place.folder};
        g_array_append_val(example->places, found);
        if (place.is_copy)
            example->copied_to = place.folder;
    }
    return example;
}

WfExample *wf_example_get(WfTxn *txn, const WfId *id)
{
    WfSlice value;
    if (!wf_txn_get(txn, WF_TABLE_EXAMPLES, WF_SLICE(*id), &value))
        return NULL;
    return wf_example_decode(id, value);
}

void wf_example_put(WfTxn *txn, const WfExample *example)
{
    gsize size = sizeof(StoredExample) + example->places->len * sizeof(StoredPlace);
    g_autofree StoredExample *stored = g_malloc(size);
    *stored = (StoredExample){
        .arrived = example->arrived,
        .left = example->left,
        .acted = example->label.acted,
        .delivered_confidence = example->delivered_confidence,
        .folder = example->label.folder,
        .taken_from = example->label.taken_from,
        .delivered_folder = example->delivered_folder,
        .basis = (guint8)example->label.basis,
        .delivered_status = (guint8)example->delivered_status,
        .expired = example->expired != FALSE,
        .reading = (guint8)(example->reading | (example->accepted ? ACCEPTED : 0)),
    };
    for (guint i = 0; i < example->places->len; i++) {
        const WfPlace *place = &g_array_index(example->places, WfPlace, i);
        stored->places[i] =
            (StoredPlace){place->source, place->folder, place->folder == example->copied_to};
    }
    wf_txn_put(txn, WF_TABLE_EXAMPLES, WF_SLICE(example->id), (WfSlice){stored, size});
}

int wf_example_compare(const void *a, const void *b)
{
    const WfExample *first = *(WfExample *const *)a;
    const WfExample *second = *(WfExample *const *)b;
    if (first->arrived != second->arrived)
        return first->arrived < second->arrived ? -1 : 1;
    return memcmp(&first->id, &second->id, sizeof first->id);
}

WfExample *wf_example_next(WfTxn *txn, WfCursor *cursor)
{
    WfSlice key;
    WfSlice value;
    WfId id;
    if (!wf_cursor_next(cursor, &key, &value) || !wf_txn_unpack(txn, key, &id, sizeof id))
        return NULL;
    return wf_example_decode(&id, value);
}

GPtrArray *wf_examples_load(WfTxn *txn)
{
    GPtrArray *examples = g_ptr_array_new_with_free_func((GDestroyNotify)wf_example_free);
    g_autoptr(WfCursor) cursor = wf_cursor_new(txn, WF_TABLE_EXAMPLES);
    for (WfExample *example; (example = wf_example_next(txn, cursor));)
        g_ptr_array_add(examples, example);
    g_ptr_array_sort(examples, wf_example_compare);
    return examples;
}

WfDigest *wf_digest_get(WfTxn *txn, const WfId *id)
{
    WfSlice value;
    if (!wf_txn_get(txn, WF_TABLE_DIGESTS, WF_SLICE(*id), &value))
        return NULL;
    WfDigest *digest = wf_digest_record_read(id, value);
    wf_descriptions_load(txn, digest);
    return digest;
}

static void drop_fingerprint(WfTxn *txn, const WfId *id)
{
    if (wf_txn_get(txn, WF_TABLE_FINGERPRINTS, WF_SLICE(*id), NULL))
        wf_txn_delete(txn, WF_TABLE_FINGERPRINTS, WF_SLICE(*id));
}

static void drop_name(WfTxn *txn, const WfId *id)
{
    g_autoptr(WfDigest) stored = wf_digest_get(txn, id);
    if (stored)
        wf_names_remove(txn, stored);
}

void wf_digest_put(WfTxn *txn, const WfDigest *digest)
{
    drop_name(txn, &digest->id);
    drop_fingerprint(txn, &digest->id);
    wf_names_add(txn, digest);
    wf_descriptions_drop_if_stale(txn, digest);
    wf_txn_put_record(txn, WF_TABLE_DIGESTS, WF_SLICE(digest->id), wf_digest_record_new(digest));
}

void wf_example_delete(WfTxn *txn, const WfId *id)
{
    drop_name(txn, id);
    drop_fingerprint(txn, id);
    wf_descriptions_delete(txn, id);
    wf_txn_delete(txn, WF_TABLE_DIGESTS, WF_SLICE(*id));
    wf_txn_delete(txn, WF_TABLE_HANDLING, WF_SLICE(*id));
    wf_txn_delete(txn, WF_TABLE_EXAMPLES, WF_SLICE(*id));
}

void wf_example_expire(WfTxn *txn, WfExample *example)
{
    g_autoptr(WfDigest) whole = wf_digest_get(txn, &example->id);
    g_autoptr(WfDigest) kept = wf_digest_new();
    kept->id = example->id;
    kept->arrived = example->arrived;
    if (whole) {
        g_free(kept->from);
        g_free(kept->list);
        kept->from = g_strdup(whole->from);
        kept->list = g_strdup(whole->list);
    }
    example->expired = TRUE;
    wf_digest_put(txn, kept);
    wf_example_put(txn, example);
}

gboolean wf_message_is_forgotten(WfTxn *txn, const WfId *id)
{
    return wf_txn_get(txn, WF_TABLE_FORGOTTEN, WF_SLICE(*id), NULL);
}

void wf_message_set_forgotten(WfTxn *txn, const WfId *id, gboolean forgotten)
{
    if (wf_message_is_summary(txn, id))
        return;
    if (forgotten)
        wf_txn_put(txn, WF_TABLE_FORGOTTEN, WF_SLICE(*id), wf_slice_text(""));
    else
        wf_txn_delete(txn, WF_TABLE_FORGOTTEN, WF_SLICE(*id));
}
