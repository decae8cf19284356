/* A digest as bytes, in which a worker process hands it over. */
#include "learner/mail/isolate.h"

#include "learner/mail/header.h"

#include <string.h>

/* A new field that parsing fills in must be added below, and then this size raised. */
G_STATIC_ASSERT(sizeof(void *) != 8 || sizeof(WfDigest) == 200);

static const gsize strings[] = {
    offsetof(WfDigest, message_id),       offsetof(WfDigest, from),
    offsetof(WfDigest, from_name),        offsetof(WfDigest, list),
    offsetof(WfDigest, subject),          offsetof(WfDigest, text),
    offsetof(WfDigest, author),           offsetof(WfDigest, author_name),
    offsetof(WfDigest, delivered_folder), offsetof(WfDigest, delivered_reason),
};

static const gsize lists[] = {
    offsetof(WfDigest, recipients), offsetof(WfDigest, references),
    offsetof(WfDigest, link_hosts), offsetof(WfDigest, headers),
    offsetof(WfDigest, aliases),    offsetof(WfDigest, authentication_results),
};

typedef struct {
    WfId id;
    gint64 arrived, decoding_time;
    double delivered_confidence;
    guint32 delivered_status, incomplete, attachments, pictures;
    guint64 documents;
} Numbers;

/* The bytes are a run of pieces, each after its length. */
static void put(GByteArray *out, const void *bytes, gsize size)
{
    g_byte_array_append(out, (const guint8 *)&(guint32){size}, sizeof(guint32));
    g_byte_array_append(out, bytes, size);
}

static void put_string(GByteArray *out, const char *string)
{
    put(out, string, strlen(string));
}

static void put_number(GByteArray *out, guint32 number)
{
    put(out, &number, sizeof number);
}

GBytes *wf_digest_pack(const WfDigest *digest)
{
    GByteArray *out = g_byte_array_new();
    Numbers numbers = {digest->id,
                       digest->arrived,
                       digest->decoding_time,
                       digest->delivered_confidence,
                       digest->delivered_status,
                       digest->incomplete,
                       digest->attachments->len,
                       digest->pictures->len,
                       digest->documents->len};
    put(out, &numbers, sizeof numbers);
    for (gsize i = 0; i < G_N_ELEMENTS(strings); i++)
        put_string(out, G_STRUCT_MEMBER(char *, digest, strings[i]));
    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++) {
        GStrv list = G_STRUCT_MEMBER(GStrv, digest, lists[i]);
        put_number(out, g_strv_length(list));
        for (; *list; list++)
            put_string(out, *list);
    }
    for (guint i = 0; i < numbers.attachments; i++) {
        const WfAttachment *attachment = &g_array_index(digest->attachments, WfAttachment, i);
        put_string(out, attachment->name);
        put_string(out, attachment->type);
    }
    for (guint i = 0; i < numbers.pictures; i++) {
        const WfPicture *picture = &g_array_index(digest->pictures, WfPicture, i);
        put_string(out, picture->name);
        put_number(out, picture->part);
        put_number(out, picture->is_pdf);
        put_number(out, picture->data != NULL);
        if (picture->data)
            put(out, g_bytes_get_data(picture->data, NULL), g_bytes_get_size(picture->data));
    }
    for (guint i = 0; i < numbers.documents; i++) {
        const WfDocumentPart *part = &g_array_index(digest->documents, WfDocumentPart, i);
        put_string(out, part->name);
        put(out, (guint32[]){part->kind, part->outcome, part->start, part->end},
            sizeof(guint32[4]));
    }
    return g_byte_array_free_to_bytes(out);
}

/* Past the end, every piece is empty. */
static WfByteRange take(WfByteRange *in)
{
    guint32 size = 0;
    if (wf_range_length(*in) >= sizeof size)
        memcpy(&size, in->start, sizeof size);
    in->start = wf_range_head(*in, sizeof size).end;
    WfByteRange piece = wf_range_head(*in, size);
    in->start = piece.end;
    return piece;
}

static void take_into(WfByteRange *in, void *object, gsize size)
{
    WfByteRange piece = wf_range_head(take(in), size);
    memcpy(object, piece.start, wf_range_length(piece));
}

static char *take_string(WfByteRange *in)
{
    WfByteRange piece = take(in);
    return g_strndup(piece.start, wf_range_length(piece));
}

static guint32 take_number(WfByteRange *in)
{
    guint32 number = 0;
    take_into(in, &number, sizeof number);
    return number;
}

static GStrv take_list(WfByteRange *in)
{
    GPtrArray *list = g_ptr_array_new();
    for (guint32 left = take_number(in); left > 0 && in->start < in->end; left--)
        g_ptr_array_add(list, take_string(in));
    g_ptr_array_add(list, NULL);
    return (GStrv)g_ptr_array_free(list, FALSE);
}

static WfPicture take_picture(WfByteRange *in)
{
    WfPicture picture = {.name = take_string(in)};
    picture.part = take_number(in);
    picture.is_pdf = take_number(in) != 0;
    if (take_number(in)) {
        WfByteRange data = take(in);
        picture.data = g_bytes_new(data.start, wf_range_length(data));
    }
    return picture;
}

WfDigest *wf_digest_unpack(GBytes *bytes)
{
    WfByteRange in = wf_range_of_bytes(bytes);
    Numbers numbers = {0};
    take_into(&in, &numbers, sizeof numbers);
    WfDigest *digest = wf_digest_new();
    digest->id = numbers.id;
    digest->arrived = numbers.arrived;
    digest->decoding_time = numbers.decoding_time;
    digest->delivered_confidence = numbers.delivered_confidence;
    digest->delivered_status = MIN(numbers.delivered_status, WF_STATUS_FILE);
    digest->incomplete = numbers.incomplete != 0;
    for (gsize i = 0; i < G_N_ELEMENTS(strings); i++) {
        g_free(G_STRUCT_MEMBER(char *, digest, strings[i]));
        G_STRUCT_MEMBER(char *, digest, strings[i]) = take_string(&in);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++) {
        g_strfreev(G_STRUCT_MEMBER(GStrv, digest, lists[i]));
        G_STRUCT_MEMBER(GStrv, digest, lists[i]) = take_list(&in);
    }
    for (guint i = 0; i < numbers.attachments && in.start < in.end; i++) {
        WfAttachment attachment = {.name = take_string(&in)};
        attachment.type = take_string(&in);
        g_array_append_val(digest->attachments, attachment);
    }
    for (guint i = 0; i < numbers.pictures && in.start < in.end; i++) {
        WfPicture picture = take_picture(&in);
        g_array_append_val(digest->pictures, picture);
    }
    for (guint i = 0; i < numbers.documents && in.start < in.end; i++) {
        g_autofree char *name = take_string(&in);
        guint32 facts[4] = {0};
        take_into(&in, facts, sizeof facts);
        wf_digest_add_document(digest, name, facts[0], facts[1], facts[2], facts[3]);
    }
    return digest;
}
