#include "learner/stamp.h"

#include "learner/mail/limits.h"
#include "learner/mail/visible.h"

#include <string.h>

enum {
    /* RFC 2047's limit for a line with an encoded word, and RFC 5322's for any. */
    LINE_WIDTH = 76,
    LINE_LIMIT = 998,
    /* Bytes in an encoded word that fits on the first line, after the longest of our names. */
    ENCODED_WORD_BYTES = 30,
};

static const char *const status_words[] = {
    [WF_STATUS_INBOX] = "inbox",
    [WF_STATUS_SUGGEST] = "suggest",
    [WF_STATUS_FILE] = "file",
};

gboolean wf_header_is_ours(const char *name)
{
    return wf_name_has_prefix(wf_range_of_string(name), WF_HEADER_PREFIX);
}

/* We encode the text ourselves, because GMime's encoder leaves text that looks like an encoded word
 * as it is, and puts folds where they change the text. A fold between two encoded words does not
 * change it. */
static char *encode(const char *text, const char *between)
{
    GString *value = g_string_new(NULL);
    while (*text) {
        const char *end = text;
        while (*end && g_utf8_next_char(end) - text <= ENCODED_WORD_BYTES)
            end = g_utf8_next_char(end);
        g_autofree char *word = g_base64_encode((const guchar *)text, end - text);
        g_string_append_printf(value, "%s=?UTF-8?B?%s?=", value->len ? between : "", word);
        text = end;
    }
    return g_string_free(value, FALSE);
}

static gboolean needs_encoding(const char *text)
{
    return !g_str_is_ascii(text) || strstr(text, "=?");
}

/* Encodes only the words that need it, so that the rest stays readable. Neighbouring words are
 * encoded together, because a space between two encoded words is dropped when they are decoded. */
static char *encode_where_needed(const char *line)
{
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    GString *value = g_string_new(NULL);
    for (GStrv word = words; *word; word++) {
        g_autoptr(GString) run = g_string_new(*word);
        while (needs_encoding(*word) && word[1] && needs_encoding(word[1]))
            g_string_append_printf(run, " %s", *++word);
        g_autofree char *encoded = needs_encoding(*word) ? encode(run->str, " ") : NULL;
        g_string_append_printf(value, "%s%s", value->len ? " " : "", encoded ? encoded : *word);
    }
    return g_string_free(value, FALSE);
}

static char *fold(const char *name, const char *text)
{
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    GString *value = g_string_new(NULL);
    gsize column = strlen(name) + strlen(":");
    for (GStrv word = words; *word; word++) {
        column += 1 + strlen(*word);
        if (word > words && column > LINE_WIDTH) {
            g_string_append(value, "\n\t");
            column = 1 + strlen(*word);
        } else if (word > words) {
            g_string_append_c(value, ' ');
        }
        g_string_append(value, *word);
    }
    return g_string_free(value, FALSE);
}

static void add_header(GArray *headers, const char *name, char *value)
{
    WfHeader header = {.name = name};
    header.value = value;
    g_array_append_val(headers, header);
}

static void add_text(GArray *headers, const WfStamp *stamp, const char *name, const char *text,
                     gsize limit)
{
    G_STATIC_ASSERT(WF_STAMP_REASON_MAX + LINE_WIDTH < LINE_LIMIT);
    g_autofree char *line = wf_visible_line(text, limit);
    g_autofree char *ascii = encode_where_needed(line);
    if (*line)
        add_header(headers, name, stamp->unencoded ? g_strdup(line) : fold(name, ascii));
}

gboolean wf_stamp_can_name(const char *folder)
{
    if (!folder || !*folder || strlen(folder) > WF_STAMP_FOLDER_MAX ||
        !g_utf8_validate(folder, -1, NULL))
        return FALSE;
    for (const char *p = folder; *p; p = g_utf8_next_char(p))
        if (g_unichar_iscntrl(g_utf8_get_char(p)))
            return FALSE;
    return TRUE;
}

/* NULL if the delivery agent cannot be told this folder. */
static char *folder_value(const WfStamp *stamp)
{
    char separator = stamp->separator ? stamp->separator : '/';
    if (!wf_stamp_can_name(stamp->folder) || !g_ascii_isgraph(separator) ||
        (separator != '/' && strchr(stamp->folder, separator)))
        return NULL;
    g_autofree char *name = g_strdelimit(g_strdup(stamp->folder), "/", separator);
    gsize length = strlen(name);
    /* Sieve trims a header's value even after decoding it, so a name that ends in a space would
     * name another folder. */
    if (name[length - 1] == ' ')
        return NULL;
    if (stamp->unencoded)
        return g_steal_pointer(&name);
    gboolean fits = strlen(WF_HEADER_PREFIX "Folder: ") + length <= LINE_WIDTH;
    return fits && name[0] != ' ' && !needs_encoding(name) ? g_steal_pointer(&name)
                                                           : encode(name, "\n\t");
}

/* One line, since Sieve scripts match on it. Odd bytes of the mailbox are escaped as in a URL. */
static char *status_value(const WfStamp *stamp, WfStatus status)
{
    g_autofree char *mailbox = wf_visible_line(stamp->mailbox, WF_NAME_MAX);
    g_autofree char *escaped = g_uri_escape_string(mailbox, "@+'&!#$/", FALSE);
    char confidence[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(confidence, sizeof confidence, "%.2f",
                    stamp->confidence > 0 ? MIN(stamp->confidence, 1) : 0);
    return g_strdup_printf("%s; mailbox=%s; confidence=%s", status_words[status], escaped,
                           confidence);
}

WfStatus wf_stamp_parse_status(const char *value, double *confidence)
{
    const char *parameter = strstr(value, "confidence=");
    double number = parameter ? g_ascii_strtod(parameter + strlen("confidence="), NULL) : 0;
    *confidence = number > 0 ? MIN(number, 1) : 0;

    WfByteRange word = {value, value + strcspn(value, "; \t")};
    for (WfStatus status = WF_STATUS_INBOX; status <= WF_STATUS_FILE; status++)
        if (wf_name_is(word, status_words[status]))
            return status;
    return WF_STATUS_NONE;
}

WfStatus wf_stamp_status(const WfStamp *stamp)
{
    if (stamp->status == WF_STATUS_NONE || stamp->status == WF_STATUS_INBOX)
        return stamp->status;
    g_autofree char *folder = folder_value(stamp);
    return folder ? stamp->status : WF_STATUS_INBOX;
}

static void header_clear(gpointer header)
{
    g_free(((WfHeader *)header)->value);
}

GArray *wf_stamp_headers(const WfStamp *stamp)
{
    GArray *headers = g_array_new(FALSE, FALSE, sizeof(WfHeader));
    g_array_set_clear_func(headers, header_clear);
    if (stamp->status == WF_STATUS_NONE)
        return headers;

    char *folder = stamp->status == WF_STATUS_INBOX ? NULL : folder_value(stamp);
    if (folder)
        add_header(headers, WF_HEADER_PREFIX "Folder", folder);
    add_text(headers, stamp, WF_HEADER_PREFIX "Reason", stamp->reason, WF_STAMP_REASON_MAX);
    for (guint i = 0; stamp->concepts && stamp->concepts[i] && i < WF_STAMP_CONCEPTS_MAX; i++)
        add_text(headers, stamp, WF_HEADER_PREFIX "Concept", stamp->concepts[i], WF_NAME_MAX);
    add_header(headers, WF_HEADER_PREFIX "Status",
               status_value(stamp, folder ? stamp->status : WF_STATUS_INBOX));
    return headers;
}
