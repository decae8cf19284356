#include "learner/source/imap-url.h"

#include "learner/error.h"
#include "learner/imap.h"

#include <string.h>

#define IMAP_PORT 143
#define IMAPS_PORT 993
#define EXAMPLE "write it like imaps://ana@example.org@imap.example.org"

gboolean wf_imap_is_url(const char *path)
{
    const char *scheme = g_uri_peek_scheme(path);
    return (g_strcmp0(scheme, "imap") == 0 || g_strcmp0(scheme, "imaps") == 0) &&
           g_str_has_prefix(path + strlen(scheme), "://");
}

void wf_imap_url_free(WfImapUrl *url)
{
    if (!url)
        return;
    g_free(url->text);
    g_free(url->user);
    g_free(url->host);
    g_free(url);
}

static gboolean read_user(WfImapUrl *url, const char *start, const char *end, GError **error)
{
    if (memchr(start, ':', end - start))
        return wf_fail_hint(error, WF_ERROR_USAGE, "leave it out, and you will be asked for it",
                            "an IMAP address must not hold a password, since others on this "
                            "machine can see a command's arguments");
    url->user = g_uri_unescape_segment(start, end, "\r\n\1");
    return (url->user && *url->user && g_utf8_validate(url->user, -1, NULL) &&
            !strpbrk(url->user, "\r\n\1")) ||
           wf_fail_hint(error, WF_ERROR_USAGE, "write a \"%\" in it as %25",
                        "the user's name in the IMAP address cannot be read");
}

static gboolean read_server(WfImapUrl *url, const char *server, GError **error)
{
    g_autofree char *text = g_strconcat("imap://", server, NULL);
    g_autoptr(GUri) uri = g_uri_parse(text, G_URI_FLAGS_NONE, NULL);
    const char *host = uri ? g_uri_get_host(uri) : NULL;
    if (!host || !*host || g_uri_get_port(uri) == 0)
        return wf_fail_hint(error, WF_ERROR_USAGE, EXAMPLE,
                            "the IMAP address has no valid server and port");
    if (strlen(g_uri_get_path(uri)) > 1 || g_uri_get_query(uri) || g_uri_get_fragment(uri))
        return wf_fail_hint(error, WF_ERROR_USAGE, "leave out what follows the server's name",
                            "an IMAP address names a whole account, and no folder");
    url->host = g_ascii_strdown(host, -1);
    if (g_uri_get_port(uri) > 0)
        url->port = g_uri_get_port(uri);
    return TRUE;
}

WfImapUrl *wf_imap_url_parse(const char *typed, GError **error)
{
    if (!wf_imap_is_url(typed)) {
        wf_fail_hint(error, WF_ERROR_USAGE, EXAMPLE, "that is no IMAP address");
        return NULL;
    }
    const char *scheme = g_uri_peek_scheme(typed);
    g_autoptr(WfImapUrl) url = g_new0(WfImapUrl, 1);
    url->starttls = g_str_equal(scheme, "imap");
    guint16 usual_port = url->port = url->starttls ? IMAP_PORT : IMAPS_PORT;

    /* Most users' names are mail addresses, and nobody types their "@" as %40. */
    const char *start = typed + strlen(scheme) + strlen("://");
    const char *at = strrchr(start, '@');
    if ((at && !read_user(url, start, at, error)) || !read_server(url, at ? at + 1 : start, error))
        return NULL;

    g_autofree char *user = g_uri_escape_string(at ? url->user : "", "@+", TRUE);
    g_autofree char *server = g_uri_join(G_URI_FLAGS_NONE, scheme, NULL, url->host,
                                         url->port == usual_port ? -1 : url->port, "", NULL, NULL);
    url->text = g_strconcat(scheme, "://", user, at ? "@" : "", strstr(server, "//") + 2, NULL);
    return g_steal_pointer(&url);
}
