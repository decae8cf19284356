#include "tools/web/login.h"

#include "learner/address.h"
#include "tools/output.h"
#include "tools/web/imap.h"
#include "tools/web/limits.h"
#include "tools/web/secret.h"

static gboolean admit(WfVisit *visit, const char *mailbox)
{
    wf_sessions_end(visit->site->sessions, visit->request.session_cookie);
    g_autofree char *key = wf_sessions_begin(visit->site->sessions, mailbox);
    wf_visit_set_cookie(visit, WF_SESSION_COOKIE, key);
    return wf_visit_redirect(visit, "");
}

/* The form's token is also in a cookie, which another site can neither read nor make the browser
 * send: so it cannot sign a visitor in to a mailbox of its own choosing. */
static gboolean show_form(WfVisit *visit)
{
    const char *known = visit->request.sign_in_cookie;
    g_autofree char *token =
        known && g_regex_match_simple("^[0-9a-f]{32}\\z", known, G_REGEX_RAW, 0) ? g_strdup(known)
                                                                                 : wf_secret_new();
    wf_visitor_clear(&visit->visitor);
    wf_visit_set_cookie(visit, WF_SIGN_IN_COOKIE, token);
    wf_visit_set_all(visit, json_pack("{ss ss}", "title", "Sign in", "sign_in_token", token));
    return wf_visit_render(visit, "sign-in");
}

static gboolean show_problem(WfVisit *visit, WfHttpStatus status, const char *field,
                             const char *problem)
{
    wf_visit_blame(visit, "sign_in", field, problem);
    visit->reply.status = status;
    return show_form(visit);
}

static gboolean check_password(WfVisit *visit, const char *mailbox, const char *password)
{
    WfSite *site = visit->site;
    const char *client = visit->request.client;
    guint wait = wf_throttle_try(site->throttle, mailbox, client);
    if (wait) {
        g_autofree char *problem = g_strdup_printf(
            "Too many tries have failed. Wait %u second%s and try again", wait, wf_plural(wait));
        return show_problem(visit, WF_HTTP_TOO_OFTEN, "password", problem);
    }
    /* We log in by the mailbox's own name, not as typed: bo+x may be another account than bo. */
    g_autoptr(GError) error = NULL;
    if (wf_imap_check(site->settings->imap_url, mailbox, password, &error)) {
        wf_throttle_forgive(site->throttle, mailbox, client);
        return admit(visit, mailbox);
    }
    wf_warn("sign-in from %s failed for %s: %s", client ? client : "this machine", mailbox,
            error->message);
    if (g_error_matches(error, WF_ERROR, WF_ERROR_PERMISSION))
        return show_problem(visit, WF_HTTP_FORBIDDEN, "password", error->message);
    return show_problem(visit, WF_HTTP_BUSY, "password",
                        "The mail server cannot check your password now. Try again later");
}

static gboolean take_form(WfVisit *visit)
{
    if (!wf_secret_matches(visit->request.sign_in_cookie, wf_form_get(visit->form, "token")))
        return show_problem(visit, WF_HTTP_FORBIDDEN, "password",
                            "This form had expired, or cookies are off. Try again");
    g_autofree char *typed = g_strstrip(g_strdup(wf_form_get(visit->form, "user")));
    g_autofree char *mailbox = wf_address_mailbox(visit->site->settings, typed, NULL);
    if (!mailbox)
        return show_problem(visit, WF_HTTP_WRONG_FORM, "user", "Type your mail address");
    const char *password = wf_form_get(visit->form, "password");
    if (!*password || strlen(password) > WF_WEB_PASSWORD_BYTES_MAX)
        return show_problem(visit, WF_HTTP_WRONG_FORM, "password", "Type your mail password");
    return check_password(visit, mailbox, password);
}

gboolean wf_gate_sign_in(WfVisit *visit)
{
    const WfSite *site = visit->site;
    if (!site->owner)
        return visit->request.posted ? take_form(visit) : show_form(visit);
    if (wf_secret_matches(site->token, wf_form_get(visit->query, "token")))
        return admit(visit, site->owner);
    return wf_gate_turn_away(visit);
}

gboolean wf_gate_turn_away(WfVisit *visit)
{
    visit->reply.status = WF_HTTP_FORBIDDEN;
    if (!visit->site->owner)
        return show_form(visit);
    return wf_visit_refuse(visit, WF_HTTP_FORBIDDEN, "You are not signed in",
                           "Open the link that “whyfolder web” printed in your terminal.");
}

gboolean wf_gate_sign_out(WfVisit *visit)
{
    wf_sessions_end(visit->site->sessions, visit->request.session_cookie);
    wf_visit_set_cookie(visit, WF_SESSION_COOKIE, NULL);
    return wf_visit_redirect(visit, "sign-in");
}
