#include "tools/report/summary.h"

char *wf_summary_text(const WfSummary *summary)
{
    return g_strdup_printf("%u unread message%s filed", summary->count,
                           summary->count == 1 ? " was" : "s were");
}

char *wf_summary_counts_text(const WfSummary *summary)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < summary->folders->len; i++) {
        const WfSummaryFolder *folder = &g_array_index(summary->folders, WfSummaryFolder, i);
        g_ptr_array_add(parts, g_strdup_printf("%u in %s", folder->count, folder->name));
    }
    return wf_join_with_and(parts);
}

char *wf_summary_sender_text(const WfSummaryMessage *message)
{
    const char *address = *message->from ? message->from : "no address";
    return *message->from_name ? g_strdup_printf("%s (%s)", message->from_name, address)
                               : g_strdup(address);
}

char *wf_summary_unlisted_text(const WfSummaryFolder *folder)
{
    guint rest = folder->count - folder->messages->len;
    return rest ? g_strdup_printf("%s has %u more.", folder->name, rest) : NULL;
}

char *wf_summary_link(const WfSummaryMessage *message, const WfSettings *settings)
{
    const char *url = settings->web_url;
    return url ? g_strconcat(url, g_str_has_suffix(url, "/") ? "" : "/", "message?id=", message->id,
                             NULL)
               : NULL;
}

json_t *wf_report_summary_folder(const WfSummaryFolder *folder, const WfSettings *settings)
{
    json_t *messages = json_array();
    for (guint i = 0; i < folder->messages->len; i++) {
        const WfSummaryMessage *message = &g_array_index(folder->messages, WfSummaryMessage, i);
        json_array_append_new(
            messages, json_pack("{ss sI so so so so so}", "id", message->short_id, "time",
                                (json_int_t)message->arrived, "from", wf_json_text(message->from),
                                "from_name", wf_json_text(message->from_name), "subject",
                                wf_json_text(message->subject), "reason",
                                wf_json_text(*message->reason ? message->reason : NULL), "link",
                                wf_json_take(wf_summary_link(message, settings))));
    }
    return json_pack("{so si so}", "folder", wf_json_text(folder->name), "unread",
                     (int)folder->count, "messages", messages);
}
