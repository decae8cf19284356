#include "learner/mail/fields.h"

#include "learner/mail/faulty-charsets.h"
#include "learner/mail/gmime.h"
#include "learner/mail/visible.h"

#include <string.h>

/* WF_HEADER_KINDS for a header that we do not use. */
static WfHeaderKind kind_of(WfByteRange name)
{
    static const char *const names[WF_HEADER_KINDS] = {
        [WF_HEADER_FROM] = "from",
        [WF_HEADER_TO] = "to",
        [WF_HEADER_CC] = "cc",
        [WF_HEADER_SUBJECT] = "subject",
        [WF_HEADER_DATE] = "date",
        [WF_HEADER_RECEIVED] = "received",
        [WF_HEADER_MESSAGE_ID] = "message-id",
        [WF_HEADER_REFERENCES] = "references",
        [WF_HEADER_IN_REPLY_TO] = "in-reply-to",
        [WF_HEADER_LIST_ID] = "list-id",
        [WF_HEADER_REPLY_TO] = "reply-to",
        [WF_HEADER_ORIGINAL_FROM] = "x-original-from",
        [WF_HEADER_ORIGINAL_SENDER] = "x-original-sender",
        [WF_HEADER_ORIGINAL_RESULTS] = "x-original-authentication-results",
        [WF_HEADER_MAIL_FROM] = "x-mailfrom",
        [WF_HEADER_ORIGINAL_TO] = "x-original-to",
        [WF_HEADER_DELIVERED_TO] = "delivered-to",
        [WF_HEADER_ENVELOPE_TO] = "envelope-to",
        [WF_HEADER_X_ENVELOPE_TO] = "x-envelope-to",
        [WF_HEADER_CONTENT_TYPE] = "content-type",
        [WF_HEADER_CONTENT_ENCODING] = "content-transfer-encoding",
        [WF_HEADER_CONTENT_DISPOSITION] = "content-disposition",
        [WF_HEADER_AUTHENTICATION_RESULTS] = "authentication-results",
        [WF_HEADER_OUR_STATUS] = "x-whyfolder-status",
        [WF_HEADER_OUR_FOLDER] = "x-whyfolder-folder",
        [WF_HEADER_OUR_REASON] = "x-whyfolder-reason",
    };
    char initial = g_ascii_tolower(*name.start);
    WfHeaderKind kind = 0;
    while (kind < WF_HEADER_KINDS && !(names[kind][0] == initial && wf_name_is(name, names[kind])))
        kind++;
    return kind;
}

static void note_field(WfFields *fields, const WfRawHeader *field)
{
    WfHeaderValue value = {kind_of(field->name), wf_range_head(field->value, WF_HEADER_LENGTH_MAX)};
    if (value.kind == WF_HEADER_KINDS)
        return;
    g_array_append_val(fields->all, value);
    if (!fields->first[value.kind].start)
        fields->first[value.kind] = value.value;
}

WfFields wf_fields_find(WfByteRange message)
{
    WfByteRange rest = wf_header_start(message);
    while (wf_line_is_empty(rest))
        wf_range_take_line(&rest);
    WfFields fields = {.all = g_array_new(FALSE, FALSE, sizeof(WfHeaderValue)),
                       .head = {rest.start, rest.start},
                       .body = rest};

    WfRawHeader field;
    for (guint count = 0; count < WF_HEADERS_MAX && wf_header_next(&rest, &field); count++) {
        if (wf_range_length(field.name) == 0) {
            if (!fields.is_mail && memchr(field.whole.start, '\0', wf_range_length(field.whole)))
                break;
            continue;
        }
        note_field(&fields, &field);
        if (!fields.entity.start && wf_name_has_prefix(field.name, "Content-"))
            fields.entity = (WfByteRange){field.whole.start, message.end};
        fields.head.end = fields.body.start = field.whole.end;
        fields.is_mail |= count == 0 || fields.all->len > 0;
    }
    if (wf_header_next(&rest, &field))
        fields.body.end = fields.body.start;
    else if (fields.body.start == rest.start)
        wf_range_take_line(&fields.body);
    return fields;
}

void wf_fields_clear(WfFields *fields)
{
    g_clear_pointer(&fields->all, g_array_unref);
}

static gboolean respell_word(const GMatchInfo *match, GString *out, G_GNUC_UNUSED gpointer data)
{
    g_autofree char *charset = g_match_info_fetch(match, 1);
    g_autofree char *base64 = g_match_info_fetch(match, 2);
    gsize length = 0;
    g_autofree guchar *bytes = g_base64_decode(base64, &length);
    g_string_append_printf(out, "=?%s?Q?", charset);
    for (gsize i = 0; i < length; i++)
        g_string_append_printf(out, "=%02X", bytes[i]);
    g_string_append(out, "?=");
    return FALSE;
}

/* GMime 3.2.13 loses the base64 words that follow a padded one, which is how most long subjects in
 * Asian scripts are written. It joins the same words rightly in the Q encoding. Takes `line`. */
static char *mend_encoded_words(char *line)
{
    const char *padded = strstr(line, "=?=");
    if (!padded || !strstr(padded + strlen("=?="), "=?"))
        return line;
    g_autoptr(GRegex) word =
        g_regex_new("=\\?([^?\\s]+)\\?[Bb]\\?([^?]*)\\?=", G_REGEX_RAW, 0, NULL);
    char *mended = g_regex_replace_eval(word, line, -1, 0, 0, respell_word, NULL, NULL);
    if (!mended)
        return line;
    g_free(line);
    return mended;
}

char *wf_value_unfold(WfByteRange value)
{
    char *line = g_malloc(wf_range_length(value) + 1), *end = line;
    for (const char *p = value.start; p < value.end; p++)
        if (*p != '\r' && *p != '\n' && *p != '\0')
            *end++ = *p;
    *end = '\0';
    return mend_encoded_words(wf_avoid_faulty_charsets(g_strstrip(line)));
}

char *wf_value_decode(WfByteRange value)
{
    char *line = wf_value_unfold(value);
    if (g_str_is_ascii(line) && !strstr(line, "=?"))
        return line;
    char *text = g_mime_utils_header_decode_text(NULL, line);
    g_free(line);
    return text;
}

char *wf_fields_text(const WfFields *fields, WfHeaderKind kind)
{
    g_autofree char *text = wf_value_decode(fields->first[kind]);
    return wf_visible_line(text, WF_LINE_MAX);
}

char *wf_fields_subject(const WfFields *fields, WfReader *reader)
{
    g_autofree char *value = wf_charsets_read_header(reader, fields->first[WF_HEADER_SUBJECT]);
    g_autofree char *text = wf_value_decode(wf_range_of_string(value));
    return wf_visible_line(text, WF_LINE_MAX);
}
