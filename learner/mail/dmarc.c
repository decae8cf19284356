#include "learner/mail/dmarc.h"

#include <string.h>

/* Prepares a header's value to be split at each semicolon: comments become blanks, and semicolons
 * in quoted strings become commas. A sender chooses the text of both, and must not be able to add a
 * result through them. */
static char *without_comments(const char *value)
{
    GString *plain = g_string_new(NULL);
    guint depth = 0;
    gboolean quoted = FALSE;
    for (const char *at = value; *at; at++) {
        if (*at == '\\' && at[1] && (quoted || depth > 0)) {
            at++;
        } else if (*at == '"' && depth == 0) {
            quoted = !quoted;
        } else if (*at == '(' && !quoted) {
            g_string_append_c(plain, ' ');
            depth++;
        } else if (*at == ')' && depth > 0) {
            depth--;
        } else if (depth == 0) {
            g_string_append_c(plain, quoted && *at == ';' ? ',' : *at);
        }
    }
    return g_string_free(plain, FALSE);
}

/* Sendmail's OpenDMARC can add "/" and the queue id to the name, and a version may follow it. */
static gboolean is_the_sites(const WfSettings *settings, const char *first)
{
    if (!settings->authserv_id[0])
        return TRUE;
    size_t length = strcspn(first, " \t/;");
    for (GStrv id = settings->authserv_id; *id; id++)
        if (strlen(*id) == length && g_ascii_strncasecmp(*id, first, length) == 0)
            return TRUE;
    return FALSE;
}

gboolean wf_dmarc_failed(const WfSettings *settings, GStrv results)
{
    for (GStrv header = results; *header; header++) {
        g_autofree char *plain = g_strchug(without_comments(*header));
        if (strcasestr(plain, "fail") && is_the_sites(settings, plain) &&
            g_regex_match_simple("(^|;)\\s*dmarc\\s*(/\\s*\\d+\\s*)?=\\s*fail(?![\\w-])", plain,
                                 G_REGEX_CASELESS | G_REGEX_RAW, 0))
            return TRUE;
    }
    return FALSE;
}
