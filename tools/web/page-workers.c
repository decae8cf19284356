#include "tools/web/page-workers.h"

#include "learner/doveadm.h"
#include "learner/workers.h"
#include "tools/web/limits.h"
#include "tools/web/router.h"

#include <stdlib.h>

/* Posted, target, form, the forms' token, the notice, and the state of the mailbox's jobs. */
#define QUESTION_TYPE "(bayaysmsbbmay)"
/* Status, type, body, location, lasting, the notice, and each job with its paths. */
#define ANSWER_TYPE "(qmsmaymaybmsa(yaay))"

struct WfPageWorkers {
    WfWorkers *workers;
};

static GBytes *bytes_of(GVariant *value)
{
    g_autoptr(GVariant) held = g_variant_ref_sink(value);
    return g_variant_get_data_as_bytes(held);
}

static GVariant *value_of(GBytes *bytes, const char *type)
{
    return g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(type), bytes, FALSE));
}

/* These two are for strings that need not be UTF-8, and may be NULL. */
static GVariant *pack_string(const char *string)
{
    return string ? g_variant_new_bytestring(string) : NULL;
}

static char *unpack_string(GVariant *value)
{
    return value ? g_variant_dup_bytestring(value, NULL) : NULL;
}

static GVariant *pack_notice(const json_t *notice)
{
    char *text = notice ? json_dumps(notice, JSON_COMPACT) : NULL;
    GVariant *value = g_variant_new("ms", text);
    free(text);
    return value;
}

static json_t *unpack_notice(const char *text)
{
    return text ? json_loads(text, 0, NULL) : NULL;
}

static GBytes *pack_question(const WfRequest *request)
{
    const WfHttpRequest *http = &request->http;
    g_autofree char *form = wf_form_encode(request->form);
    g_autofree char *problem = NULL;
    gboolean running = wf_jobs_are_running(request->site->jobs, request->visitor.mailbox, &problem);
    return bytes_of(g_variant_new(
        "(b^ay@ays@msbbm@ay)", http->posted, http->target,
        g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, form, strlen(form), 1),
        request->visitor.token, pack_notice(request->notice), running,
        wf_jobs_may_catch_up(request->site->jobs, request->visitor.mailbox), pack_string(problem)));
}

static GBytes *pack_answer(const WfRequest *request, GVariantBuilder *jobs)
{
    const WfHttpReply *reply = &request->reply;
    GVariant *body =
        reply->body ? g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, reply->body, TRUE) : NULL;
    return bytes_of(g_variant_new("(qmsm@aym@ayb@msa(yaay))", reply->status, reply->type, body,
                                  pack_string(reply->location), reply->lasting,
                                  pack_notice(request->notice), jobs));
}

/* This and the next run in a worker, on its own copy of the site. */
static GBytes *make_page(const char *mailbox, GBytes *bytes, void *site, GError **error)
{
    g_autoptr(GVariant) question = value_of(bytes, QUESTION_TYPE);
    g_autoptr(GVariant) body = NULL;
    g_autoptr(GVariant) problem = NULL;
    const char *notice = NULL;
    g_auto(GVariantBuilder) jobs = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(yaay)"));
    g_auto(WfRequest) request = {
        .site = site, .visitor.mailbox = g_strdup(mailbox), .jobs_wanted = &jobs};
    g_variant_get(question, "(b^&ay@aysm&sbbm@ay)", &request.http.posted, &request.http.target,
                  &body, &request.visitor.token, &notice, &request.job_running,
                  &request.may_catch_up, &problem);
    g_autoptr(GString) form =
        g_string_new_len(g_variant_get_data(body), (gssize)g_variant_get_size(body));
    request.http.body = form;
    request.notice = unpack_notice(notice);
    request.job_problem = unpack_string(problem);
    return wf_route_page(&request, error) ? pack_answer(&request, &jobs) : NULL;
}

static void close_stores(void *site)
{
    g_clear_pointer(&((WfSite *)site)->stores, wf_open_stores_free);
}

WfPageWorkers *wf_page_workers_start(WfSite *site, GError **error)
{
    WfWorkersPlan plan = {.answer = make_page,
                          .finish = close_stores,
                          .data = site,
                          .answer_name = "page",
                          .most = WF_WEB_WORKERS_MAX,
                          .wait_seconds = WF_WEB_TURN_SECONDS_MAX,
                          .work_seconds = WF_WEB_PAGE_SECONDS_MAX,
                          .shared_descriptor = wf_doveadm_broker()};
    WfWorkers *workers = wf_workers_start(&plan, error);
    if (!workers)
        return NULL;
    WfPageWorkers *pages = g_new0(WfPageWorkers, 1);
    pages->workers = workers;
    return pages;
}

void wf_page_workers_free(WfPageWorkers *pages)
{
    wf_workers_free(pages->workers);
    g_free(pages);
}

gboolean wf_page_workers_tend(WfPageWorkers *pages)
{
    return wf_workers_respond(pages->workers);
}

static void act_on_answer(WfRequest *request, GBytes *bytes)
{
    g_autoptr(GVariant) answer = value_of(bytes, ANSWER_TYPE);
    g_autoptr(GVariant) body = NULL;
    g_autoptr(GVariant) location = NULL;
    g_autoptr(GVariantIter) jobs = NULL;
    guint16 status = 0;
    const char *type = NULL;
    const char *notice = NULL;
    WfHttpReply *reply = &request->reply;
    g_variant_get(answer, "(qm&sm@aym@aybm&sa(yaay))", &status, &type, &body, &location,
                  &reply->lasting, &notice, &jobs);
    reply->status = status;
    reply->type = g_intern_string(type);
    reply->body = body ? g_variant_get_data_as_bytes(body) : NULL;
    reply->location = unpack_string(location);
    json_decref(request->notice);
    request->notice = unpack_notice(notice);

    guint8 job = 0;
    for (GStrv paths; g_variant_iter_next(jobs, "(y^aay)", &job, &paths); g_strfreev(paths))
        wf_jobs_start(request->site->jobs, request->visitor.mailbox, job, paths);
}

gboolean wf_page_workers_answer(WfPageWorkers *pages, WfRequest *request, GError **error)
{
    g_autoptr(GBytes) question = pack_question(request);
    /* Only a posted form that has passed the check of its token may reach the visitor's mail, or
     * else the preview of one, which must find out whether a folder exists. */
    gboolean needs_mail = request->http.posted || request->previewing;
    if (needs_mail)
        wf_doveadm_admit(request->visitor.mailbox);
    g_autoptr(GBytes) answer =
        wf_workers_ask(pages->workers, request->visitor.mailbox, question, error);
    if (needs_mail)
        wf_doveadm_dismiss(request->visitor.mailbox);
    if (answer)
        act_on_answer(request, answer);
    return answer != NULL;
}
