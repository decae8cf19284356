/* The main page: the inbox's unsure mail to sort or, for a store that is empty, how to begin. */
#include "learner/waiting.h"
#include "tools/web/change.h"
#include "tools/web/mail.h"
#include "tools/web/pages.h"
#include "tools/web/view.h"

static json_t *view_message(const WfWaitingMessage *message)
{
    return json_pack("{ss so so so so so sb sb so}", "id", message->id, "date",
                     wf_view_date(message->arrived), "from", wf_json_text(message->from),
                     "from_name", wf_json_text(message->from_name), "subject",
                     wf_json_text(message->subject), "opening", wf_json_text(message->opening),
                     "unread", message->unread, "urgent", message->urgent, "choices",
                     wf_view_choices(message->choices, message->sure));
}

static gboolean show_messages(WfRequest *request, GError **error)
{
    gboolean all = wf_form_find(request->query, "all") != NULL;
    guint rows = wf_view_rows(request);
    g_autoptr(WfWaiting) waiting = wf_waiting(request->mailbox, all, rows, error);
    if (!waiting)
        return FALSE;
    json_t *messages = json_array();
    for (guint i = 0; i < waiting->messages->len; i++)
        json_array_append_new(messages, view_message(waiting->messages->pdata[i]));
    wf_request_set_all(request, json_pack("{so sb si}", "messages", messages, "all", all, "settled",
                                          waiting->more ? 0 : (int)waiting->settled));
    if (waiting->more)
        wf_view_offer_more(request, rows);
    return TRUE;
}

gboolean wf_page_inbox(WfRequest *request, GError **error)
{
    gboolean after_change =
        json_object_get(json_object_get(request->data, "notice"), "what") != NULL;
    gboolean wants_inbox = wf_form_find(request->query, "sort") ||
                           wf_form_find(request->query, "all") ||
                           wf_form_find(request->query, "count") ||
                           wf_form_find(request->query, "part") || after_change;
    if (!wants_inbox && wf_start_is_due(request))
        return wf_request_redirect(request, "start");
    g_autoptr(WfMailboxStatus) status = wf_status(request->mailbox, error);
    if (!status || (status->messages > 0 && !show_messages(request, error)))
        return FALSE;
    wf_mail_catch_up(request);
    /* While an import runs, an empty list may only mean that it has not come to the inbox yet. But
     * whoever has just sorted the last message is told that they are done. */
    wf_request_set(request, "looking", json_boolean(request->job_running && !after_change));
    wf_request_set_all(request,
                       json_pack("{ss sb sb sb so}", "title",
                                 status->messages ? "Inbox" : "Welcome", "filing", status->filing,
                                 "enrolled", status->enrolled, "found", wf_mail_is_found(request),
                                 "folder_names", wf_view_folder_names(status)));
    return wf_request_render(request, status->messages ? "inbox" : "welcome");
}

static gboolean enrol(WfChange *change, GError **error)
{
    return wf_mail_start(change->request, WF_JOB_ENROL, error);
}

const WfFormAction wf_inbox_actions[] = {
    {"enrol", enrol, NULL, 0, TRUE},
    {0},
};
