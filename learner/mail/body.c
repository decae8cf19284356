#include "learner/mail/body.h"

#include "learner/mail/body-private.h"
#include "learner/mail/decode.h"
#include "learner/mail/document-kind.h"
#include "learner/mail/html.h"
#include "learner/mail/links.h"
#include "learner/mail/parse.h"

#include <string.h>

/* An alternative with fewer bytes of text than this may be a stub, or all pictures. */
enum {
    STUB_LENGTH = 200
};

/* Where in the message the walk is. */
typedef struct {
    WfByteRange entity; /* what the tree of parts was parsed from */
    guint depth;
    WfVisible *visible;
} Place;

static void read_object(WfBodyWalk *walk, Place place, GMimeObject *object);
static void read_message(WfBodyWalk *walk, Place place, const WfFields *fields);

static gboolean has_parameter(GMimeContentType *type, const char *name, const char *value)
{
    const char *found = type ? g_mime_content_type_get_parameter(type, name) : NULL;
    return found && g_ascii_strcasecmp(found, value) == 0;
}

static gboolean is_body_type(GMimeContentType *type)
{
    return g_mime_content_type_is_type(type, "text", "plain") ||
           g_mime_content_type_is_type(type, "text", "html");
}

/* `type` is NULL for text that declares nothing. */
static void read_text(WfBodyWalk *walk, WfVisible *visible, WfByteRange content,
                      GMimeContentEncoding encoding, GMimeContentType *type)
{
    gboolean is_html = type && g_mime_content_type_is_type(type, "text", "html");
    gsize limit = MIN(is_html ? WF_HTML_MAX : WF_PLAIN_MAX, WF_DECODED_MAX - walk->decoded_bytes);
    if (limit == 0 || wf_visible_is_full(visible))
        return;
    g_autoptr(GBytes) bytes = wf_decode_transfer(content, encoding, limit);
    walk->decoded_bytes += g_bytes_get_size(bytes);
    g_autoptr(GBytes) utf8 = wf_charsets_read_text(
        walk->reader, bytes, type ? g_mime_content_type_get_parameter(type, "charset") : NULL,
        is_html);

    wf_visible_start_paragraph(visible);
    if (is_html)
        wf_html_read(wf_range_of_bytes(utf8), visible, walk->hosts);
    else
        wf_visible_add_plain(visible, wf_range_of_bytes(utf8),
                             has_parameter(type, "format", "flowed"),
                             has_parameter(type, "delsp", "yes"));
}

void wf_body_keep(WfBodyWalk *walk, GBytes *entity)
{
    walk->attached_bytes += g_bytes_get_size(entity);
    walk->entities = g_slist_prepend(walk->entities, entity);
}

static void read_attached_message(WfBodyWalk *walk, Place place, GMimePart *part)
{
    GBytes *bytes = wf_decode_transfer(wf_parse_content(place.entity, part),
                                       g_mime_part_get_content_encoding(part),
                                       WF_ATTACHED_MESSAGES_MAX - walk->attached_bytes);
    wf_body_keep(walk, bytes);
    g_auto(WfFields) fields = wf_fields_find(wf_range_of_bytes(bytes));
    if (!wf_visible_is_full(place.visible)) {
        g_autofree char *subject = wf_fields_subject(&fields, walk->reader);
        wf_visible_start_paragraph(place.visible);
        wf_visible_add(place.visible, wf_range_of_string(subject));
    }
    read_message(walk, place, &fields);
}

static gboolean is_picture(GMimeContentType *type, const char *name)
{
    static const char *const extensions[] = {".jpg", ".jpeg", ".png",  ".gif",  ".webp", ".bmp",
                                             ".tif", ".tiff", ".heic", ".heif", ".avif"};
    if (!g_mime_content_type_is_type(type, "application", "octet-stream"))
        return g_mime_content_type_is_type(type, "image", "*");
    const char *extension = name ? strrchr(name, '.') : NULL;
    for (gsize i = 0; extension && i < G_N_ELEMENTS(extensions); i++)
        if (g_ascii_strcasecmp(extension, extensions[i]) == 0)
            return TRUE;
    return FALSE;
}

void wf_body_add_picture(WfBodyWalk *walk, const char *name, WfByteRange content,
                         GMimeContentEncoding encoding, gboolean is_pdf)
{
    if (walk->digest->pictures->len == WF_ATTACHMENTS_MAX)
        return;
    WfPicture picture = {
        .name = wf_visible_line(name, WF_NAME_MAX), .part = walk->leaves, .is_pdf = is_pdf};
    if (walk->flags & WF_READ_PICTURES) {
        picture.data = wf_decode_transfer(content, encoding, WF_MESSAGE_MAX);
        /* The picture's data is copied if it points into the message, because the digest outlives
         * the message. */
        if (g_bytes_get_data(picture.data, NULL) == content.start) {
            g_bytes_unref(picture.data);
            picture.data = g_bytes_new(content.start, wf_range_length(content));
        }
    }
    g_array_append_val(walk->digest->pictures, picture);
}

static void add_attachment(WfBodyWalk *walk, GMimeContentType *type, const char *name)
{
    if (walk->digest->attachments->len == WF_ATTACHMENTS_MAX)
        return;
    g_autofree char *declared = g_mime_content_type_get_mime_type(type);
    g_autofree char *lower = g_ascii_strdown(declared, -1);
    WfAttachment attachment = {wf_visible_line(name, WF_NAME_MAX),
                               wf_visible_line(lower, WF_NAME_MAX)};
    g_array_append_val(walk->digest->attachments, attachment);
}

/* Has GMime read the name again if it may have lost or misread some of it. */
static const char *file_name(WfReader *reader, GMimePart *part)
{
    static const char *const names[] = {"Content-Disposition", "Content-Type"};
    GMimeHeaderList *headers = g_mime_object_get_header_list(GMIME_OBJECT(part));
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        GMimeHeader *header = g_mime_header_list_get_header(headers, names[i]);
        const char *raw = header ? g_mime_header_get_raw_value(header) : NULL;
        if (!raw || (g_str_is_ascii(raw) && !strstr(raw, "=?")))
            continue;
        g_autofree char *meant = wf_charsets_read_header(reader, wf_range_of_string(raw));
        if (strstr(raw, "=?=") || !g_str_equal(meant, raw)) {
            g_autofree char *mended = wf_value_unfold(wf_range_of_string(meant));
            g_mime_header_set_raw_value(header, mended);
        }
    }
    return g_mime_part_get_filename(part);
}

static void read_leaf(WfBodyWalk *walk, Place place, GMimePart *part)
{
    const char *name = file_name(walk->reader, part);
    GMimeContentType *type = g_mime_object_get_content_type(GMIME_OBJECT(part));
    gboolean is_attached = g_mime_part_is_attachment(part);
    gboolean is_text = is_body_type(type);
    gboolean is_message = g_mime_content_type_is_type(type, "message", "rfc822") ||
                          g_mime_content_type_is_type(type, "message", "global");

    if (name || is_attached || !(is_text || is_message))
        add_attachment(walk, type, name);
    if (is_message) {
        read_attached_message(walk, place, part);
        return;
    }
    WfByteRange content = wf_parse_content(place.entity, part);
    GMimeContentEncoding encoding = g_mime_part_get_content_encoding(part);
    WfDocumentKind kind;
    if (is_text && !is_attached)
        read_text(walk, place.visible, content, encoding, type);
    else if (wf_document_kind_find(type, name, content, encoding, &kind))
        wf_body_add_document(walk, kind, name, type, content, encoding);
    else if (is_picture(type, name))
        wf_body_add_picture(walk, name, content, encoding, FALSE);
    walk->leaves++;
}

/* Mail programs show the last alternative, so that one counts unless it says next to nothing. */
static void read_alternatives(WfBodyWalk *walk, Place place, GMimeMultipart *multipart)
{
    WfVisible *outer = place.visible;
    g_autofree char *best = g_strdup("");
    for (int i = 0; i < g_mime_multipart_get_count(multipart); i++) {
        WfVisible visible = wf_visible_new(wf_visible_is_full(outer) ? 0 : outer->limit);
        place.visible = &visible;
        read_object(walk, place, g_mime_multipart_get_part(multipart, i));
        char *text = wf_visible_finish(&visible);
        gboolean is_better = strlen(text) >= MIN(STUB_LENGTH, (strlen(best) + 1) / 2);
        g_free(is_better ? best : text);
        best = is_better ? text : best;
    }
    wf_visible_start_paragraph(outer);
    wf_visible_add_plain(outer, wf_range_of_string(best), FALSE, FALSE);
}

static void read_multipart(WfBodyWalk *walk, Place place, GMimeMultipart *multipart)
{
    GMimeContentType *type = g_mime_object_get_content_type(GMIME_OBJECT(multipart));
    const char *prologue = g_mime_multipart_get_prologue(multipart);
    /* When the boundary is wrong, all of the text ends up before the first part. */
    if (g_mime_multipart_get_count(multipart) == 0 && prologue)
        read_text(walk, place.visible, wf_range_of_string(prologue), GMIME_CONTENT_ENCODING_DEFAULT,
                  NULL);
    else if (g_mime_content_type_is_type(type, "multipart", "alternative"))
        read_alternatives(walk, place, multipart);
    else
        for (int i = 0; i < g_mime_multipart_get_count(multipart); i++)
            read_object(walk, place, g_mime_multipart_get_part(multipart, i));
}

static void read_object(WfBodyWalk *walk, Place place, GMimeObject *object)
{
    if (++place.depth > WF_DEPTH_MAX)
        return;
    if (GMIME_IS_MULTIPART(object))
        read_multipart(walk, place, GMIME_MULTIPART(object));
    else if (GMIME_IS_PART(object))
        read_leaf(walk, place, GMIME_PART(object));
}

/* Most mail is a single part of text, which is read here without the cost of GMime's parser.
 * Returns FALSE for any other message. */
static gboolean read_lone_text(WfBodyWalk *walk, Place place, const WfFields *fields)
{
    g_autofree char *declared = wf_value_unfold(fields->first[WF_HEADER_CONTENT_TYPE]);
    g_autofree char *disposition = wf_value_unfold(fields->first[WF_HEADER_CONTENT_DISPOSITION]);
    g_autofree char *encoding = wf_value_unfold(fields->first[WF_HEADER_CONTENT_ENCODING]);
    if ((*declared && !wf_name_has_prefix(wf_range_of_string(declared), "text/")) ||
        (*disposition && g_ascii_strcasecmp(disposition, "inline") != 0) ||
        strlen(declared) > WF_NAME_MAX)
        return FALSE;
    g_autoptr(GMimeContentType) type = *declared ? g_mime_content_type_parse(NULL, declared) : NULL;
    if (type && (!is_body_type(type) || g_mime_content_type_get_parameter(type, "name")))
        return FALSE;
    read_text(walk, place.visible, fields->body, g_mime_content_encoding_from_string(encoding),
              type);
    walk->leaves++;
    return TRUE;
}

static void read_message(WfBodyWalk *walk, Place place, const WfFields *fields)
{
    if (read_lone_text(walk, place, fields))
        return;
    place.entity = fields->entity;
    g_autoptr(GMimeObject) root = wf_parse(place.entity, &walk->usage);
    if (root)
        read_object(walk, place, root);
}

void wf_body_read_entity(WfBodyWalk *walk, const WfFields *fields, WfVisible *visible)
{
    read_message(walk, (Place){.visible = visible}, fields);
}

void wf_body_read(const WfFields *fields, WfReadFlags flags, WfReader *reader, WfDigest *digest)
{
    WfBodyWalk walk = {
        .digest = digest, .flags = flags, .reader = reader, .hosts = g_ptr_array_new()};
    WfVisible visible = wf_visible_new(WF_DIGEST_TEXT_MAX);
    wf_body_read_entity(&walk, fields, &visible);
    g_free(digest->text);
    digest->text = wf_visible_finish(&visible);
    wf_body_read_documents(&walk);
    g_slist_free_full(walk.entities, (GDestroyNotify)g_bytes_unref);

    wf_links_find(walk.hosts, digest->text);
    g_ptr_array_add(walk.hosts, NULL);
    g_strfreev(digest->link_hosts);
    digest->link_hosts = (GStrv)g_ptr_array_free(walk.hosts, FALSE);
}
