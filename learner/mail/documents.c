/* Adds to a digest what its documents hold. That happens once the message's own text is finished,
 * so that this text, and with it the message's id, is the same whether or not the decoder works. */
#include "learner/mail/body-private.h"

#include "learner/mail/decode.h"
#include "learner/mail/document-decoder.h"
#include "learner/mail/document-kind.h"

#include <string.h>

enum {
    /* A message with fewer characters than this, quotations aside, is only a covering note for its
     * PDFs. A scanner's standard text has up to about 400. */
    COVERING_NOTE_MAX = 500,
    /* From this length on, a text may have been wrapped otherwise in another copy of it. */
    WRAPPED_MIN = 60,
};

typedef struct {
    WfDocumentKind kind;
    char *name, *charset; /* the second may be NULL */
    WfByteRange content;
    GMimeContentEncoding encoding;
} Unopened;

void wf_body_add_document(WfBodyWalk *walk, WfDocumentKind kind, const char *name,
                          GMimeContentType *type, WfByteRange content,
                          GMimeContentEncoding encoding)
{
    if (kind == WF_DOCUMENT_PDF)
        wf_body_add_picture(walk, name, content, encoding, TRUE);
    if ((walk->flags & WF_READ_NO_DOCUMENTS) || walk->documents_met++ >= WF_ATTACHMENTS_MAX)
        return;
    Unopened *document = g_new(Unopened, 1);
    *document =
        (Unopened){kind, wf_visible_line(name, WF_NAME_MAX),
                   type ? g_strdup(g_mime_content_type_get_parameter(type, "charset")) : NULL,
                   content, encoding};
    g_queue_push_tail(kind == WF_DOCUMENT_PDF ? &walk->pdfs : &walk->unopened, document);
}

static void unopened_free(void *data)
{
    Unopened *document = data;
    g_free(document->name);
    g_free(document->charset);
    g_free(document);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Unopened, unopened_free)

/* RFC 5545 folds lines by bytes, even inside a character, so they are joined before decoding. */
static GBytes *calendar_in_utf8(WfBodyWalk *walk, const Unopened *document)
{
    g_autoptr(GBytes) bytes =
        wf_decode_transfer(document->content, document->encoding, WF_CALENDAR_MAX);
    WfByteRange rest = wf_range_of_bytes(bytes);
    if (wf_range_has_prefix(rest, "\xff\xfe") || wf_range_has_prefix(rest, "\xfe\xff"))
        return wf_decode_charset(bytes, "utf-16");
    GByteArray *unfolded = g_byte_array_new();
    while (rest.start < rest.end) {
        WfByteRange line = wf_range_take_line(&rest);
        if (wf_range_has_prefix(rest, " ") || wf_range_has_prefix(rest, "\t")) {
            rest.start++;
            while (line.end > line.start && (line.end[-1] == '\n' || line.end[-1] == '\r'))
                line.end--;
        }
        g_byte_array_append(unfolded, (const guint8 *)line.start, wf_range_length(line));
    }
    g_autoptr(GBytes) text = g_byte_array_free_to_bytes(unfolded);
    return wf_charsets_read_text(walk->reader, text, document->charset, FALSE);
}

static gsize room_left(const WfDigest *digest)
{
    gsize taken = strlen(digest->text) + strlen("\n\n");
    return WF_DIGEST_TEXT_MAX - MIN(taken, WF_DIGEST_TEXT_MAX);
}

static char *without_white_space(const char *text)
{
    GString *kept = g_string_new(NULL);
    for (; *text; text++)
        if (*text != ' ' && *text != '\n')
            g_string_append_c(kept, *text);
    return g_string_free(kept, FALSE);
}

/* An invitation often comes twice, and it and winmail.dat often repeat the body, wrapped otherwise.
 * Words that are counted twice would weigh more than they should. */
static gboolean is_repeated(const WfDigest *digest, const char *text)
{
    if (strlen(text) < WRAPPED_MIN) {
        /* A short text must match as whole words, or "party" would be found in "counterparty". */
        for (const char *at = digest->text; (at = strstr(at, text)); at++)
            if ((at == digest->text || g_ascii_isspace(at[-1])) &&
                (!at[strlen(text)] || g_ascii_isspace(at[strlen(text)])))
                return TRUE;
        return FALSE;
    }
    g_autofree char *known = without_white_space(digest->text);
    g_autofree char *wanted = without_white_space(text);
    return strstr(known, wanted) != NULL;
}

static void append_text(WfDigest *digest, WfVisible *visible)
{
    g_autofree char *text = wf_visible_finish(visible);
    if (!*text || is_repeated(digest, text))
        return;
    g_autofree char *before = digest->text;
    digest->text = g_strconcat(before, *before ? "\n\n" : "", text, NULL);
}

static void append_plain(WfDigest *digest, WfByteRange text, gsize limit)
{
    WfVisible visible = wf_visible_new(MIN(limit, room_left(digest)));
    wf_visible_add_plain(&visible, text, FALSE, FALSE);
    append_text(digest, &visible);
}

static void read_calendar_texts(WfDigest *digest, WfByteRange texts)
{
    for (guint count = 0; count < WF_CALENDAR_TEXTS_MAX && texts.start < texts.end; count++) {
        WfByteRange text = wf_range_head(texts, strnlen(texts.start, wf_range_length(texts)));
        append_plain(digest, text, WF_DIGEST_TEXT_MAX);
        texts.start = wf_range_head(texts, wf_range_length(text) + 1).end;
    }
}

/* What is signed is mostly a MIME entity. But a file can be signed as it is, as "invoice.pdf.p7m",
 * and some programs sign bare text. */
static void read_entity(WfBodyWalk *walk, const char *name, GBytes *content)
{
    WfByteRange bytes = wf_range_of_bytes(content);
    wf_body_keep(walk, g_bytes_ref(content));
    g_auto(WfFields) fields = wf_fields_find(bytes);
    if (fields.is_mail && fields.entity.start) {
        WfVisible visible = wf_visible_new(room_left(walk->digest));
        wf_body_read_entity(walk, &fields, &visible);
        append_text(walk->digest, &visible);
    } else if (wf_has_pdf_header(bytes)) {
        wf_body_add_document(walk, WF_DOCUMENT_PDF, name, NULL, bytes,
                             GMIME_CONTENT_ENCODING_BINARY);
    } else if (bytes.start < bytes.end && !memchr(bytes.start, '\0', wf_range_length(bytes))) {
        g_autoptr(GBytes) start =
            g_bytes_new_from_bytes(content, 0, MIN(wf_range_length(bytes), WF_PLAIN_MAX));
        g_autoptr(GBytes) utf8 = wf_decode_charset(start, NULL);
        append_plain(walk->digest, wf_range_of_bytes(utf8), WF_DIGEST_TEXT_MAX);
    }
}

static WfDocumentOutcome read_document(WfBodyWalk *walk, const Unopened *document,
                                       WfAllowance *allowance)
{
    if (walk->digest->documents->len >= WF_DOCUMENTS_MAX)
        return WF_DOCUMENT_TOO_MANY;
    if (!wf_document_decoder_reads(document->kind))
        return WF_DOCUMENT_NO_DECODER;
    g_autoptr(GBytes) bytes =
        document->kind == WF_DOCUMENT_CALENDAR
            ? calendar_in_utf8(walk, document)
            : wf_decode_transfer(document->content, document->encoding, WF_MESSAGE_MAX);
    g_autoptr(GBytes) content = NULL;
    WfDocumentOutcome outcome =
        wf_document_decode(document->kind, bytes, WF_ATTACHED_MESSAGES_MAX - walk->attached_bytes,
                           allowance, &content);
    if (outcome != WF_DOCUMENT_READ)
        return outcome;
    if (document->kind == WF_DOCUMENT_CALENDAR)
        read_calendar_texts(walk->digest, wf_range_of_bytes(content));
    else if (document->kind == WF_DOCUMENT_PDF)
        append_plain(walk->digest, wf_range_of_bytes(content), WF_PDF_TEXT_MAX);
    else
        read_entity(walk, document->name, content);
    return outcome;
}

/* Reading a document may add others to the queue. */
static void read_queue(WfBodyWalk *walk, GQueue *queue, WfAllowance *allowance)
{
    WfDigest *digest = walk->digest;
    while (!g_queue_is_empty(queue)) {
        g_autoptr(Unopened) document = g_queue_pop_head(queue);
        if (document->kind == WF_DOCUMENT_PDF && room_left(digest) < WF_NAME_MAX)
            continue;
        gsize start = strlen(digest->text);
        WfDocumentOutcome outcome = read_document(walk, document, allowance);
        wf_digest_add_document(digest, document->name, document->kind, outcome, start,
                               strlen(digest->text));
    }
}

static gboolean says_little(const char *text)
{
    glong characters = 0;
    for (WfByteRange rest = wf_range_of_string(text); rest.start < rest.end;) {
        WfByteRange line = wf_range_take_line(&rest);
        if (wf_range_has_prefix(line, "--\n"))
            break; /* The rest is a signature. */
        if (*line.start != '>')
            characters += g_utf8_strlen(line.start, (gssize)wf_range_length(line));
    }
    return characters < COVERING_NOTE_MAX;
}

void wf_body_read_documents(WfBodyWalk *walk)
{
    if (walk->documents_met == 0)
        return;
    /* A character set that is declared in a document says nothing of the message's headers. */
    WfReader *outer = walk->reader;
    WfReader inner = {0};
    walk->reader = &inner;
    gint64 allowed = WF_DECODING_SECONDS_MAX * G_TIME_SPAN_SECOND;
    WfAllowance allowance = wf_allowance_new(allowed);
    read_queue(walk, &walk->unopened, &allowance);
    if (says_little(walk->digest->text))
        read_queue(walk, &walk->pdfs, &allowance);
    g_queue_clear_full(&walk->pdfs, unopened_free);
    walk->digest->decoding_time = allowed - allowance.left;
    walk->reader = outer;
    g_free(inner.declared);
}
