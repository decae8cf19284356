#include "learner/mail/document-kind.h"

#include "learner/mail/decode.h"

#include <string.h>

enum {
    /* Enough of a part's encoded bytes to hold any of the signatures below. */
    ENCODED_START = 128,
    PDF_HEADER_WITHIN = 1024,
};

/* Each list ends at its first NULL. */
static const struct {
    const char *signature, *subtypes[4], *extensions[3];
} kinds[WF_DOCUMENT_KINDS] = {
    [WF_DOCUMENT_CALENDAR] = {"BEGIN:VCALENDAR", {"calendar", "ics"}, {".ics", ".ical"}},
    [WF_DOCUMENT_SIGNED] = {NULL, {"pkcs7-mime", "x-pkcs7-mime"}, {".p7m"}},
    [WF_DOCUMENT_TNEF] = {"\x78\x9f\x3e\x22", {"ms-tnef", "vnd.ms-tnef"}, {NULL}},
    [WF_DOCUMENT_PDF] = {"%PDF-", {"pdf", "x-pdf", "acrobat"}, {".pdf"}},
};

static gboolean is_among(const char *text, const char *const *list)
{
    while (text && *list && g_ascii_strcasecmp(text, *list) != 0)
        list++;
    return text && *list;
}

gboolean wf_document_kind_find(GMimeContentType *type, const char *name, WfByteRange content,
                               GMimeContentEncoding encoding, WfDocumentKind *kind)
{
    g_autoptr(GBytes) start =
        wf_decode_transfer(wf_range_head(content, ENCODED_START), encoding, ENCODED_START);
    for (*kind = 0; *kind < WF_DOCUMENT_KINDS; ++*kind)
        if (kinds[*kind].signature &&
            wf_range_has_prefix(wf_range_of_bytes(start), kinds[*kind].signature))
            return TRUE;
    for (*kind = 0; *kind < WF_DOCUMENT_KINDS; ++*kind)
        if (is_among(g_mime_content_type_get_media_subtype(type), kinds[*kind].subtypes))
            return TRUE;
    if (!name || g_mime_content_type_is_type(type, "image", "*"))
        return FALSE;
    for (*kind = 0; *kind < WF_DOCUMENT_KINDS; ++*kind)
        if (is_among(strrchr(name, '.'), kinds[*kind].extensions))
            return TRUE;
    return FALSE;
}

gboolean wf_has_pdf_header(WfByteRange file)
{
    const char *signature = kinds[WF_DOCUMENT_PDF].signature;
    gsize length = MIN(wf_range_length(file), PDF_HEADER_WITHIN);
    return length > 0 && memmem(file.start, length, signature, strlen(signature));
}
