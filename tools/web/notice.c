#include "tools/web/notice.h"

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

gboolean wf_notice_report_stale_preview(WfRequest *request)
{
    return report(request, json_pack("{sb}", "stale", TRUE), request->here);
}

gboolean wf_notice_is_of_change(const json_t *notice)
{
    return json_object_get(notice, "undo") != NULL;
}

gboolean wf_notice_is_of_stale_preview(const json_t *notice)
{
    return json_object_get(notice, "stale") != NULL;
}

void wf_notice_show(WfRequest *request)
{
    json_auto_t *notice = g_steal_pointer(&request->notice);
    if (json_object_get(notice, "wrong")) {
        json_object_update(request->data, notice);
        request->reply.status = WF_HTTP_WRONG_FORM;
    } else {
        wf_request_set(request, "notice", json_incref(notice));
    }
}
