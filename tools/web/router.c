#include "tools/web/router.h"

#include "tools/web/change.h"
#include "tools/web/login.h"
#include "tools/web/pages.h"
#include "tools/web/secret.h"

typedef struct {
    const char *path;
    gboolean (*show)(WfVisit *visit, GError **error);
    const char *section; /* of the navigation; NULL for what is no page */
} Route;

static const Route routes[] = {
    {"", wf_page_recent, "mail"},
    {"message", wf_page_message, "mail"},
    {"folders", wf_page_folders, "folders"},
    {"folder", wf_page_folder, "folders"},
    {"trend", wf_page_trend, "trend"},
    {"history", wf_page_history, "history"},
    {"progress", wf_page_progress, NULL},
#ifdef WF_WITH_CONCEPTS
    {"concepts", wf_page_concepts, "concepts"},
    {"concept", wf_page_concept, "concepts"},
    {"thumbnail", wf_page_thumbnail, NULL},
#endif
};

static gboolean parse(WfVisit *visit, GError **error)
{
    const char *page = visit->request.target + strlen(visit->site->path);
    const char *query = page + strcspn(page, "?");
    visit->page = g_strndup(page, query - page);
    query += *query == '?';
    visit->query = wf_form_parse(query, strlen(query), error);
    if (visit->query)
        visit->form = wf_form_parse(visit->request.body->str, visit->request.body->len, error);
    return visit->form != NULL;
}

static gboolean show(WfVisit *visit, const Route *route, GError **error)
{
    g_autofree char *query = wf_form_encode(visit->query);
    visit->here = g_strconcat(route->path, *query ? "?" : "", query, NULL);
    wf_visit_set(visit, "query", json_boolean(*query));
    if (route->section) {
        wf_visit_set(visit, "in", json_pack("{sb}", route->section, TRUE));
        gboolean replied = FALSE;
        if (visit->request.posted && !wf_change_take(visit, &replied, error))
            return FALSE;
        if (replied)
            return TRUE;
        /* What a script fetches is not seen whole. */
        if (!wf_form_find(visit->query, "part"))
            wf_visit_set(visit, "notice",
                         wf_sessions_swap_notice(visit->site->sessions,
                                                 visit->request.session_cookie, NULL));
    }
    return wf_visit_open(visit, WF_OPEN_READ, error) && route->show(visit, error);
}

static gboolean serve_visitor(WfVisit *visit)
{
    if (visit->request.posted &&
        !wf_secret_matches(visit->visitor.token, wf_form_get(visit->form, "token")))
        return wf_visit_refuse(visit, WF_HTTP_FORBIDDEN, "That form has expired",
                               "Nothing was changed. Open the page again, and try once more.");
    if (visit->request.posted && g_str_equal(visit->page, "sign-out"))
        return wf_gate_sign_out(visit);
    for (guint i = 0; i < G_N_ELEMENTS(routes); i++) {
        g_autoptr(GError) error = NULL;
        if (g_str_equal(visit->page, routes[i].path))
            return show(visit, &routes[i], &error) || wf_visit_fail(visit, error);
    }
    return wf_visit_refuse(visit, WF_HTTP_NOT_FOUND, "That is not here", "There is no such page.");
}

/* No template, since each names the site's path, and one person's is a secret. */
static gboolean refuse_plainly(WfVisit *visit, WfHttpStatus status, const char *text)
{
    visit->reply = (WfHttpReply){.status = status,
                                 .type = "text/plain; charset=utf-8",
                                 .body = g_bytes_new_static(text, strlen(text))};
    return TRUE;
}

static gboolean serve(WfVisit *visit)
{
    const WfSite *site = visit->site;
    const WfHttpRequest *request = &visit->request;
    /* Or a page elsewhere could point its own name at us, and read our replies. */
    if (!request->host || g_ascii_strcasecmp(request->host, site->host) != 0)
        return refuse_plainly(visit, WF_HTTP_MISDIRECTED, "whyfolder is not at this host name.\n");
    if (!g_str_has_prefix(request->target, site->path))
        return refuse_plainly(visit, WF_HTTP_NOT_FOUND,
                              "whyfolder is not at this address. Use the whole link.\n");
    if (request->posted && request->origin &&
        g_ascii_strcasecmp(request->origin, site->origin) != 0)
        return refuse_plainly(visit, WF_HTTP_FORBIDDEN, "This form came from another site.\n");

    g_autoptr(GError) error = NULL;
    if (!parse(visit, &error)) {
        g_autofree char *sentence = wf_sentence_new(error->message);
        return wf_visit_refuse(visit, WF_HTTP_BAD_REQUEST, "That request cannot be read", sentence);
    }
    if (wf_visit_send_file(visit, visit->page))
        return TRUE;
    if (g_str_equal(visit->page, "sign-in"))
        return wf_gate_sign_in(visit);
    visit->visitor = wf_sessions_find(site->sessions, request->session_cookie);
    return visit->visitor.mailbox ? serve_visitor(visit) : wf_gate_turn_away(visit);
}

void wf_route(WfVisit *visit)
{
    visit->data = json_object();
    visit->reply.status = WF_HTTP_OK;
    serve(visit);
    /* A slow reader must not keep the store from others. */
    wf_desks_return(visit->site->desks, g_steal_pointer(&visit->mailbox));
}
