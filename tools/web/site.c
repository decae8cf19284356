#include "tools/web/site.h"

#include "learner/error.h"
#include "learner/imap.h"
#include "tools/web/imap.h"
#include "tools/web/page-workers.h"
#include "tools/web/posts.h"
#include "tools/web/secret.h"

/* `url` has passed the check in the settings. */
static WfSite *site_new(const WfSettings *settings, const char *url)
{
    g_autoptr(GUri) uri =
        g_uri_parse(url, G_URI_FLAGS_SCHEME_NORMALIZE | G_URI_FLAGS_ENCODED, NULL);
    if (!uri)
        return NULL;
    const char *scheme = g_uri_get_scheme(uri);
    const char *path = g_uri_get_path(uri);
    int port = g_uri_get_port(uri);
    gboolean usual = port == (g_str_equal(scheme, "https") ? 443 : 80);

    WfSite *site = g_new0(WfSite, 1);
    site->settings = settings;
    site->origin = g_uri_join(G_URI_FLAGS_NONE, scheme, NULL, g_uri_get_host(uri),
                              usual ? -1 : port, "", NULL, NULL);
    site->host = g_strdup(site->origin + strlen(scheme) + strlen("://"));
    site->path = g_strconcat(path, g_str_has_suffix(path, "/") ? "" : "/", NULL);
    site->mail = g_new0(char *, 1);
    site->stores = wf_open_stores_new(settings);
    return site;
}

/* The workers come first, since they must be started before the threads that run jobs. Frees the
 * site if that fails. */
static WfSite *site_start(WfSite *site, GError **error)
{
    site->pages = wf_page_workers_start(site, error);
    if (!site->pages) {
        wf_site_free(site);
        return NULL;
    }
    site->sessions = wf_sessions_new(site->settings->web_idle_seconds);
    site->throttle = wf_throttle_new();
    site->posts = wf_posts_new();
    site->jobs = wf_jobs_new(site->settings);
    return site;
}

WfSite *wf_site_new_server(const WfSettings *settings, GError **error)
{
    const char *url = settings->web_url;
    if (!url || !settings->imap_url) {
        wf_fail(error, WF_ERROR_CONFIG,
                "--server needs the settings web_url and imap_url; see whyfolder-web(1)");
        return NULL;
    }
    if (!wf_imap_init(error))
        return NULL;
    gboolean safe = g_str_has_prefix(url, "https:") || wf_url_is_local(url);
    WfSite *site = safe ? site_new(settings, url) : NULL;
    if (!site)
        wf_fail(error, WF_ERROR_CONFIG,
                "%s: web_url should be an address with https, since passwords are sent there, not "
                "\"%s\"",
                settings->path, url);
    return site ? site_start(site, error) : NULL;
}

WfSite *wf_site_new_personal(const WfSettings *settings, const char *owner, guint port, char **mail,
                             GError **error)
{
    /* A browser sends a host's cookies to all its ports, which other people may be listening on.
     * Ours is for a path that they cannot guess. */
    g_autofree char *path = wf_secret_new();
    g_autofree char *url = g_strdup_printf("http://127.0.0.1:%u/%.16s/", port, path);
    WfSite *site = site_new(settings, url);
    g_assert(site);
    site->owner = g_strdup(owner);
    site->token = wf_secret_new();
    site->mail = g_renew(char *, site->mail, g_strv_length(mail) + 1);
    for (guint i = 0; i <= g_strv_length(mail); i++)
        site->mail[i] = mail[i] && !wf_imap_is_url(mail[i]) ? g_canonicalize_filename(mail[i], NULL)
                                                            : g_strdup(mail[i]);
    return site_start(site, error);
}

void wf_site_free(WfSite *site)
{
    g_clear_pointer(&site->jobs, wf_jobs_free);
    g_clear_pointer(&site->pages, wf_page_workers_free);
    g_clear_pointer(&site->posts, wf_posts_free);
    g_clear_pointer(&site->throttle, wf_throttle_free);
    g_clear_pointer(&site->sessions, wf_sessions_free);
    wf_open_stores_free(site->stores);
    g_strfreev(site->mail);
    g_free(site->token);
    g_free(site->owner);
    g_free(site->path);
    g_free(site->host);
    g_free(site->origin);
    g_free(site);
}
