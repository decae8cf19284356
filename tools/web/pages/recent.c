/* Recent mail, or for a store that is empty, how to begin. */
#include "tools/report/recent.h"
#include "tools/web/mail.h"
#include "tools/web/pages.h"
#include "tools/web/view.h"

#define MESSAGES_AT_FIRST 40U
#define MESSAGES_MOST 640U

static const struct {
    const char *name, *label;
    WfRecentFilter filter;
} filters[] = {
    {"", "All", WF_RECENT_ALL},
    {"filed", "Filed", WF_RECENT_FILED},
    {"unsure", "Unsure", WF_RECENT_UNSURE},
    {"misfiled", "Misfiled", WF_RECENT_MISFILED},
};

static json_t *view_message(const WfRecentMessage *message)
{
    json_t *view = wf_view_dated(wf_report_recent(message), message->arrived);
    json_object_update_new(view,
                           json_pack("{ss si sb}", "sender",
                                     *message->from_name ? message->from_name : message->from,
                                     "percent", wf_percent(message->confidence), "misfiled",
                                     message->folder && message->standing == WF_STANDING_DIFFERED));
    return view;
}

static WfRecentFilter show_filters(WfRequest *request)
{
    guint chosen = G_N_ELEMENTS(filters) - 1;
    while (chosen > 0 && !g_str_equal(filters[chosen].name, wf_form_get(request->query, "show")))
        chosen--;
    json_t *list = json_array();
    for (guint i = 0; i < G_N_ELEMENTS(filters); i++)
        json_array_append_new(list, json_pack("{ss ss sb}", "name", filters[i].name, "label",
                                              filters[i].label, "chosen", i == chosen));
    wf_request_set_all(request,
                       json_pack("{so ss}", "filters", list, "show", filters[chosen].name));
    return filters[chosen].filter;
}

static gboolean show_messages(WfRequest *request, GError **error)
{
    WfRecentQuery query = {
        show_filters(request), wf_form_get(request->query, "q"),
        CLAMP(wf_form_number(request->query, "count"), MESSAGES_AT_FIRST, MESSAGES_MOST)};
    wf_request_set(request, "q", json_string(query.search));
    g_autoptr(GError) problem = NULL;
    g_autoptr(WfRecent) recent = wf_recent(request->mailbox, &query, &problem);
    if (g_error_matches(problem, WF_ERROR, WF_ERROR_USAGE)) {
        wf_request_blame(request, "search", "q", problem->message);
        return TRUE;
    }
    if (!recent) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return FALSE;
    }
    json_t *messages = json_array();
    for (guint i = 0; i < recent->messages->len; i++)
        json_array_append_new(messages, view_message(g_ptr_array_index(recent->messages, i)));
    gboolean more = recent->messages->len == query.count && query.count < MESSAGES_MOST;
    wf_request_set_all(request, json_pack("{so si si}", "messages", messages, "more",
                                          more ? 2 * (int)query.count : 0, "cut_short",
                                          recent->cut_short ? WF_RECENT_JUDGED_MOST : 0));
    return TRUE;
}

gboolean wf_page_recent(WfRequest *request, GError **error)
{
    g_autoptr(WfMailboxStatus) status = wf_status(request->mailbox, error);
    if (!status || (status->messages > 0 && !show_messages(request, error)))
        return FALSE;
    /* Only now, so that it takes nothing from this page's speed. */
    if (status->enrolled && !wf_form_find(request->query, "part"))
        wf_mail_start(request, WF_JOB_CATCH_UP);
    wf_mail_show_progress(request);
    wf_request_set_all(request,
                       json_pack("{ss sb sb si si sb sb}", "title",
                                 status->messages ? "Recent mail" : "Welcome", "filing",
                                 status->filing, "ready", status->ready, "examples",
                                 (int)status->examples, "least", (int)status->least_examples,
                                 "enrolled", status->enrolled, "found", wf_mail_is_found(request)));
    return wf_request_render(request, status->messages ? "recent" : "welcome");
}

gboolean wf_page_progress(WfRequest *request, G_GNUC_UNUSED GError **error)
{
    gboolean running = wf_jobs_are_running(request->site->jobs, request->visitor.mailbox, NULL);
    request->reply.status = running ? WF_HTTP_OK : WF_HTTP_NO_CONTENT;
    return TRUE;
}
