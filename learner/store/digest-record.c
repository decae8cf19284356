#include "learner/store/digest-record.h"

#include "learner/message.h"

/* The record of an incomplete digest is its content alone, which starts with the time of arrival.
 * That of a complete one starts with a number that is no time, and then has content, headers
 * and documents. The number also says whether a document awaits the decoder. */
#define CONTENT_TYPE "(xsssssssasasasa(ss)a(su))"
#define HEADERS_TYPE "(asssasas)"
#define DOCUMENTS_TYPE "a(syyuu)"
#define COMPLETE_TYPE "(x" CONTENT_TYPE HEADERS_TYPE DOCUMENTS_TYPE ")"
#define COMPLETE_TAG G_MININT64
#define AWAITING_TAG (G_MININT64 + 1)

/* Thousands of records are read for one web page. These two avoid GVariant's format strings,
 * which take longer to interpret than the values take to copy. */
static void unpack_string(GVariant *record, gsize field, char **string)
{
    g_autoptr(GVariant) value = g_variant_get_child_value(record, field);
    g_free(*string);
    *string = g_variant_dup_string(value, NULL);
}

static void unpack_strings(GVariant *record, gsize field, GStrv *strings)
{
    g_autoptr(GVariant) value = g_variant_get_child_value(record, field);
    g_strfreev(*strings);
    *strings = g_variant_dup_strv(value, NULL);
}

static void unpack_content(GVariant *record, WfDigest *digest)
{
    g_variant_get_child(record, 0, "x", &digest->arrived);
    digest->arrived = wf_time_clamp(digest->arrived);

    gsize field = 1;
    char **texts[] = {&digest->message_id, &digest->from, &digest->from_name,       &digest->list,
                      &digest->subject,    &digest->text, &digest->delivered_reason};
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
        unpack_string(record, field++, texts[i]);
    GStrv *lists[] = {&digest->recipients, &digest->references, &digest->link_hosts};
    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++)
        unpack_strings(record, field++, lists[i]);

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
    gsize field = 0;
    unpack_strings(record, field++, &digest->headers);
    unpack_string(record, field++, &digest->author);
    unpack_string(record, field++, &digest->author_name);
    unpack_strings(record, field++, &digest->aliases);
    unpack_strings(record, field, &digest->authentication_results);
}

static void unpack_documents(GVariant *record, WfDigest *digest)
{
    GVariantIter parts;
    const char *name;
    guint8 kind, outcome;
    guint32 start, end;
    g_variant_iter_init(&parts, record);
    while (g_variant_iter_next(&parts, "(&syyuu)", &name, &kind, &outcome, &start, &end))
        wf_digest_add_document(digest, name, kind, outcome, start, end);
}

static gboolean has_tag(WfSlice value, gint64 tag)
{
    return value.size >= sizeof tag && memcmp(value.data, &tag, sizeof tag) == 0;
}

static gboolean is_complete(WfSlice value)
{
    return has_tag(value, COMPLETE_TAG) || has_tag(value, AWAITING_TAG);
}

gboolean wf_digest_wants_reading(WfTxn *txn, const WfId *id)
{
    WfSlice value;
    if (!wf_txn_get(txn, WF_TABLE_DIGESTS, WF_SLICE(*id), &value) || has_tag(value, COMPLETE_TAG))
        return FALSE;
    g_autoptr(WfDigest) digest = is_complete(value) ? wf_digest_record_read(id, value) : NULL;
    return !digest || wf_digest_is_worth_retrying(digest);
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
        g_autoptr(GVariant) documents = g_variant_get_child_value(record, 3);
        unpack_content(content, digest);
        unpack_headers(headers, digest);
        unpack_documents(documents, digest);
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

static GVariant *pack_documents(const WfDigest *digest)
{
    GVariantBuilder parts;
    g_variant_builder_init(&parts, G_VARIANT_TYPE(DOCUMENTS_TYPE));
    for (guint i = 0; i < digest->documents->len; i++) {
        const WfDocumentPart *part = &g_array_index(digest->documents, WfDocumentPart, i);
        g_variant_builder_add(&parts, "(syyuu)", part->name, part->kind, part->outcome, part->start,
                              part->end);
    }
    return g_variant_builder_end(&parts);
}

GVariant *wf_digest_record_new(const WfDigest *digest)
{
    if (digest->incomplete)
        return pack_content(digest);
    gint64 tag = wf_digest_awaits_decoder(digest) ? AWAITING_TAG : COMPLETE_TAG;
    return g_variant_new("(x@*(^asss^as^as)@*)", tag, pack_content(digest), digest->headers,
                         digest->author, digest->author_name, digest->aliases,
                         digest->authentication_results, pack_documents(digest));
}
