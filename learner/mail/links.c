#include "learner/mail/links.h"

#include "learner/mail/limits.h"
#include "learner/mail/visible.h"

#include <string.h>

static const char *skip_host(const char *p)
{
    while (g_ascii_isalnum(*p) || *p == '.' || *p == '-' || *p == '_' ||
           ((*p & 0x80) && g_unichar_isalnum(g_utf8_get_char(p))))
        p = g_utf8_next_char(p);
    return p;
}

/* In "https://bank.example.org@example.net/" the host is what follows the "@". */
static const char *skip_user(const char *authority)
{
    const char *at = memrchr(authority, '@', strcspn(authority, "/\\?# \n\"<>(),;"));
    return at ? at + 1 : authority;
}

static void add_host(GPtrArray *hosts, WfByteRange host)
{
    if (wf_name_has_prefix(host, "www."))
        host.start += strlen("www.");
    while (host.end > host.start && strchr(".-_", host.end[-1]))
        host.end--;
    gsize length = wf_range_length(host);
    if (length > WF_NAME_MAX || !memchr(host.start, '.', length))
        return;
    g_autofree char *lower = g_utf8_strdown(host.start, (gssize)length);
    g_autofree char *name = wf_visible_line(lower, WF_NAME_MAX);
    if (hosts->len < WF_LINK_HOSTS_MAX &&
        !g_ptr_array_find_with_equal_func(hosts, name, g_str_equal, NULL))
        g_ptr_array_add(hosts, g_steal_pointer(&name));
}

static gboolean follows(const char *text, const char *p, const char *word)
{
    gsize length = strlen(word);
    return (gsize)(p - text) >= length && g_ascii_strncasecmp(p - length, word, length) == 0;
}

void wf_links_find(GPtrArray *hosts, const char *text)
{
    for (const char *p = text; (p = strstr(p, "://"));) {
        gboolean is_web = follows(text, p, "http") || follows(text, p, "https");
        p += strlen("://");
        if (is_web) {
            const char *host = skip_user(p);
            add_host(hosts, (WfByteRange){host, skip_host(host)});
        }
    }
    for (const char *p = text; (p = strstr(p, "www."));) {
        WfByteRange host = {p, skip_host(p)};
        if (p == text || strchr(" \n(<[\"", p[-1]))
            add_host(hosts, host);
        p = host.end;
    }
}
