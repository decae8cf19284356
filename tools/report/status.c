#include "tools/report/status.h"

char *wf_filing_text(const WfMailboxStatus *status, gboolean on)
{
    if (!on)
        return g_strdup("Filing is off: all new mail stays in the inbox, with a suggestion.");
    const char *what = status->once_read ? "mail goes to its folder a day after you have read it."
                                         : "new mail goes to its folder when whyfolder is sure.";
    return g_strconcat("Filing is on: ", what, status->needs_watch ? " " WF_NEEDS_WATCH_TEXT : "",
                       NULL);
}

char *wf_folder_filing_text(const char *folder, gboolean on)
{
    return g_strdup_printf(on ? "Mail may be filed into %s." : "Nothing will be filed into %s.",
                           folder);
}

char *wf_status_unready_text(const WfMailboxStatus *status)
{
    if (status->ready)
        return NULL;
    return g_strdup_printf("There is too little mail to go on: it takes %u sorted messages in at "
                           "least two folders.",
                           status->least_examples);
}

void wf_status_record_remarks(WfRemarks *remarks, const WfMailboxStatus *status)
{
    g_autofree char *unready = wf_status_unready_text(status);
    if (unready)
        wf_remark(remarks, NULL, "%s", unready);
    if (!status->ready || status->judged == 0)
        return;
    g_autofree char *dates = wf_dates_text(&status->judged_dates);
    wf_remark(
        remarks, NULL,
        "Tried on the last %u that you sorted, which arrived %s, its best guess was right for %u.",
        status->judged, dates, status->judged_right);
    if (status->judged_sure)
        wf_remark(
            remarks, NULL,
            "With your switches and rules as they are, it would have filed %u of them, %u rightly.",
            status->judged_sure, status->judged_sure_right);
    else
        wf_remark(remarks, NULL,
                  "With your switches and rules as they are, it would have filed none of them.");
    if (status->judged_left)
        wf_remark(
            remarks, NULL,
            "That leaves out %u message%s of that time that it filed and you read and left there.",
            status->judged_left, wf_plural(status->judged_left));
}

json_t *wf_report_status(const char *mailbox, const WfMailboxStatus *status)
{
    json_t *options = json_object();
    for (guint i = 0; i < status->options->len; i++) {
        const WfOptionStatus *option = &g_array_index(status->options, WfOptionStatus, i);
        json_object_set_new(options, option->name, wf_json_text(option->value));
    }
    json_t *folders = json_array();
    for (guint i = 0; i < status->folders->len; i++) {
        const WfFolderStatus *folder = &g_array_index(status->folders, WfFolderStatus, i);
        json_array_append_new(
            folders, json_pack("{so si si sb ss}", "name", wf_json_text(folder->name), "examples",
                               (int)folder->examples, "filed", (int)folder->filed, "target",
                               i > 0 && !folder->why, "hold", folder->hold));
    }
    json_t *record = json_pack(
        "{so si si si si si}", "dates", wf_report_dates(&status->judged_dates), "left",
        (int)status->judged_left, "judged", (int)status->judged, "right", (int)status->judged_right,
        "sure", (int)status->judged_sure, "sure_and_right", (int)status->judged_sure_right);
    json_t *learned = status->learned_from
                          ? json_pack("{sI ss}", "time", (json_int_t)status->learned_at, "from",
                                      status->learned_from)
                          : json_null();
    return json_pack(
        "{si so sb so sI sb sb si si si si si si si so so so so si}", "accepted",
        (int)status->accepted, "mailbox", wf_json_text(mailbox), "enrolled", status->enrolled,
        "store", wf_json_text(status->store), "store_bytes", (json_int_t)status->store_bytes,
        "filing", status->filing, "ready", status->ready, "messages", (int)status->messages,
        "examples", (int)status->examples, "by_hand", (int)status->by_hand, "filed",
        (int)status->filed, "unsorted", (int)status->unsorted, "neglected", (int)status->neglected,
        "guessed", (int)status->guessed, "record", record, "last_learned", learned, "options",
        options, "folders", folders, "moves_waiting", (int)status->moves_waiting);
}
