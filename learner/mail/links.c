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

/* A link may pass through several sites, each of which wraps it again. */
enum {
    WRAPPINGS_MAX = 4,
    WRAPPED_BYTES_MAX = 2048
};

static gboolean is_in(WfByteRange host, const char *domain)
{
    gsize length = strlen(domain);
    return follows(host.start, host.end, domain) &&
           (wf_range_length(host) == length || *(host.end - length - 1) == '.');
}

/* The still escaped value of a query's parameter, or NULL. `name` includes its "=". */
static char *parameter(const char *url, const char *name)
{
    for (const char *p = strchr(url, '?'); p; p = strchr(p + 1, '&'))
        if (g_str_has_prefix(p + 1, name))
            return g_strndup(p + 1 + strlen(name), strcspn(p + 1 + strlen(name), "&"));
    return NULL;
}

/* Microsoft's Safe Links and Proofpoint's URL Defense replace each link with one to themselves that
 * carries the real one. Returns that, or NULL for any other link. */
static char *unwrap(WfByteRange host)
{
    gboolean is_microsoft = is_in(host, "safelinks.protection.outlook.com") ||
                            is_in(host, "safelinks.protection.office365.us");
    if (!is_microsoft && !is_in(host, "urldefense.com") && !is_in(host, "urldefense.us") &&
        !is_in(host, "urldefense.proofpoint.com"))
        return NULL;
    g_autofree char *path = g_strndup(host.end, strnlen(host.end, WRAPPED_BYTES_MAX));
    path[strcspn(path, " \n<>\"")] = '\0';
    if (!is_microsoft && g_str_has_prefix(path, "/v3/__")) {
        /* The real link is there as it is, but may have lost a slash. */
        const char *start = strstr(path, ":/");
        start = start ? start + strspn(start, ":/") : "";
        const char *end = strstr(start, "__;");
        return g_strdup_printf("https://%.*s", (int)(end ? (gsize)(end - start) : strlen(start)),
                               start);
    }
    g_autofree char *escaped = parameter(path, is_microsoft ? "url=" : "u=");
    if (!escaped)
        return NULL;
    if (!is_microsoft && g_str_has_prefix(path, "/v2/"))
        g_strdelimit(g_strdelimit(escaped, "-", '%'), "_", '/');
    /* The limit may have cut the last escape short. */
    char *last = strrchr(escaped, '%');
    if (last && strlen(last) < strlen("%00"))
        *last = '\0';
    g_autofree char *real = g_uri_unescape_string(escaped, NULL);
    return real ? g_utf8_make_valid(real, -1) : NULL;
}

/* `authority` is what follows a link's "://". Returns whether the link was a wrapped one. */
static gboolean add_link(GPtrArray *hosts, const char *authority, guint wrappings)
{
    WfByteRange host = {skip_user(authority), NULL};
    host.end = skip_host(host.start);
    g_autofree char *real = wrappings < WRAPPINGS_MAX ? unwrap(host) : NULL;
    const char *scheme_end = real ? strstr(real, "://") : NULL;
    if (scheme_end)
        add_link(hosts, scheme_end + strlen("://"), wrappings + 1);
    else
        add_host(hosts, host);
    return scheme_end != NULL;
}

void wf_links_find(GPtrArray *hosts, const char *text)
{
    for (const char *p = text; (p = strstr(p, "://"));) {
        gboolean is_web = follows(text, p, "http") || follows(text, p, "https");
        p += strlen("://");
        if (is_web && add_link(hosts, p, 0))
            p += strcspn(p, " \n<>\"");
    }
    for (const char *p = text; (p = strstr(p, "www."));) {
        WfByteRange host = {p, skip_host(p)};
        if (p == text || strchr(" \n(<[\"", p[-1]))
            add_host(hosts, host);
        p = host.end;
    }
}
