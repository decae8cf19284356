#include "learner/base/settings-file.h"

#include "learner/base/fold.h"
#include "learner/error.h"

#include <string.h>

#define QUOTED "\"[^\"]*\"|'[^']*'|“[^”]*”"

/* A line that ends in a comma goes on in the next, so that a long list can be read. */
static char *with_lines_joined(const char *text)
{
    g_auto(GStrv) lines = g_strsplit_set(text, "\r\n", -1);
    GString *joined = g_string_new("[" WF_SETTINGS_GROUP "]");
    for (GStrv at = lines; *at; at++) {
        const char *line = g_strstrip(*at);
        if (!*line || *line == '#' || *line == ';')
            continue;
        gboolean goes_on = joined->str[joined->len - 1] == ',' && !strchr(line, '=') &&
                           !g_str_has_suffix(line, "]");
        g_string_append_c(joined, goes_on ? ' ' : '\n');
        g_string_append(joined, line);
    }
    return g_string_free(joined, FALSE);
}

/* To GKeyFile only a space and a tab are blanks. Any other blank or invisible character, such as
 * the no-break space of a web page, would silently become part of a name or a path. The joiners and
 * the ideographic space may stand inside a word, since folders' names in some scripts need them. */
static gboolean check_visible(const char *path, const char *line, GError **error)
{
    g_autoptr(GRegex) invisible = g_regex_new(
        "(?![ \t\n])(?!(?<=[^\\s,=])[\\x{200C}\\x{200D}\\x{3000}][^\\s,=])[\\p{Z}\\p{Cc}\\p{Cf}]",
        0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int at;
    if (!g_regex_match(invisible, line, 0, &match) || !g_match_info_fetch_pos(match, 0, &at, NULL))
        return TRUE;
    const char *start = g_strrstr_len(line, at, "\n");
    start = start ? start + 1 : line;
    gunichar found = g_utf8_get_char(line + at);
    const char *rest = g_utf8_next_char(line + at);
    return wf_fail(error, WF_ERROR_CONFIG,
                   "%s: the line \"%.*s<U+%04X>%.*s\" holds %s, as pasted text often does; type "
                   "that line again",
                   path, (int)(line + at - start), start, found, (int)strcspn(rest, "\n"), rest,
                   g_unichar_isspace(found) ? "a no-break or other special space"
                                            : "an invisible character");
}

static gboolean check_entries(const char *path, GKeyFile *file, GError **error)
{
    g_auto(GStrv) groups = g_key_file_get_groups(file, NULL);
    for (GStrv group = groups; *group; group++) {
        g_auto(GStrv) keys = g_key_file_get_keys(file, *group, NULL, NULL);
        for (GStrv key = keys; *key; key++) {
            g_autofree char *value = wf_settings_file_value(file, *group, *key);
            g_autofree char *line = g_strconcat(*key, " = ", value, NULL);
            if (!check_visible(path, line, error))
                return FALSE;
        }
    }
    return TRUE;
}

GKeyFile *wf_settings_file_read(const char *path, GError **error)
{
    g_autofree char *text = NULL;
    gsize length;
    g_autoptr(GError) cause = NULL;
    if (!g_file_get_contents(path, &text, &length, &cause)) {
        wf_fail(error, WF_ERROR_CONFIG, "%s", cause->message);
        return NULL;
    }
    if (!g_utf8_validate_len(text, length, NULL)) {
        wf_fail(error, WF_ERROR_CONFIG, "%s is not UTF-8 text: save it in that encoding", path);
        return NULL;
    }

    gsize skipped = g_str_has_prefix(text, WF_BYTE_ORDER_MARK) ? strlen(WF_BYTE_ORDER_MARK) : 0;
    g_autofree char *lines = with_lines_joined(text + skipped);
    g_autoptr(GKeyFile) file = g_key_file_new();
    if (!g_key_file_load_from_data(file, lines, strlen(lines), G_KEY_FILE_KEEP_TRANSLATIONS,
                                   &cause)) {
        if (check_visible(path, lines, error))
            wf_fail(error, WF_ERROR_CONFIG, "%s: %s; write each setting as name = value", path,
                    cause->message);
        return NULL;
    }
    return check_entries(path, file, error) ? g_steal_pointer(&file) : NULL;
}

static char *unquoted(const char *text)
{
    if (!g_regex_match_simple("^(" QUOTED ")$", text, 0, 0))
        return g_strdup(text);
    return g_utf8_substring(text, 1, g_utf8_strlen(text, -1) - 1);
}

char *wf_settings_file_value(GKeyFile *file, const char *group, const char *key)
{
    /* A "#" starts a comment only after a blank, and not in a list's item such as "#shared". */
    g_autoptr(GRegex) comment =
        g_regex_new("(?:" QUOTED "|,\\s*#\\S)(*SKIP)(*FAIL)|(^#\\s|\\s#).*", 0, 0, NULL);
    g_autofree char *raw = g_key_file_get_value(file, group, key, NULL);
    g_autofree char *value = g_regex_replace_literal(comment, raw, -1, 0, "", 0, NULL);
    return unquoted(g_strstrip(value));
}

GStrv wf_settings_file_split(const char *value)
{
    g_auto(GStrv) items = g_strsplit(value, ",", -1);
    g_autoptr(GStrvBuilder) list = g_strv_builder_new();
    for (GStrv at = items; *at; at++) {
        g_autofree char *item = unquoted(g_strstrip(*at));
        if (*item)
            g_strv_builder_add(list, item);
    }
    return g_strv_builder_end(list);
}
