#include "tools/web/login.h"

#include "learner/address.h"
#include "tools/output.h"
#include "tools/web/imap.h"
#include "tools/web/limits.h"
#include "tools/web/problem.h"
#include "tools/web/secret.h"

/* The page to go on to, relative to the site. A form may hold anything, so it is checked. */
static const char *next_page(const GArray *fields)
{
    const char *next = wf_form_get(fields, "next");
    gboolean is_page =
        g_regex_match_simple("^(?!sign-|progress)[a-z-]*(\\?[!-~]*)?\\z", next, G_REGEX_RAW, 0);
    return is_page ? next : "";
}

static gboolean admit(WfRequest *request, const char *mailbox)
{
    wf_sessions_end(request->site->sessions, request->http.session_cookie);
    g_autofree char *key = wf_sessions_begin(request->site->sessions, mailbox);
    wf_request_set_cookie(request, WF_SESSION_COOKIE, key);
    if (wf_form_find(request->form, "unsent"))
        wf_sessions_swap_notice(request->site->sessions, key,
                                json_pack("{ss s[s] sb sb}", "what",
                                          "Your last change was not made.", "notes",
                                          "You had been signed out. Please make it again.", "bad",
                                          TRUE, "unsent", TRUE));
    return wf_request_redirect(request, next_page(request->form));
}

/* The form's token is also in a cookie, which another site can neither read nor make the browser
 * send: so it cannot sign a visitor in to a mailbox of its own choosing. */
static gboolean show_form(WfRequest *request)
{
    const char *known = request->http.sign_in_cookie;
    g_autofree char *token =
        known && g_regex_match_simple("^[0-9a-f]{32}\\z", known, G_REGEX_RAW, 0) ? g_strdup(known)
                                                                                 : wf_secret_new();
    wf_visitor_clear(&request->visitor);
    wf_request_set_cookie(request, WF_SIGN_IN_COOKIE, token);
    wf_request_set_all(request, json_pack("{ss ss}", "title", "Sign in", "sign_in_token", token));
    return wf_request_render(request, "sign-in");
}

static gboolean show_problem(WfRequest *request, WfHttpStatus status, const char *field,
                             const char *problem)
{
    wf_request_blame(request, "sign_in", field, problem);
    wf_request_set_all(request, json_pack("{ss sb}", "next", next_page(request->form), "unsent",
                                          wf_form_find(request->form, "unsent") != NULL));
    request->reply.status = status;
    return show_form(request);
}

static gboolean check_password(WfRequest *request, const char *mailbox, const char *password)
{
    WfSite *site = request->site;
    const char *client = request->http.client;
    guint wait = wf_throttle_try(site->throttle, mailbox, client);
    if (wait) {
        g_autofree char *problem = g_strdup_printf(
            "Too many tries have failed. Wait %u second%s and try again", wait, wf_plural(wait));
        return show_problem(request, WF_HTTP_TOO_OFTEN, "password", problem);
    }
    /* We log in by the mailbox's own name, not as typed: bo+x may be another account than bo. */
    g_autoptr(GError) error = NULL;
    if (wf_imap_check(site->settings->imap_url, mailbox, password, &error)) {
        wf_throttle_forgive(site->throttle, mailbox, client);
        return admit(request, mailbox);
    }
    wf_warn("sign-in from %s failed for %s: %s", client ? client : "this machine", mailbox,
            error->message);
    if (g_error_matches(error, WF_ERROR, WF_ERROR_PERMISSION))
        return show_problem(request, WF_HTTP_FORBIDDEN, "password", error->message);
    wf_throttle_excuse(site->throttle, mailbox, client);
    return show_problem(request, WF_HTTP_BUSY, "password",
                        g_error_matches(error, WF_ERROR, WF_ERROR_CONFIG)
                            ? "The mail server is not set up to check passwords for this page. "
                              "Please tell whoever runs it"
                            : "The mail server cannot check your password now. Try again later");
}

static gboolean take_form(WfRequest *request)
{
    if (!wf_secret_matches(request->http.sign_in_cookie, wf_form_get(request->form, "token")))
        return show_problem(request, WF_HTTP_FORBIDDEN, "password",
                            "This form had expired, or cookies are off. Try again");
    g_autofree char *typed = g_strstrip(g_strdup(wf_form_get(request->form, "user")));
    g_autofree char *mailbox = wf_address_mailbox(request->site->settings, typed, NULL);
    if (!mailbox)
        return show_problem(request, WF_HTTP_WRONG_FORM, "user", "Type your mail address");
    const char *password = wf_form_get(request->form, "password");
    if (!*password || strlen(password) > WF_WEB_PASSWORD_BYTES_MAX)
        return show_problem(request, WF_HTTP_WRONG_FORM, "password", "Type your mail password");
    return check_password(request, mailbox, password);
}

gboolean wf_login_sign_in(WfRequest *request)
{
    const WfSite *site = request->site;
    if (!site->owner)
        return request->http.posted ? take_form(request) : show_form(request);
    if (wf_secret_matches(site->token, wf_form_get(request->query, "token")))
        return admit(request, site->owner);
    return wf_login_turn_away(request);
}

/* A new link to the page that was asked for, and not just to a part that its script wanted.
 * Drafts belong to the mailbox and outlast a session, so the link keeps the one that was named. */
static char *wanted_page(const WfRequest *request)
{
    g_autoptr(GArray) fields = g_array_new(FALSE, FALSE, sizeof(WfFormField));
    for (guint i = 0; i < request->query->len; i++)
        if (!g_str_equal(g_array_index(request->query, WfFormField, i).name, "part"))
            g_array_append_val(fields, g_array_index(request->query, WfFormField, i));
    WfFormField draft = {request->previewing ? "preview" : "typed", request->draft_key};
    if (draft.value)
        g_array_append_val(fields, draft);
    g_autofree char *query = wf_form_encode(fields);
    return g_strconcat(request->page, *query ? "?" : "", query, NULL);
}

/* The change is not kept for later: its form has no valid token, so anyone may have made it up. */
gboolean wf_login_turn_away(WfRequest *request)
{
    gboolean unsent = request->http.posted && wf_form_find(request->form, "do");
    request->reply.status = WF_HTTP_FORBIDDEN;
    if (request->site->owner)
        return wf_request_refuse(request, WF_HTTP_FORBIDDEN,
                                 unsent ? "Your change was not made, since you are not signed in"
                                        : "You are not signed in",
                                 "Open the link that “whyfolder web” printed in your terminal.");
    wf_request_set_all(request,
                       json_pack("{so sb sb}", "next", wf_json_take(wanted_page(request)), "unsent",
                                 unsent, "expired", request->http.session_cookie != NULL));
    return show_form(request);
}

gboolean wf_login_sign_out(WfRequest *request)
{
    wf_sessions_end(request->site->sessions, request->http.session_cookie);
    wf_request_set_cookie(request, WF_SESSION_COOKIE, NULL);
    return wf_request_redirect(request, "sign-in");
}
