#include "learner/store/digest-record.h"

/* The record of an incomplete digest is its content alone, which starts with the time of arrival.
 * That of a complete one starts with a number that is no time, and then has content and headers. */
#define CONTENT_TYPE "(xsssssssasasasa(ss)a(su))"
#define HEADERS_TYPE "(asssasas)"
#define COMPLETE_TYPE "(x" CONTENT_TYPE HEADERS_TYPE ")"
#define COMPLETE_TAG G_MININT64

static void unpack_content(GVariant *record, WfDigest *digest)
{
    g_variant_get_child(record, 0, "x", &digest->arrived);
    digest->arrived = wf_time_clamp(digest->arrived);

    gsize field = 1;
    char **texts[] = {&digest->message_id, &digest->from, &digest->from_name,       &digest->list,
                      &digest->subject,    &digest->text, &digest->delivered_reason};
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_free(*texts[i]);
        g_variant_get_child(record, field++, "s", texts[i]);
    }
    GStrv *lists[] = {&digest->recipients, &digest->references, &digest->link_hosts};
    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++) {
        g_strfreev(*lists[i]);
        g_variant_get_child(record, field++, "^as", lists[i]);
    }

    g_autoptr(GVariantIter) attachments = NULL;
    g_autoptr(GVariantIter) pictures = NULL;
    WfAttachment attachment;
    WfPicture picture = {0};
    g_variant_get_child(record, field++, "a(ss)", &attachments);
    while (g_variant_iter_next(attachments, "(ss)", &attachment.name, &attachment.type))
        g_array_append_val(digest->attachments, attachment);
    g_variant_get_child(record, field, "a(su)", &pictures);
    while (g_variant_iter_next(pictures, "(su)", &picture.name, &picture.part))
        g_array_append_val(digest->pictures, picture);
}

static void unpack_headers(GVariant *record, WfDigest *digest)
{
    g_strfreev(digest->headers);
    g_free(digest->author);
    g_free(digest->author_name);
    g_strfreev(digest->aliases);
    g_strfreev(digest->authentication_results);
    g_variant_get(record, "(^asss^as^as)", &digest->headers, &digest->author, &digest->author_name,
                  &digest->aliases, &digest->authentication_results);
}

static gboolean is_complete(WfSlice value)
{
    const gint64 tag = COMPLETE_TAG;
    return value.size >= sizeof tag && memcmp(value.data, &tag, sizeof tag) == 0;
}

gboolean wf_digest_is_incomplete(WfTxn *txn, const WfId *id)
{
    WfSlice value;
    return wf_txn_get(txn, WF_TABLE_DIGESTS, WF_SLICE(*id), &value) && !is_complete(value);
}

WfDigest *wf_digest_record_read(const WfId *id, WfSlice value)
{
    WfDigest *digest = wf_digest_new();
    digest->id = *id;
    digest->incomplete = !is_complete(value);
    g_autoptr(GVariant) record =
        wf_slice_record(value, digest->incomplete ? CONTENT_TYPE : COMPLETE_TYPE);
    if (digest->incomplete) {
        unpack_content(record, digest);
    } else {
        g_autoptr(GVariant) content = g_variant_get_child_value(record, 1);
        g_autoptr(GVariant) headers = g_variant_get_child_value(record, 2);
        unpack_content(content, digest);
        unpack_headers(headers, digest);
    }
    return digest;
}

static GVariant *pack_content(const WfDigest *digest)
{
    GVariantBuilder attachments;
    g_variant_builder_init(&attachments, G_VARIANT_TYPE("a(ss)"));
    for (guint i = 0; i < digest->attachments->len; i++) {
        const WfAttachment *attachment = &g_array_index(digest->attachments, WfAttachment, i);
        g_variant_builder_add(&attachments, "(ss)", attachment->name, attachment->type);
    }
    GVariantBuilder pictures;
    g_variant_builder_init(&pictures, G_VARIANT_TYPE("a(su)"));
    for (guint i = 0; i < digest->pictures->len; i++) {
        const WfPicture *picture = &g_array_index(digest->pictures, WfPicture, i);
        g_variant_builder_add(&pictures, "(su)", picture->name, picture->part);
    }
    return g_variant_new("(xsssssss^as^as^asa(ss)a(su))", digest->arrived, digest->message_id,
                         digest->from, digest->from_name, digest->list, digest->subject,
                         digest->text, digest->delivered_reason, digest->recipients,
                         digest->references, digest->link_hosts, &attachments, &pictures);
}

GVariant *wf_digest_record_new(const WfDigest *digest)
{
    GVariant *record = pack_content(digest);
    if (!digest->incomplete)
        record = g_variant_new("(x@*(^asss^as^as))", COMPLETE_TAG, record, digest->headers,
                               digest->author, digest->author_name, digest->aliases,
                               digest->authentication_results);
    return record;
}
