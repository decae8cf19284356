#include "tools/report/recent.h"
#include "tools/catch-up.h"
#include "tools/commands.h"
#include "tools/figures.h"
#include "tools/paste.h"

#define MESSAGES_BY_DEFAULT 20

static gboolean all, unsure, misfiled;
static char *search;
static int count = MESSAGES_BY_DEFAULT;

static void print_message(const WfRecentMessage *message)
{
    g_autofree char *when = wf_time_text(message->arrived);
    wf_say("%s  %s  %s", message->id, when, *message->from ? message->from : "(no sender)");
    wf_say_wrapped("  ", "Subject: %s", *message->subject ? message->subject : "(none)");

    g_autofree char *verdict = wf_recent_verdict_text(message);
    g_autofree char *standing = wf_recent_standing_text(message);
    wf_say_wrapped("  ", "%s%s%s.", verdict, standing ? "; " : "", standing ? standing : "");
    if (message->reason)
        wf_say_wrapped("  ", "%s", message->reason);
    wf_say("%s", "");
}

static const char *nothing_found(const WfCall *call, const WfRecentQuery *query)
{
    static const char *const by_filter[] = {
        [WF_RECENT_FILED] = "Nothing has been filed lately; --all shows what stayed in the inbox.",
        [WF_RECENT_ALL] = "No mail is kept.",
        [WF_RECENT_UNSURE] = "There is no recent mail that it was unsure of.",
        [WF_RECENT_MISFILED] = "No recent mail is known to have been misfiled.",
    };
    if (!wf_mailbox_is_enrolled(call->mailbox))
        return "No mail is known yet. To start: whyfolder import MAILBOX";
    return query->search ? "No such mail has all those words." : by_filter[query->filter];
}

static void print_text(const WfCall *call, const WfRecentQuery *query, const WfRecent *recent,
                       guint discarded)
{
    for (guint i = 0; i < recent->messages->len; i++)
        print_message(g_ptr_array_index(recent->messages, i));
    if (recent->messages->len + discarded == 0)
        wf_say("%s", nothing_found(call, query));
    g_autofree char *cut_short = wf_recent_cut_short_text(recent);
    if (cut_short)
        wf_say("%s", cut_short);
    if (recent->messages->len > 0) {
        const WfRecentMessage *first = g_ptr_array_index(recent->messages, 0);
        g_autofree char *command =
            wf_paste_command(call, "explain", (const char *[]){first->id, NULL});
        wf_say("For more on a message, and how to correct it:");
        wf_say("  %s", command);
    }
}

static gboolean run(WfCall *call, GError **error)
{
    g_autofree char *words = g_steal_pointer(&search);
    if (all + unsure + misfiled > 1)
        return wf_fail(error, WF_ERROR_USAGE, "choose one of --all, --unsure and --misfiled");
    if (count < 1)
        return wf_fail(error, WF_ERROR_USAGE, "--count must be 1 or more");

    g_autoptr(WfMailAccess) access = wf_mail_access_new(call, WF_NEEDS_READ, error);
    if (!access)
        return FALSE;
    g_autoptr(GPtrArray) sources = wf_catch_up(call, access, error);
    if (!sources)
        return FALSE;

    WfRecentQuery query = {.filter = all || words ? WF_RECENT_ALL : WF_RECENT_FILED,
                           .search = words,
                           .count = (guint)count};
    if (unsure || misfiled)
        query.filter = unsure ? WF_RECENT_UNSURE : WF_RECENT_MISFILED;
    g_autoptr(WfRecent) recent = wf_recent(call->mailbox, &query, error);
    if (!recent)
        return FALSE;
    gboolean looks_everywhere = words && query.filter == WF_RECENT_ALL;
    guint discarded =
        looks_everywhere
            ? wf_say_discarded(call, sources, (WfDiscardedQuery){.words = words}, recent)
            : 0;
    for (guint i = 0; call->json && i < recent->messages->len; i++)
        wf_print_json(wf_report_recent(g_ptr_array_index(recent->messages, i)));
    if (!call->json)
        print_text(call, &query, recent, discarded);
    return TRUE;
}

static const GOptionEntry options[] = {
    {"all", 0, 0, G_OPTION_ARG_NONE, &all, "Also mail that stayed in the inbox", NULL},
    {"unsure", 0, 0, G_OPTION_ARG_NONE, &unsure, "Only mail that it was not sure of", NULL},
    {"misfiled", 0, 0, G_OPTION_ARG_NONE, &misfiled, "Only mail that belongs elsewhere", NULL},
    {"search", 0, 0, G_OPTION_ARG_FILENAME, &search, "Any mail with all these words", "WORDS"},
    {"count", 0, 0, G_OPTION_ARG_INT, &count, "How many to show (20)", "N"},
    G_OPTION_ENTRY_NULL,
};

const WfCommand wf_command_recent = {
    .name = "recent",
    .summary = "List what was filed lately, and why",
    .details = "It first catches up with your mailbox. For a message that was delivered without\n"
               "whyfolder, it says where that would go. --search looks in Junk and Trash too.",
    .example = "whyfolder recent --search invoice",
    .options = options,
    .json = TRUE,
    .needs = WF_NEEDS_NOTHING,
    .run = run,
};
