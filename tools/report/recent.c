#include "tools/report/recent.h"

#include "learner/folder-name.h"

char *wf_recent_act_text(const WfRecentMessage *message)
{
    static const char *const to_folder[] = {
        [WF_ACT_FILED] = "Filed in ",
        [WF_ACT_SUGGESTED] = "Suggested for ",
        [WF_ACT_WOULD] = "Would go to ",
        [WF_ACT_WOULD_HAVE] = "Would have gone to ",
    };
    if (message->folder && message->act == WF_ACT_FILED && !message->reached_folder)
        return g_strconcat("Marked for ", message->folder, NULL);
    if (message->folder)
        return g_strconcat(to_folder[message->act], message->folder, NULL);
    if (message->act == WF_ACT_WOULD_HAVE)
        return g_strdup("Would have stayed in the inbox");
    if (message->act == WF_ACT_WOULD)
        return g_strdup("Would stay in the inbox");
    /* A filter of the user's own may have taken it straight to a folder. */
    gboolean found_elsewhere =
        message->standing == WF_STANDING_DIFFERED && message->shown_by == WF_SHOWN_BY_FINDING;
    return g_strdup(found_elsewhere ? "Not filed by whyfolder" : "Left in the inbox");
}

/* NULL while it is in a folder, or was never seen. */
static const char *absence_text(const WfRecentMessage *message)
{
    if (message->presence == WF_PRESENCE_ARCHIVED)
        return "it lies in the archive";
    return message->presence == WF_PRESENCE_GONE ? "it is no longer in your mailbox" : NULL;
}

static char *unsorted_text(const WfRecentMessage *message)
{
    if (message->act == WF_ACT_FILED && !message->reached_folder && message->lies_in)
        return g_strdup_printf("but it lies in %s", wf_place(message->lies_in));
    return g_strdup(absence_text(message));
}

static char *sorted_text(const WfRecentMessage *message)
{
    gboolean agreed = message->standing == WF_STANDING_AGREED;
    const char *but = !agreed && message->folder ? "but " : "";
    g_autofree char *where =
        agreed ? g_strdup("there") : g_strconcat("in ", wf_place(message->belongs), NULL);
    if (message->shown_by == WF_SHOWN_BY_SAYING)
        return g_strdup_printf("%syou said that it belongs %s", but, where);
    /* Mail that went to the archive counts for the inbox, where nobody put it. */
    if (message->presence == WF_PRESENCE_ARCHIVED && g_str_equal(message->belongs, WF_INBOX))
        return g_strconcat(but, absence_text(message), NULL);
    if (message->shown_by == WF_SHOWN_BY_MOVING)
        return g_strdup_printf("%syou put it %s%s", but, where, agreed ? " yourself" : "");
    if (g_strcmp0(message->lies_in, message->belongs) == 0)
        return g_strdup_printf("%syou keep it %s", but, where);
    return g_strdup_printf("%sit used to lie %s", but, where);
}

char *wf_recent_standing_text(const WfRecentMessage *message)
{
    if (message->folder_missing && message->shown_by != WF_SHOWN_BY_SAYING)
        return g_strdup("but your mailbox has no such folder, so it lies in the inbox");
    if (message->standing == WF_STANDING_UNTOUCHED)
        return g_strdup(absence_text(message) ? absence_text(message)
                                              : "you have not confirmed that");
    if (!message->belongs)
        return unsorted_text(message);
    g_autofree char *text = sorted_text(message);
    if (message->presence == WF_PRESENCE_GONE)
        return g_strconcat(text, ", and ", absence_text(message), NULL);
    return g_steal_pointer(&text);
}

json_t *wf_report_recent(const WfRecentMessage *message)
{
    static const char *const presences[] = {"unknown", "folder", "archive", "gone"};
    return json_pack("{ss sI so so so ss so sf so ss so sb so so so ss}", "id", message->id, "time",
                     (json_int_t)message->arrived, "from", wf_json_text(message->from), "from_name",
                     wf_json_text(message->from_name), "subject", wf_json_text(message->subject),
                     "act", wf_act_name(message->act), "folder", wf_json_text(message->folder),
                     "confidence", message->confidence, "reason", wf_json_text(message->reason),
                     "standing", wf_standing_name(message->standing), "belongs",
                     wf_json_text(message->belongs), "by_hand", message->by_hand, "act_text",
                     wf_json_take(wf_recent_act_text(message)), "standing_text",
                     wf_json_take(wf_recent_standing_text(message)), "lies_in",
                     wf_json_text(message->lies_in), "presence", presences[message->presence]);
}
