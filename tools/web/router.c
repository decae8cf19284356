#include "tools/web/router.h"

#include "tools/web/change.h"
#include "tools/web/login.h"
#include "tools/web/notice.h"
#include "tools/web/page-workers.h"
#include "tools/web/pages.h"
#include "tools/web/posts.h"
#include "tools/web/problem.h"
#include "tools/web/secret.h"

typedef struct {
    const char *path;
    gboolean (*show)(WfRequest *request, GError **error);
    const char *section; /* of the navigation; NULL for what is no page */
} Route;

static const Route routes[] = {
    {"", wf_page_inbox, "inbox"},
    {"recent", wf_page_recent, "mail"},
    {"message", wf_page_message, "mail"},
    {"folders", wf_page_folders, "folders"},
    {"folder", wf_page_folder, "folders"},
    {"start", wf_page_start, "folders"},
    {"habits", wf_page_habits, "folders"},
    {"trend", wf_page_trend, "trend"},
    {"history", wf_page_history, "history"},
    {"catch-up", wf_page_catch_up, NULL},
#ifdef WF_WITH_CONCEPTS
    {"concepts", wf_page_concepts, "concepts"},
    {"concept", wf_page_concept, "concepts"},
    {"thumbnail", wf_page_thumbnail, NULL},
#endif
};

static gboolean parse(WfRequest *request, GError **error)
{
    const char *page = request->http.target + strlen(request->site->path);
    const char *query = page + strcspn(page, "?");
    request->page = g_strndup(page, query - page);
    query += *query == '?';
    request->query = wf_form_parse(query, strlen(query), error);
    if (!request->query)
        return FALSE;
    request->draft_key = wf_form_take(request->query, "preview");
    request->previewing = request->draft_key != NULL;
    if (!request->draft_key)
        request->draft_key = wf_form_take(request->query, "typed");
    g_autofree char *rest = wf_form_encode(request->query);
    request->here = g_strconcat(request->page, *rest ? "?" : "", rest, NULL);
    request->form = wf_form_parse(request->http.body->str, request->http.body->len, error);
    return request->form != NULL;
}

/* A script shows only one part of the page that it fetches, so a preview or a notice on that page
 * would never be seen. */
static gboolean is_whole_page(const WfRequest *request, const Route *route)
{
    return route->section && (request->http.posted || !wf_form_find(request->query, "part"));
}

static gboolean show(WfRequest *request, const Route *route, GError **error)
{
    wf_request_set(request, "query", json_boolean(request->query->len > 0));
    if (route->section)
        wf_request_set(request, "in", json_pack("{sb}", route->section, TRUE));
    if (is_whole_page(request, route) && (request->http.posted || request->previewing))
        return wf_change_take(request, error);
    if (wf_form_find(request->form, "form"))
        wf_request_keep_typed(request, wf_form_get(request->form, "form"));
    if (!wf_request_open(request, WF_OPEN_READ, error))
        return FALSE;
    wf_notice_show(request);
    return route->show(request, error);
}

static const Route *find_route(const char *page)
{
    for (guint i = 0; i < G_N_ELEMENTS(routes); i++)
        if (g_str_equal(page, routes[i].path))
            return &routes[i];
    return NULL;
}

gboolean wf_route_page(WfRequest *request, GError **error)
{
    request->data = json_object();
    request->reply.status = WF_HTTP_OK;
    if (!parse(request, error))
        return FALSE;
    g_autoptr(GError) problem = NULL;
    return show(request, find_route(request->page), &problem) || wf_request_fail(request, problem);
}

static gboolean redirect_to_preview(WfRequest *request)
{
    g_autofree char *key = wf_posts_keep_draft(request->site->posts, request);
    g_autofree char *link = wf_request_link_with(request, "preview", key);
    return wf_request_redirect(request, link);
}

static gboolean make_change(WfRequest *request, GError **error)
{
    WfSite *site = request->site;
    gboolean repeated = FALSE;
    if (!wf_posts_begin(site->posts, request, &repeated, error))
        return FALSE;
    gboolean answered = repeated || wf_page_workers_answer(site->pages, request, error);
    /* The old draft may have been pushed out by now, but the form has all that a new one needs. */
    if (!repeated && wf_notice_is_of_stale_preview(request->notice)) {
        wf_posts_drop_draft(site->posts, request->visitor.mailbox, request->draft_key);
        redirect_to_preview(request);
    }
    wf_posts_end(site->posts, request);
    /* Without its draft, the preview redirects to its page. Otherwise the browser's Back button
     * would show it again, saying that nothing has changed yet. */
    if (wf_notice_is_of_change(request->notice))
        wf_posts_drop_draft(site->posts, request->visitor.mailbox, request->draft_key);
    return answered;
}

static gboolean pass_to_worker(WfRequest *request, const Route *route)
{
    WfSessions *sessions = request->site->sessions;
    const char *session = request->http.session_cookie;
    gboolean whole = is_whole_page(request, route);
    if (whole && !request->http.posted)
        request->notice = wf_sessions_swap_notice(sessions, session, NULL);
    g_autoptr(GError) error = NULL;
    gboolean answered = whole && request->http.posted
                            ? make_change(request, &error)
                            : wf_page_workers_answer(request->site->pages, request, &error);
    json_t *notice = g_steal_pointer(&request->notice);
    json_t *other = notice ? wf_sessions_swap_notice(sessions, session, notice) : NULL;
    /* While this page was being made, a change may have left a newer notice than the page's. */
    if (other && !request->reply.location)
        other = wf_sessions_swap_notice(sessions, session, other);
    json_decref(other);
    return answered || wf_request_fail(request, error);
}

/* No page is ever the answer to a POST, so a browser has no form to offer to send again. */
static gboolean serve_page(WfRequest *request, const Route *route)
{
    WfPosts *posts = request->site->posts;
    if (request->http.posted && route->section && wf_change_needs_preview(request->form))
        return redirect_to_preview(request);
    if (request->http.posted)
        return pass_to_worker(request, route);

    g_autofree char *draft =
        request->draft_key
            ? wf_posts_find_draft(posts, request->visitor.mailbox, request->draft_key)
            : g_strdup("");
    if (!draft)
        return wf_request_redirect(request, request->here);
    g_array_unref(request->form);
    request->form = wf_form_parse(draft, strlen(draft), NULL);
    return pass_to_worker(request, route);
}

static gboolean serve_visitor(WfRequest *request)
{
    if (request->http.posted &&
        !wf_secret_matches(request->visitor.token, wf_form_get(request->form, "token")))
        return wf_request_refuse(request, WF_HTTP_FORBIDDEN, "That form has expired",
                                 "Nothing was changed. Open the page again, and try once more.");
    if (request->http.posted && g_str_equal(request->page, "sign-out"))
        return wf_login_sign_out(request);
    if (g_str_equal(request->page, "progress"))
        return wf_page_progress(request, NULL);
    const Route *route = find_route(request->page);
    if (route)
        return serve_page(request, route);
    return wf_request_refuse(request, WF_HTTP_NOT_FOUND, "That is not here",
                             "There is no such page.");
}

/* This uses no template, because each contains the site's path, which is a secret when the site
 * serves one person. */
static gboolean refuse_plainly(WfRequest *request, WfHttpStatus status, const char *text)
{
    request->reply = (WfHttpReply){.status = status,
                                   .type = "text/plain; charset=utf-8",
                                   .body = g_bytes_new_static(text, strlen(text))};
    return TRUE;
}

static gboolean serve(WfRequest *request)
{
    const WfSite *site = request->site;
    const WfHttpRequest *http = &request->http;
    /* This check stops DNS rebinding, in which another site points its own host name at this
     * machine so that its scripts can read our replies. */
    if (!http->host || g_ascii_strcasecmp(http->host, site->host) != 0)
        return refuse_plainly(request, WF_HTTP_MISDIRECTED,
                              "whyfolder is not at this host name.\n");
    if (!g_str_has_prefix(http->target, site->path))
        return refuse_plainly(request, WF_HTTP_NOT_FOUND,
                              "whyfolder is not at this address. Use the whole link.\n");
    if (http->posted && http->origin && g_ascii_strcasecmp(http->origin, site->origin) != 0)
        return refuse_plainly(request, WF_HTTP_FORBIDDEN, "This form came from another site.\n");

    g_autoptr(GError) error = NULL;
    if (!parse(request, &error)) {
        g_autofree char *sentence = wf_sentence_new(error->message);
        return wf_request_refuse(request, WF_HTTP_BAD_REQUEST, "That request cannot be read",
                                 sentence);
    }
    if (wf_request_send_file(request, request->page))
        return TRUE;
    if (g_str_equal(request->page, "sign-in"))
        return wf_login_sign_in(request);
    request->visitor = wf_sessions_find(site->sessions, http->session_cookie);
    return request->visitor.mailbox ? serve_visitor(request) : wf_login_turn_away(request);
}

void wf_route(WfRequest *request)
{
    request->data = json_object();
    request->reply.status = WF_HTTP_OK;
    serve(request);
}
