/* From no connection to one that is encrypted, verified and signed in, in that order. */
#include "learner/source/imap/session.h"

#include "learner/error.h"

/* So many characters of base64 show that a server is quoting us. */
#define QUOTED_LEAST 8

static gboolean read_greeting(WfImapSession *session, mailstream *stream, GError **error)
{
    const WfImapUrl *url = session->account->url;
    int result = mailimap_connect(session->imap, stream);
    if (result == MAILIMAP_NO_ERROR_NON_AUTHENTICATED)
        return TRUE;
    /* Such a greeting rules out STARTTLS, and is not for the user whom the address names. */
    if (result == MAILIMAP_NO_ERROR_AUTHENTICATED)
        return wf_fail(error, WF_ERROR_PERMISSION, "%s does not ask who you are", url->host);
    if (result == MAILIMAP_ERROR_PARSE && !wf_imap_transport_is_broken(stream))
        return wf_fail(error, WF_ERROR_CONFIG, "what answers at %s on port %u is no IMAP server",
                       url->host, url->port);
    return wf_fail_hint(error, WF_ERROR_BUSY,
                        url->starttls ? "if that port starts with TLS, write imaps://" : NULL,
                        "%s did not accept a connection on port %u", url->host, url->port);
}

static gboolean start_tls(WfImapSession *session, GError **error)
{
    const WfImapAccount *account = session->account;
    if (!wf_imap_command(session, error, "CAPABILITY"))
        return FALSE;
    if (!wf_imap_can(session, "STARTTLS"))
        return wf_fail_hint(error, WF_ERROR_PERMISSION, "try imaps:// instead",
                            "%s does not offer STARTTLS, and whyfolder sends nothing in the clear",
                            account->url->host);
    return wf_imap_command(session, error, "STARTTLS") &&
           wf_imap_transport_secure(session->imap->imap_stream, account, error);
}

static gboolean connect_securely(WfImapSession *session, GError **error)
{
    const WfImapAccount *account = session->account;
    mailstream *stream = wf_imap_transport_connect(account->url, error);
    if (!stream)
        return FALSE;
    session->imap = mailimap_new(0, NULL);
    session->imap->imap_stream = stream;
    gboolean secure = account->url->starttls
                          ? read_greeting(session, stream, error) && start_tls(session, error)
                          : wf_imap_transport_secure(stream, account, error) &&
                                read_greeting(session, stream, error);
    return secure && wf_imap_command(session, error, "CAPABILITY");
}

/* Some servers quote a command that they refuse, perhaps only its start. So all is cut off from
 * where the encoded secret begins. */
static gboolean finish_without(WfImapSession *session, gboolean line_is_read, const char *encoded,
                               GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (wf_imap_finish(session, line_is_read, &cause))
        return TRUE;
    g_autofree char *start = g_strndup(encoded, QUOTED_LEAST);
    char *quoted = strstr(cause->message, start);
    if (quoted)
        g_strlcpy(quoted, "...", strlen(quoted) + 1);
    g_propagate_error(error, g_steal_pointer(&cause));
    return FALSE;
}

/* Each of our mechanisms sends one message. A refused token gets a challenge, which `ending`
 * answers. */
static gboolean authenticate(WfImapSession *session, const char *mechanism, const GString *message,
                             const char *ending, GError **error)
{
    g_autofree char *encoded = g_base64_encode((const guchar *)message->str, message->len);
    gboolean at_once = wf_imap_can(session, "SASL-IR");
    g_autofree char *line =
        g_strconcat("AUTHENTICATE ", mechanism, at_once ? " " : NULL, encoded, NULL);
    wf_imap_begin(session, line);
    if (!at_once) {
        if (!wf_imap_await_turn(session, NULL))
            return wf_imap_finish(session, TRUE, error);
        wf_imap_send(session, encoded, strlen(encoded));
    }
    gboolean challenged = wf_imap_await_turn(session, NULL);
    if (challenged)
        wf_imap_send(session, ending, strlen(ending));
    return finish_without(session, !challenged, encoded, error);
}

/* XOAUTH2 is as Google and Microsoft describe it, and OAUTHBEARER is RFC 7628. */
static gboolean send_token(WfImapSession *session, const char *token, GError **error)
{
    const WfImapUrl *url = session->account->url;
    g_autoptr(GString) message = g_string_new(NULL);
    if (wf_imap_can(session, "AUTH=XOAUTH2")) {
        g_string_printf(message, "user=%s\1auth=Bearer %s\1\1", url->user, token);
        return authenticate(session, "XOAUTH2", message, "", error);
    }
    g_autoptr(GString) user = g_string_new(url->user);
    g_string_replace(user, "=", "=3D", 0);
    g_string_replace(user, ",", "=2C", 0);
    g_string_printf(message, "n,a=%s,\1host=%s\1port=%u\1auth=Bearer %s\1\1", user->str, url->host,
                    url->port, token);
    return authenticate(session, "OAUTHBEARER", message, "AQ==", error);
}

static gboolean send_password(WfImapSession *session, const char *password, GError **error)
{
    const char *user = session->account->url->user;
    const char *master = session->account->master_user;
    if (wf_imap_can(session, "AUTH=PLAIN")) {
        g_autoptr(GString) message = g_string_new(NULL);
        g_string_printf(message, "%s%c%s%c%s", master ? user : "", 0, master ? master : user, 0,
                        password);
        return authenticate(session, "PLAIN", message, "*", error);
    }
    /* Only a literal can hold a password that is not ASCII. */
    g_autofree char *quoted = wf_imap_quote(user);
    g_autofree char *line = g_strdup_printf("LOGIN %s {%zu}", quoted, strlen(password));
    wf_imap_begin(session, line);
    gboolean asked = wf_imap_await_turn(session, NULL);
    if (asked)
        wf_imap_send(session, password, strlen(password));
    return wf_imap_finish(session, !asked, error);
}

static gboolean check_mechanism(const WfImapSession *session, GError **error)
{
    const WfImapAccount *account = session->account;
    const char *host = account->url->host;
    if (account->token_command)
        return wf_imap_can(session, "AUTH=XOAUTH2") || wf_imap_can(session, "AUTH=OAUTHBEARER") ||
               wf_fail_hint(error, WF_ERROR_CONFIG, "use password_command, and not token_command",
                            "%s takes no OAuth2 token", host);
    if (wf_imap_can(session, "AUTH=PLAIN"))
        return TRUE;
    if (account->master_user)
        return wf_fail(error, WF_ERROR_CONFIG, "%s lacks AUTH=PLAIN, which master_user needs",
                       host);
    return !wf_imap_can(session, "LOGINDISABLED") ||
           wf_fail_hint(error, WF_ERROR_CONFIG, "see token_command in \"man whyfolder-imap\"",
                        "%s takes no password", host);
}

static gboolean sign_in(WfImapSession *session, GError **error)
{
    WfImapAccount *account = session->account;
    g_autofree char *secret =
        check_mechanism(session, error) ? wf_imap_account_secret(account, error) : NULL;
    if (!secret)
        return FALSE;
    /* The web page would otherwise try it at every visit, until the provider locks the account. */
    if (g_strcmp0(secret, account->refused) == 0)
        return wf_fail(error, WF_ERROR_PERMISSION, "%s has refused to let you sign in",
                       account->url->host);
    session->reached = TRUE;
    g_autoptr(GError) cause = NULL;
    if ((account->token_command ? send_token : send_password)(session, secret, &cause))
        return wf_imap_command(session, error, "CAPABILITY");

    /* Some servers quote a command that they refuse. */
    g_autoptr(GString) said = g_string_new(cause->message);
    if (*secret)
        g_string_replace(said, secret, "...", 0);
    if (cause->code == WF_ERROR_BUSY)
        return wf_fail(error, WF_ERROR_BUSY, "cannot sign in just now: %s", said->str);
    g_free(account->refused);
    account->refused = g_steal_pointer(&secret);
    return wf_fail_hint(
        error, WF_ERROR_PERMISSION,
        account->token_command ? NULL
                               : "many providers want an app password here, and not your usual one",
        "the %s of %s was refused (%s)", account->token_command ? "token" : "password",
        account->master_user ? account->master_user : account->url->user, said->str);
}

gboolean wf_imap_session_open(WfImapSession *session, GError **error)
{
    if (session->imap || (connect_securely(session, error) && sign_in(session, error)))
        return TRUE;
    wf_imap_session_drop(session);
    return FALSE;
}
