/* Recent mail: where each message went or would go, and why. */
#include "tools/report/recent.h"
#include "learner/history.h"
#include "tools/report/status.h"
#include "tools/web/mail.h"
#include "tools/web/pages.h"
#include "tools/web/problem.h"
#include "tools/web/view.h"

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
    json_object_update_new(
        view, json_pack("{si sb}", "percent", wf_percent(message->confidence), "misfiled",
                        message->folder && message->standing == WF_STANDING_DIFFERED));
    /* Its page must explain the verdict that the row shows, and not what was learned from it. */
    json_object_set_new(view, "then", json_boolean(message->standing >= WF_STANDING_AGREED));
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
    WfRecentQuery query = {show_filters(request), wf_form_get(request->query, "q"),
                           wf_view_rows(request)};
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
    wf_request_set_all(request, json_pack("{so so}", "messages", messages, "cut_short",
                                          wf_json_take(wf_recent_cut_short_text(recent))));
    if (recent->messages->len == query.count)
        wf_view_offer_more(request, query.count);
    return TRUE;
}

gboolean wf_page_recent(WfRequest *request, GError **error)
{
    g_autoptr(WfMailboxStatus) status = wf_status(request->mailbox, error);
    if (!status || !show_messages(request, error))
        return FALSE;
    wf_mail_catch_up(request);
    g_autoptr(WfHistoryEntry) filing = wf_last_filing(request->mailbox);
    wf_request_set(request, "can_move_back", json_boolean(filing != NULL));
    wf_request_set_all(request, json_pack("{ss sb si so}", "title", "Recent mail", "filing",
                                          status->filing, "examples", (int)status->examples,
                                          "unready", wf_json_take(wf_status_unready_text(status))));
    return wf_request_render(request, "recent");
}

gboolean wf_page_catch_up(WfRequest *request, G_GNUC_UNUSED GError **error)
{
    wf_mail_catch_up(request);
    request->reply.status = WF_HTTP_NO_CONTENT;
    return TRUE;
}

gboolean wf_page_progress(WfRequest *request, G_GNUC_UNUSED GError **error)
{
    gboolean running = wf_jobs_are_running(request->site->jobs, request->visitor.mailbox, NULL);
    request->reply.status = running ? WF_HTTP_OK : WF_HTTP_NO_CONTENT;
    return TRUE;
}
