#include "tools/report/recent.h"

char *wf_recent_act_text(const WfRecentMessage *message)
{
    static const char *const to_folder[] = {
        [WF_ACT_FILED] = "Filed in ",
        [WF_ACT_SUGGESTED] = "Suggested for ",
        [WF_ACT_WOULD] = "Would go to ",
        [WF_ACT_WOULD_HAVE] = "Would have gone to ",
    };
    if (message->folder)
        return g_strconcat(to_folder[message->act], message->folder, NULL);
    if (message->act == WF_ACT_WOULD_HAVE)
        return g_strdup("Would have stayed in the inbox");
    return g_strdup(message->act == WF_ACT_WOULD ? "Would stay in the inbox" : "Left in the inbox");
}

char *wf_recent_standing_text(const WfRecentMessage *message)
{
    const char *verb = message->by_hand ? "put" : "keep";
    if (message->standing == WF_STANDING_UNTOUCHED)
        return g_strdup("you have not confirmed that");
    if (!message->belongs)
        return NULL;
    if (message->standing == WF_STANDING_AGREED)
        return g_strdup_printf("you %s it there%s", verb, message->by_hand ? " yourself" : "");
    return g_strdup_printf("%syou %s it in %s", message->folder ? "but " : "", verb,
                           wf_place(message->belongs));
}

json_t *wf_report_recent(const WfRecentMessage *message)
{
    return json_pack("{ss sI so so so ss so sf so ss so sb so so}", "id", message->id, "time",
                     (json_int_t)message->arrived, "from", wf_json_text(message->from), "from_name",
                     wf_json_text(message->from_name), "subject", wf_json_text(message->subject),
                     "act", wf_act_name(message->act), "folder", wf_json_text(message->folder),
                     "confidence", message->confidence, "reason", wf_json_text(message->reason),
                     "standing", wf_standing_name(message->standing), "belongs",
                     wf_json_text(message->belongs), "by_hand", message->by_hand, "act_text",
                     wf_json_take(wf_recent_act_text(message)), "standing_text",
                     wf_json_take(wf_recent_standing_text(message)));
}
