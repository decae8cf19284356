#include "tools/report/recent.h"

#include "learner/folder-name.h"
#include "tools/report/figures.h"

static const char *const presences[] = {
    [WF_PRESENCE_UNKNOWN] = "unknown",        [WF_PRESENCE_IN_FOLDER] = "folder",
    [WF_PRESENCE_ARCHIVED] = "archive",       [WF_PRESENCE_GONE] = "gone",
    [WF_PRESENCE_IN_JUNK] = "junk",           [WF_PRESENCE_IN_TRASH] = "trash",
    [WF_PRESENCE_MARKED_DELETED] = "deleted",
};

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

char *wf_recent_verdict_text(const WfRecentMessage *message)
{
    g_autofree char *act = wf_recent_act_text(message);
    return message->folder ? g_strdup_printf("%s (%d%% sure)", act, wf_percent(message->confidence))
                           : g_steal_pointer(&act);
}

/* NULL while it is in a folder, or was never seen. */
static const char *absence_text(const WfRecentMessage *message)
{
    if (message->presence == WF_PRESENCE_ARCHIVED)
        return "it lies in the archive";
    return message->presence == WF_PRESENCE_GONE
               ? "it is no longer in a folder that whyfolder reads"
               : NULL;
}

static char *lies_text(const WfRecentMessage *message)
{
    gboolean marked = message->presence == WF_PRESENCE_MARKED_DELETED;
    return g_strconcat("it lies in ", wf_place(message->lies_in),
                       marked ? ", marked as deleted" : "", NULL);
}

static char *unsorted_text(const WfRecentMessage *message)
{
    if (message->act == WF_ACT_FILED && !message->reached_folder && message->lies_in)
        return g_strdup_printf("but it lies in %s", wf_place(message->lies_in));
    /* "Left in the inbox" needs nothing added, unless the message has since gone elsewhere. */
    if (message->lies_in && (message->folder || !g_str_equal(message->lies_in, WF_INBOX)))
        return g_strdup_printf("it lies in %s", wf_place(message->lies_in));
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
    if (message->found_by_search) {
        g_autofree char *lies = lies_text(message);
        return g_strconcat("now ", lies, NULL);
    }
    if (message->folder_missing && message->shown_by != WF_SHOWN_BY_SAYING)
        return g_strdup("but your mailbox has no such folder, so it lies in the inbox");
    /* Mail that comes back by way of the trash is no correction, but it has left its folder. */
    if (message->standing == WF_STANDING_UNTOUCHED && message->lies_in &&
        g_strcmp0(message->lies_in, message->folder) != 0)
        return g_strdup_printf("but it lies in %s", wf_place(message->lies_in));
    if (message->standing == WF_STANDING_UNTOUCHED)
        return g_strdup(absence_text(message) ? absence_text(message)
                                              : "you have not confirmed that");
    if (!message->belongs)
        return unsorted_text(message);
    /* It may have gone by way of the archive, without ever having been in the inbox. */
    if (message->presence == WF_PRESENCE_GONE && message->shown_by == WF_SHOWN_BY_FINDING &&
        g_str_equal(message->belongs, WF_INBOX))
        return g_strdup(absence_text(message));
    g_autofree char *text = sorted_text(message);
    if (message->presence == WF_PRESENCE_GONE)
        return g_strconcat(text, ", and ", absence_text(message), NULL);
    return g_steal_pointer(&text);
}

json_t *wf_report_recent(const WfRecentMessage *message)
{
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

char *wf_recent_whereabouts_text(const WfRecentMessage *message)
{
    g_autofree char *when = wf_time_text(message->arrived);
    g_autofree char *lies = message->lies_in ? lies_text(message) : NULL;
    const char *now = lies ? lies : absence_text(message);
    if (!now)
        return NULL;
    if (message->act == WF_ACT_WOULD || message->act == WF_ACT_WOULD_HAVE)
        return g_strdup_printf("It arrived on %s with no verdict of whyfolder's, and %s.", when,
                               now);
    g_autofree char *act = wf_recent_act_text(message);
    *act = g_ascii_tolower(*act);
    return g_strdup_printf("It arrived on %s and was %s. Now %s.", when, act, now);
}

char *wf_recent_cut_short_text(const WfRecent *recent)
{
    if (!recent->cut_short)
        return NULL;
    return g_strdup_printf("Only the newest %u messages were looked at.", WF_RECENT_JUDGED_MOST);
}

char *wf_discarded_text(const WfDiscarded *discarded)
{
    const char *name = discarded->folder->name;
    if (discarded->presence == WF_PRESENCE_MARKED_DELETED)
        return g_strdup_printf(
            "It lies in %s, marked as deleted, so your mail program may hide it.", wf_place(name));
    if (discarded->presence == WF_PRESENCE_IN_FOLDER)
        return g_strdup_printf("It lies in %s; whyfolder never files mail there.", name);
    if (discarded->presence == WF_PRESENCE_IN_JUNK)
        return g_strdup_printf("It lies in %s, where a spam filter or you put it; whyfolder never "
                               "files mail there.",
                               name);
    return g_strdup_printf("It was deleted, and lies in %s; whyfolder never files mail there.",
                           name);
}

json_t *wf_report_discarded(const WfDiscarded *discarded)
{
    const WfDigest *digest = discarded->digest;
    return json_pack("{sI so so so so ss so}", "time", (json_int_t)digest->arrived, "from",
                     wf_json_text(digest->from), "from_name", wf_json_text(digest->from_name),
                     "subject", wf_json_text(digest->subject), "lies_in",
                     wf_json_text(discarded->folder->name), "presence",
                     presences[discarded->presence], "standing_text",
                     wf_json_take(wf_discarded_text(discarded)));
}

char *wf_partly_read_text(const WfDiscardedSearch *search)
{
    const GPtrArray *folders = search->partly_read;
    if (folders->len == 0)
        return NULL;
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < folders->len; i++) {
        const WfSourceFolder *folder = folders->pdata[i];
        g_ptr_array_add(parts, g_strconcat("of ", folder->name, NULL));
    }
    g_autofree char *of_folders = wf_join_with_and(parts);
    return g_strdup_printf("only the newest %u messages %s were searched", WF_DISCARDED_READ_MOST,
                           of_folders);
}
