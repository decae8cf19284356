#include "tools/report/status.h"
#include "tools/commands.h"
#include "tools/figures.h"

/* The folders that it mixes up are those of the last few months. */
#define CONFUSION_MONTHS 3
#define CONFUSIONS_SHOWN 3

static void print_messages(const WfMailboxStatus *status)
{
    wf_say("It has learned from %u message%s, %u of them through your moves and corrections.",
           status->examples, wf_plural(status->examples), status->by_hand);
    if (status->accepted)
        wf_say("  Counted for less: %u that it filed and you read and left there.",
               status->accepted);
    const struct {
        guint count;
        const char *what;
    } others[] = {
        {status->filed - status->accepted, "that it filed and you have not read there"},
        {status->unsorted, "that you have not sorted yet"},
        {status->neglected, "left in the inbox, but like mail in a folder"},
        {status->guessed, "with a folder that it only guessed from your keywords"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(others); i++)
        if (others[i].count)
            wf_say("  Not counted: %u %s.", others[i].count, others[i].what);
    if (status->learned_from) {
        g_autofree char *when = wf_time_text(status->learned_at);
        wf_say("It last learned on %s, from %s.", when, status->learned_from);
    }
    if (status->moves_waiting) {
        g_autofree char *since = wf_time_text(status->waiting_since);
        wf_say("It has yet to learn %u move%s, made since %s; \"whyfolder moves\" does that now.",
               status->moves_waiting, wf_plural(status->moves_waiting), since);
    }
}

static void print_record(const WfMailboxStatus *status)
{
    g_autoptr(WfRemarks) remarks = wf_remarks_new();
    wf_status_record_remarks(remarks, status);
    wf_say_remarks("", remarks);
}

static void print_folders(const WfMailboxStatus *status)
{
    WfColumns *columns = wf_columns_new("lrrl");
    wf_columns_add_headings(columns,
                            (const char *[]){"Folder", "Learned", "Filed", "Files there", NULL});
    for (guint i = 0; i < status->folders->len; i++) {
        const WfFolderStatus *folder = &g_array_index(status->folders, WfFolderStatus, i);
        wf_columns_add(columns, "%s", folder->name);
        wf_columns_add(columns, "%u", folder->examples);
        wf_columns_add(columns, "%u", folder->filed);
        if (folder->why)
            wf_columns_add(columns, "%s: %s", folder->by_rules ? "only by a rule" : "no",
                           folder->why);
        else
            wf_columns_add(columns, "%s", i == 0 ? "when unsure" : "yes");
    }
    wf_columns_print(columns);
}

static void print_text(const WfMailbox *mailbox, const WfMailboxStatus *status)
{
    if (!status->enrolled) {
        wf_say("%s is not enrolled: whyfolder has seen too little mail (none) to sort any.",
               wf_mailbox_name(mailbox));
        wf_say("To start: whyfolder import MAILBOX");
        return;
    }
    g_autofree char *size = g_format_size(status->store_bytes);
    wf_say("%s, kept in %s (%s)", wf_mailbox_name(mailbox), status->store, size);
    g_autofree char *filing = wf_filing_text(status, status->filing);
    wf_say("%s", filing);
    if (!status->filing)
        wf_say("To start: whyfolder filing on");
    print_messages(status);
    print_record(status);
    wf_say("%s", "");
    print_folders(status);
}

static gboolean run(WfCall *call, GError **error)
{
    g_autoptr(WfMailboxStatus) status = wf_status(call->mailbox, error);
    if (!status)
        return FALSE;
    if (call->json) {
        wf_print_json(wf_report_status(wf_mailbox_name(call->mailbox), status));
        return TRUE;
    }
    print_text(call->mailbox, status);
    g_autoptr(WfTrend) trend = wf_trend(call->mailbox, WF_BY_MONTH, CONFUSION_MONTHS, error);
    if (!trend)
        return FALSE;
    g_autofree char *dates = wf_dates_text(&trend->dates);
    g_autofree char *heading =
        g_strdup_printf("What it mixed up most %s (\"whyfolder trend\" says more):", dates);
    wf_print_confusions(heading, trend->confusions, CONFUSIONS_SHOWN);
    return TRUE;
}

const WfCommand wf_command_status = {
    .name = "status",
    .summary = "Show what has been learned, and where mail may be filed",
    .example = "whyfolder status",
    .json = TRUE,
    .needs = WF_NEEDS_READ,
    .run = run,
};
