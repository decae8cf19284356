#include "tools/report/summary.h"
#include "tools/commands.h"
#include "tools/output.h"
#include "tools/summary-mail.h"

static void print_text(const WfSummary *summary, const WfSettings *settings)
{
    if (summary->count == 0) {
        wf_say("As of the last import, no mail that was filed is unread.");
        return;
    }
    g_autofree char *total = wf_summary_text(summary);
    g_autofree char *counts = wf_summary_counts_text(summary);
    wf_say_wrapped("", "As of the last import, %s: %s.", total, counts);
    g_autoptr(GString) list = g_string_new(NULL);
    wf_summary_list(list, summary, settings, TRUE);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(list->str), "\n", -1);
    for (GStrv line = lines; *line; line++)
        wf_say("%s", *line);
}

static gboolean run(WfCall *call, GError **error)
{
    g_autoptr(WfSummary) summary = wf_summary(call->mailbox, error);
    if (!summary)
        return FALSE;
    for (guint i = 0; call->json && i < summary->folders->len; i++)
        wf_print_json(wf_report_summary_folder(&g_array_index(summary->folders, WfSummaryFolder, i),
                                               call->settings));
    if (!call->json)
        print_text(summary, call->settings);
    return TRUE;
}

const WfCommand wf_command_summary = {
    .name = "summary",
    .summary = "List the mail that was filed and is still unread",
    .details = "With filing on, \"whyfolder watch\" or the server's timer also puts such a list\n"
               "into your inbox each morning. To change that: whyfolder set summary weekly|off",
    .example = "whyfolder summary",
    .json = TRUE,
    .needs = WF_NEEDS_READ,
    .run = run,
};
