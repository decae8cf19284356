#include "tools/web/feedback.h"

#include "learner/lookup.h"
#include "tools/report/feedback.h"
#include "tools/report/impact.h"
#include "tools/web/view.h"

gboolean wf_feedback_try_on_message(WfChange *change, const WfFeedback *feedback,
                                    WfDigest **message, GError **error)
{
    if (!g_str_equal(change->request->page, "message"))
        return TRUE;
    *message = wf_lookup(change->mailbox, wf_form_get(change->request->query, "id"), error);
    g_autoptr(WfImpact) impact =
        *message ? wf_impact(change->mailbox, feedback, *message, error) : NULL;
    if (!impact)
        return FALSE;
    json_t *report = wf_report_impact(impact);
    for (guint i = 0; i < impact->remedies->len; i++) {
        char **terms = g_array_index(impact->remedies, WfRemedy, i).feedback.terms;
        wf_view_add_lines(json_array_get(json_object_get(report, "remedies"), i), terms);
    }
    json_object_set_new(change->account, "impact", report);
    return TRUE;
}

void wf_feedback_say_rest(WfChange *change, const WfRemarks *remarks, const char *folder,
                          const char *near, const char *held)
{
    wf_change_say_remarks(change, remarks);
    if (held)
        wf_change_say(change, wf_view_text("Its switch under Folders changes that."));
    if (near)
        wf_change_say(change, wf_json_take(wf_near_text(folder, near, change->preview != NULL)));
}
