#include "tools/web/imap.h"

#include "learner/error.h"
#include "tools/web/limits.h"

#include <curl/curl.h>
#include <gio/gio.h>

gboolean wf_imap_init(GError **error)
{
    CURLcode code = curl_global_init(CURL_GLOBAL_DEFAULT);
    return !code || wf_fail(error, WF_ERROR_IO, "libcurl: %s", curl_easy_strerror(code));
}

gboolean wf_url_is_local(const char *url)
{
    g_autofree char *host = NULL;
    if (!g_uri_split_network(url, G_URI_FLAGS_NONE, NULL, &host, NULL, NULL))
        return FALSE;
    g_autoptr(GInetAddress) address = g_inet_address_new_from_string(host);
    return address ? g_inet_address_get_is_loopback(address) : g_str_equal(host, "localhost");
}

/* libcurl hands over each line from the server. After a greeting of PREAUTH it would report success
 * without ever having sent the password. */
static size_t refuse_preauth(char *line, size_t size, size_t count, void *greeted)
{
    static const char greeting[] = "* PREAUTH";
    if (size * count >= strlen(greeting) && !g_ascii_strncasecmp(line, greeting, strlen(greeting)))
        *(gboolean *)greeted = TRUE;
    return size * count;
}

static size_t discard(G_GNUC_UNUSED char *bytes, size_t size, size_t count,
                      G_GNUC_UNUSED void *data)
{
    return size * count;
}

static CURLcode log_in(CURL *curl, const char *url, const char *user, const char *password)
{
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_USE_SSL,
                     (long)(wf_url_is_local(url) ? CURLUSESSL_NONE : CURLUSESSL_ALL));
    curl_easy_setopt(curl, CURLOPT_USERNAME, user);
    curl_easy_setopt(curl, CURLOPT_PASSWORD, password);
    /* Some other mechanisms succeed without the password: EXTERNAL, GSSAPI. */
    curl_easy_setopt(curl, CURLOPT_LOGIN_OPTIONS, "AUTH=PLAIN");
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, "NOOP");
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, discard);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, (long)WF_WEB_IMAP_SECONDS_MAX);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    return curl_easy_perform(curl);
}

gboolean wf_imap_check(const char *url, const char *user, const char *password, GError **error)
{
    CURL *curl = curl_easy_init();
    if (!curl)
        return wf_fail(error, WF_ERROR_IO, "libcurl cannot start");
    gboolean preauth = FALSE;
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, refuse_preauth);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, &preauth);
    CURLcode code = log_in(curl, url, user, password);
    curl_easy_cleanup(curl);
    if (preauth)
        return wf_fail(error, WF_ERROR_CONFIG, "%s asks for no password", url);
    if (code == CURLE_LOGIN_DENIED)
        return wf_fail(error, WF_ERROR_PERMISSION, "the name or password is wrong");
    return !code || wf_fail(error, WF_ERROR_IO, "%s: %s", url, curl_easy_strerror(code));
}
