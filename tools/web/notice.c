#include "tools/web/notice.h"

#include "tools/web/change.h"

static gboolean report(WfRequest *request, json_t *notice, const char *link)
{
    json_decref(request->notice);
    request->notice = notice;
    return wf_request_redirect(request, link);
}

gboolean wf_notice_report_change(WfRequest *request, json_t *account, guint undo, const char *link)
{
    json_object_set_new(account, "undo", json_integer(undo));
    return report(request, account, link);
}

gboolean wf_notice_report_problem(WfRequest *request)
{
    return report(request,
                  json_pack("{sO* sO}", "typed", json_object_get(request->data, "typed"), "wrong",
                            json_object_get(request->data, "wrong")),
                  request->here);
}

gboolean wf_notice_is_of_change(const json_t *notice)
{
    return json_object_get(notice, "undo") != NULL;
}

/* The page, and the message or folder that it is about. Its tabs and filters make no difference. */
static json_t *place_of(const WfRequest *request)
{
    return json_pack("[sss]", request->page, wf_form_get(request->query, "id"),
                     wf_form_get(request->query, "name"));
}

gboolean wf_notice_show(WfRequest *request, GError **error)
{
    json_auto_t *notice = g_steal_pointer(&request->notice);
    if (json_object_get(notice, "wrong")) {
        json_object_update(request->data, notice);
        request->reply.status = WF_HTTP_WRONG_FORM;
        return TRUE;
    }

    /* A notice that offers Undo is shown again until the visitor leaves the page, or the change can
     * no longer be undone. */
    json_int_t undo = json_integer_value(json_object_get(notice, "undo"));
    json_auto_t *place = place_of(request);
    const json_t *shown_at = json_object_get(notice, "shown_at");
    if (shown_at) {
        guint last = 0;
        if (json_equal(shown_at, place) && !wf_change_find_last(request->mailbox, &last, error))
            return FALSE;
        if (last != undo)
            return TRUE;
    }
    wf_request_set(request, "notice", json_incref(notice));
    if (undo) {
        json_object_set(notice, "shown_at", place);
        request->notice = json_incref(notice);
    }
    return TRUE;
}
