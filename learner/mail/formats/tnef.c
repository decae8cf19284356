/* Turns Outlook's winmail.dat (MS-OXTNEF) into MIME, so that its parts are then read like any
 * others. Text keeps its character set and gains a label, since iconv cannot load its tables in
 * the sandbox. */
#include "learner/mail/formats/formats.h"

#include "learner/mail/limits.h"

#include <stdio.h>
#include <string.h>
#include <ytnef.h>

/* Every part is in base64 and every parameter is escaped, so this can occur in neither. */
#define BOUNDARY "=_tnef"

enum {
    /* The named property PidLidLocation: where a meeting is. */
    MEETING_PLACE = 0x8208,
    /* An attached message is an interface's identifier, and then TNEF of its own. */
    INTERFACE_ID_SIZE = 16,
    UTF8_CODE_PAGE = 65001,
    WESTERN_CODE_PAGE = 1252,
};

typedef struct {
    const char *bytes; /* NULL if there is no such text */
    gsize length;
    guint32 code_page;
} Text;

static const variableLength *present(const variableLength *value)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    return value && value != MAPI_UNDEFINED && value->data && value->size > 0 ? value : NULL;
}

static const variableLength *find(MAPIProps *properties, guint type, guint id)
{
    guint tag = PROP_TAG(type, id);
    return present(id == MEETING_PLACE ? MAPIFindUserProp(properties, tag)
                                       : MAPIFindProperty(properties, tag));
}

static Text text_of(const variableLength *value, guint32 code_page)
{
    if (!present(value))
        return (Text){0};
    const char *bytes = (const char *)value->data;
    return (Text){bytes, strnlen(bytes, value->size), code_page};
}

/* libytnef has turned a Unicode string into UTF-8, but leaves its size as it was. */
static Text find_text(MAPIProps *properties, guint id, guint32 code_page)
{
    const variableLength *unicode = find(properties, PT_UNICODE, id);
    if (!unicode)
        return text_of(find(properties, PT_STRING8, id), code_page);
    return (Text){(const char *)unicode->data, strlen((const char *)unicode->data), UTF8_CODE_PAGE};
}

static Text either(Text first, Text second)
{
    return first.length > 0 ? first : second;
}

static guint32 number_or(const variableLength *value, guint32 otherwise)
{
    return present(value) && value->size >= 4 ? SwapDWord(value->data, 4) : otherwise;
}

static void append_charset(GString *mime, guint32 code_page)
{
    static const struct {
        guint32 code_page;
        const char *name;
    } names[] = {
        {UTF8_CODE_PAGE, "utf-8"}, {20127, "us-ascii"}, {20866, "koi8-r"}, {21866, "koi8-u"},
        {50220, "iso-2022-jp"},    {51932, "euc-jp"},   {51949, "euc-kr"}, {54936, "gb18030"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
        if (names[i].code_page == code_page) {
            g_string_append(mime, names[i].name);
            return;
        }
    if (code_page > 28590 && code_page <= 28606)
        g_string_append_printf(mime, "iso-8859-%u", code_page - 28590);
    else
        g_string_append_printf(mime, "cp%u", code_page);
}

static void append_content(GString *mime, const void *bytes, gsize size)
{
    g_autofree char *encoded = g_base64_encode(bytes, size);
    g_string_append(mime, "\nContent-Transfer-Encoding: base64\n\n");
    g_string_append(mime, encoded);
}

static void add_text(GString *mime, const char *subtype, Text text)
{
    if (text.length == 0)
        return;
    g_string_append_printf(mime, "\n--" BOUNDARY "\nContent-Type: text/%s; charset=", subtype);
    append_charset(mime, text.code_page);
    append_content(mime, text.bytes, text.length);
}

static void add_body(GString *mime, TNEFStruct *tnef, guint32 code_page)
{
    MAPIProps *properties = &tnef->MapiProperties;
    add_text(mime, "plain", find_text(properties, MEETING_PLACE, code_page));
    Text plain = either(find_text(properties, PR_BODY, code_page), text_of(&tnef->body, code_page));
    guint32 html_code_page = number_or(find(properties, PT_LONG, PR_INTERNET_CPID), code_page);
    Text html = either(text_of(find(properties, PT_BINARY, PR_BODY_HTML), html_code_page),
                       find_text(properties, PR_BODY_HTML, html_code_page));
    add_text(mime, plain.length ? "plain" : "html", either(plain, html));
}

/* Outlook often gives no type, though a feature and the term attachment: go by it. */
static char *type_of(Attachment *attachment, Text name)
{
    Text tag = find_text(&attachment->MAPI, PR_ATTACH_MIME_TAG, UTF8_CODE_PAGE);
    g_autofree char *type = g_strndup(tag.length ? tag.bytes : "", MIN(tag.length, WF_NAME_MAX));
    /* Outlook keeps clear-signed mail as one attachment, which has its own MIME headers. */
    if (g_ascii_strcasecmp(type, "multipart/signed") == 0)
        return g_strdup("message/rfc822");
    if (g_regex_match_simple("^(?!multipart/)[-+.\\w]+/[-+.\\w]+\\z", type,
                             G_REGEX_RAW | G_REGEX_CASELESS, 0))
        return g_steal_pointer(&type);
    gboolean is_pdf =
        name.length > 4 && g_ascii_strncasecmp(name.bytes + name.length - 4, ".pdf", 4) == 0;
    return g_strdup(is_pdf ? "application/pdf" : "application/octet-stream");
}

static void add_attachment(GString *mime, Attachment *attachment, guint32 code_page)
{
    MAPIProps *properties = &attachment->MAPI;
    Text name = either(find_text(properties, PR_ATTACH_LONG_FILENAME, code_page),
                       either(text_of(&attachment->Title, code_page),
                              find_text(properties, PR_DISPLAY_NAME, code_page)));
    const variableLength *file = present(&attachment->FileData);
    const variableLength *object = find(properties, PT_OBJECT, PR_ATTACH_DATA_OBJ);
    variableLength data = {0};
    if (object && object->size > INTERFACE_ID_SIZE)
        data = (variableLength){object->data + INTERFACE_ID_SIZE, object->size - INTERFACE_ID_SIZE};
    else if (file || (file = find(properties, PT_BINARY, PR_ATTACH_DATA_OBJ)))
        data = *file;
    if (data.size == 0 && name.length == 0)
        return;

    g_autofree char *type =
        object ? g_strdup("application/octet-stream") : type_of(attachment, name);
    g_string_append_printf(
        mime, "\n--" BOUNDARY "\nContent-Type: %s\nContent-Disposition: attachment", type);
    if (name.length > 0) {
        g_string_append(mime, "; filename*=");
        append_charset(mime, name.code_page);
        g_string_append(mime, "''");
        for (gsize i = 0; i < MIN(name.length, WF_LINE_MAX); i++)
            g_string_append_printf(mime, "%%%02X", (guchar)name.bytes[i]);
    }
    append_content(mime, data.data, data.size);
}

WfReply wf_tnef_read(GBytes *document, GBytes **content)
{
    gsize size = 0;
    BYTE *bytes = (BYTE *)g_bytes_get_data(document, &size);
    TNEFStruct tnef = {0};
    TNEFInitialize(&tnef);
    /* What a failed parse leaves is not safe to free. The client ends this process after it. */
    if (size == 0 || TNEFParseMemory(bytes, (long)size, &tnef) != 0)
        return WF_REPLY_CORRUPT;

    guint32 code_page = number_or(&tnef.CodePage, WESTERN_CODE_PAGE);
    GString *mime = g_string_new("Content-Type: multipart/mixed; boundary=\"" BOUNDARY "\"\n");
    gsize empty = mime->len;
    add_body(mime, &tnef, code_page);
    for (Attachment *attachment = &tnef.starting_attach; attachment; attachment = attachment->next)
        add_attachment(mime, attachment, code_page);
    if (mime->len == empty)
        g_string_truncate(mime, 0);
    else
        g_string_append(mime, "\n--" BOUNDARY "--\n");
    TNEFFree(&tnef);
    *content = g_string_free_to_bytes(mime);
    return WF_REPLY_DONE;
}
