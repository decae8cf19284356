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

/* What the server has said. libcurl reports every refusal as a wrong password, and so too a server
 * that offers none of the mechanisms that it was told to use. */
typedef struct {
    gboolean preauth; /* libcurl would report success without ever having sent the password */
    gboolean offers_kerberos;
    char *refusal; /* the last tagged NO or BAD, without its tag; else NULL */
} Heard;

static void heard_clear(Heard *heard)
{
    g_free(heard->refusal);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Heard, heard_clear)

static gboolean says(const char *pattern, const char *line)
{
    return g_regex_match_simple(pattern, line, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

/* libcurl hands over each line from the server. */
static size_t listen_in(char *bytes, size_t size, size_t count, void *data)
{
    Heard *heard = data;
    g_autofree char *line = g_strchomp(g_strndup(bytes, size * count));
    heard->preauth |= says("^\\* PREAUTH", line);
    heard->offers_kerberos |= says(" AUTH=GSS", line);
    if (says("^[^*+ ]+ (NO|BAD)\\b", line)) {
        g_free(heard->refusal);
        heard->refusal = g_utf8_make_valid(strchr(line, ' ') + 1, -1);
    }
    return size * count;
}

static size_t discard(G_GNUC_UNUSED char *bytes, size_t size, size_t count,
                      G_GNUC_UNUSED void *data)
{
    return size * count;
}

/* With no `mechanisms`, libcurl chooses one, or else uses the command LOGIN. */
static CURLcode log_in(const char *url, const char *user, const char *password,
                       const char *mechanisms, Heard *heard)
{
    CURL *curl = curl_easy_init();
    if (!curl)
        return CURLE_FAILED_INIT;
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_USE_SSL,
                     (long)(wf_url_is_local(url) ? CURLUSESSL_NONE : CURLUSESSL_ALL));
    curl_easy_setopt(curl, CURLOPT_USERNAME, user);
    curl_easy_setopt(curl, CURLOPT_PASSWORD, password);
    curl_easy_setopt(curl, CURLOPT_LOGIN_OPTIONS, mechanisms);
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, "NOOP");
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, listen_in);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, heard);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, discard);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, (long)WF_WEB_IMAP_SECONDS_MAX);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    CURLcode code = curl_easy_perform(curl);
    curl_easy_cleanup(curl);
    return code;
}

/* The codes in brackets are those of RFC 5530. */
static gboolean fail_refused(const char *url, const char *refusal, GError **error)
{
    if (!refusal)
        return wf_fail(error, WF_ERROR_CONFIG,
                       "%s offers no way to log in with a password, such as PLAIN or LOGIN", url);
    if (says("^NO \\[(UNAVAILABLE|SERVERBUG|INUSE|LIMIT)\\]", refusal))
        return wf_fail(error, WF_ERROR_IO, "%s answers: %s", url, refusal);
    if (says("^NO \\[PRIVACYREQUIRED\\]", refusal))
        return wf_fail(error, WF_ERROR_CONFIG, "%s answers: %s", url, refusal);
    if (says("^NO \\[EXPIRED\\]", refusal))
        return wf_fail(error, WF_ERROR_PERMISSION, "the password has expired");
    if (says("^NO \\[CONTACTADMIN\\]", refusal))
        return wf_fail(error, WF_ERROR_PERMISSION, "the mail server refuses this account");
    return wf_fail(error, WF_ERROR_PERMISSION, "the name or password is wrong");
}

gboolean wf_imap_check(const char *url, const char *user, const char *password, GError **error)
{
    /* In the command LOGIN, libcurl would send a line break as it is, and so begin a new command.
     */
    if (strpbrk(user, "\r\n") || strpbrk(password, "\r\n"))
        return fail_refused(url, "NO", error);
    g_auto(Heard) heard = {0};
    CURLcode code = log_in(url, user, password, "AUTH=PLAIN", &heard);
    /* Left to choose, libcurl would prefer Kerberos, which succeeds without the password. */
    if (code == CURLE_LOGIN_DENIED && !heard.refusal)
        code = log_in(url, user, password,
                      heard.offers_kerberos ? "AUTH=LOGIN;AUTH=CRAM-MD5" : NULL, &heard);
    if (heard.preauth)
        return wf_fail(error, WF_ERROR_CONFIG, "%s asks for no password", url);
    if (code == CURLE_LOGIN_DENIED)
        return fail_refused(url, heard.refusal, error);
    return !code || wf_fail(error, WF_ERROR_IO, "%s: %s", url, curl_easy_strerror(code));
}
