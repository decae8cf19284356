#include "learner/digest.h"

#include <string.h>

const char *const wf_document_kind_names[] = {"calendar", "smime", "tnef", "pdf", NULL};
const char *const wf_document_outcome_names[] = {"read",       "encrypted", "damaged",  "too-many",
                                                 "no-decoder", "failed",    "given-up", NULL};
G_STATIC_ASSERT(G_N_ELEMENTS(wf_document_kind_names) == WF_DOCUMENT_KINDS + 1);
G_STATIC_ASSERT(G_N_ELEMENTS(wf_document_outcome_names) == WF_DOCUMENT_OUTCOMES + 1);

static void attachment_clear(gpointer element)
{
    WfAttachment *attachment = element;
    g_free(attachment->name);
    g_free(attachment->type);
}

static void picture_clear(gpointer element)
{
    WfPicture *picture = element;
    g_free(picture->name);
    g_clear_pointer(&picture->data, g_bytes_unref);
    g_clear_pointer(&picture->descriptor, g_bytes_unref);
}

static void document_clear(gpointer element)
{
    g_free(((WfDocumentPart *)element)->name);
}

WfDigest *wf_digest_new(void)
{
    WfDigest *digest = g_new(WfDigest, 1);
    *digest = (WfDigest){
        .message_id = g_strdup(""),
        .from = g_strdup(""),
        .from_name = g_strdup(""),
        .recipients = g_new0(char *, 1),
        .list = g_strdup(""),
        .references = g_new0(char *, 1),
        .subject = g_strdup(""),
        .text = g_strdup(""),
        .link_hosts = g_new0(char *, 1),
        .attachments = g_array_new(FALSE, TRUE, sizeof(WfAttachment)),
        .pictures = g_array_new(FALSE, TRUE, sizeof(WfPicture)),
        .documents = g_array_new(FALSE, TRUE, sizeof(WfDocumentPart)),
        .headers = g_new0(char *, 1),
        .author = g_strdup(""),
        .author_name = g_strdup(""),
        .aliases = g_new0(char *, 1),
        .delivered_folder = g_strdup(""),
        .delivered_reason = g_strdup(""),
        .authentication_results = g_new0(char *, 1),
    };
    g_array_set_clear_func(digest->attachments, attachment_clear);
    g_array_set_clear_func(digest->pictures, picture_clear);
    g_array_set_clear_func(digest->documents, document_clear);
    return digest;
}

void wf_digest_free(WfDigest *digest)
{
    if (!digest)
        return;
    g_free(digest->message_id);
    g_free(digest->from);
    g_free(digest->from_name);
    g_strfreev(digest->recipients);
    g_free(digest->list);
    g_strfreev(digest->references);
    g_free(digest->subject);
    g_free(digest->text);
    g_strfreev(digest->link_hosts);
    g_array_unref(digest->attachments);
    g_array_unref(digest->pictures);
    g_array_unref(digest->documents);
    g_strfreev(digest->headers);
    g_free(digest->author);
    g_free(digest->author_name);
    g_strfreev(digest->aliases);
    g_free(digest->delivered_folder);
    g_free(digest->delivered_reason);
    g_strfreev(digest->authentication_results);
    g_free(digest);
}

const WfDocumentPart *wf_digest_document_at(const WfDigest *digest, const char *text)
{
    guintptr offset = (guintptr)text - (guintptr)digest->text;
    for (guint i = 0; i < digest->documents->len; i++) {
        const WfDocumentPart *part = &g_array_index(digest->documents, WfDocumentPart, i);
        if (offset >= part->start && offset < part->end)
            return part;
    }
    return NULL;
}

void wf_digest_add_document(WfDigest *digest, const char *name, guint32 kind, guint32 outcome,
                            guint32 start, guint32 end)
{
    if (kind >= WF_DOCUMENT_KINDS || outcome >= WF_DOCUMENT_OUTCOMES || start > end ||
        end > strlen(digest->text) || !g_utf8_validate_len(digest->text, start, NULL))
        return;
    WfDocumentPart part = {g_strdup(name), kind, outcome, start, end};
    g_array_append_val(digest->documents, part);
}

char *wf_id_to_hex(const WfId *id)
{
    static const char digits[] = "0123456789abcdef";
    char *hex = g_malloc0(2 * sizeof id->bytes + 1);
    for (gsize i = 0; i < sizeof id->bytes; i++) {
        hex[2 * i] = digits[id->bytes[i] >> 4];
        hex[2 * i + 1] = digits[id->bytes[i] & 0xf];
    }
    return hex;
}

gboolean wf_id_from_hex(const char *hex, WfId *id)
{
    gsize digits = strspn(hex, "0123456789abcdefABCDEF");
    if (digits != 2 * sizeof id->bytes || hex[digits])
        return FALSE;
    for (gsize i = 0; i < sizeof id->bytes; i++)
        id->bytes[i] = g_ascii_xdigit_value(hex[2 * i]) << 4 | g_ascii_xdigit_value(hex[2 * i + 1]);
    return TRUE;
}

guint wf_id_hash(gconstpointer id)
{
    const guint8 *bytes = ((const WfId *)id)->bytes;
    return (guint)bytes[0] << 24 | (guint)bytes[1] << 16 | (guint)bytes[2] << 8 | bytes[3];
}

gboolean wf_id_equal(gconstpointer a, gconstpointer b)
{
    return memcmp(a, b, sizeof(WfId)) == 0;
}
