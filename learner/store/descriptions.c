#include "learner/store/descriptions.h"

#include "learner/store/examples.h"

/* For each picture, in the digest's order: its outcome, id and descriptor. The ids of an early
 * record are empty. */
#define DESCRIPTIONS_TYPE "a(uayay)"

static GVariant *get(WfTxn *txn, const WfId *message)
{
    return wf_txn_get_record(txn, WF_TABLE_DESCRIPTIONS, WF_SLICE(*message), DESCRIPTIONS_TYPE);
}

static GVariant *new_bytes(const void *bytes, gsize size)
{
    return g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, bytes, size, 1);
}

static void put(WfTxn *txn, const WfDigest *digest, gboolean with_ids)
{
    GVariantBuilder record;
    g_variant_builder_init(&record, G_VARIANT_TYPE(DESCRIPTIONS_TYPE));
    for (guint i = 0; i < digest->pictures->len; i++) {
        const WfPicture *picture = &g_array_index(digest->pictures, WfPicture, i);
        gsize size = 0;
        const void *descriptor =
            picture->descriptor ? g_bytes_get_data(picture->descriptor, &size) : NULL;
        g_variant_builder_add(&record, "(u@ay@ay)", picture->outcome,
                              new_bytes(&picture->id, with_ids ? sizeof picture->id : 0),
                              new_bytes(descriptor, size));
    }
    wf_txn_put_record(txn, WF_TABLE_DESCRIPTIONS, WF_SLICE(digest->id),
                      g_variant_builder_end(&record));
}

void wf_descriptions_put(WfTxn *txn, const WfDigest *digest)
{
    put(txn, digest, TRUE);
}

void wf_descriptions_put_early(WfTxn *txn, const WfDigest *digest)
{
    if (digest->pictures->len == 0 ||
        g_array_index(digest->pictures, WfPicture, 0).outcome == WF_PICTURE_UNEXAMINED ||
        wf_txn_get(txn, WF_TABLE_DESCRIPTIONS, WF_SLICE(digest->id), NULL))
        return;
    g_autoptr(WfDigest) kept = wf_digest_get(txn, &digest->id);
    if (kept && kept->pictures->len == digest->pictures->len)
        put(txn, digest, FALSE);
}

gboolean wf_descriptions_are_collected(WfTxn *txn, const WfId *message)
{
    g_autoptr(GVariant) record = get(txn, message);
    if (!record || g_variant_n_children(record) == 0)
        return record != NULL;
    g_autoptr(GVariant) id = NULL;
    g_variant_get_child(record, 0, "(u@ay@ay)", NULL, &id, NULL);
    return g_variant_get_size(id) > 0;
}

void wf_descriptions_load(WfTxn *txn, WfDigest *digest)
{
    g_autoptr(GVariant) record = digest->pictures->len ? get(txn, &digest->id) : NULL;
    if (!record || g_variant_n_children(record) != digest->pictures->len)
        return;
    for (guint i = 0; i < digest->pictures->len; i++) {
        WfPicture *picture = &g_array_index(digest->pictures, WfPicture, i);
        guint32 outcome;
        g_autoptr(GVariant) id = NULL;
        g_autoptr(GVariant) descriptor = NULL;
        g_variant_get_child(record, i, "(u@ay@ay)", &outcome, &id, &descriptor);
        picture->outcome = outcome;
        if (g_variant_get_size(id) == sizeof picture->id)
            g_variant_store(id, &picture->id);
        /* The digest outlives the transaction, so it gets a copy. */
        if (outcome == WF_PICTURE_DESCRIBED)
            picture->descriptor =
                g_bytes_new(g_variant_get_data(descriptor), g_variant_get_size(descriptor));
    }
}

void wf_descriptions_drop_if_stale(WfTxn *txn, const WfDigest *digest)
{
    g_autoptr(GVariant) record = get(txn, &digest->id);
    if (record && g_variant_n_children(record) != digest->pictures->len)
        wf_descriptions_delete(txn, &digest->id);
}

void wf_descriptions_delete(WfTxn *txn, const WfId *message)
{
    wf_txn_delete(txn, WF_TABLE_DESCRIPTIONS, WF_SLICE(*message));
}
