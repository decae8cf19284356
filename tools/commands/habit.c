#include "tools/commands.h"
#include "tools/output.h"
#include "tools/report/habits.h"

static void print_kind(const GArray *habits, gboolean blocks, const char *heading)
{
    for (guint i = 0; i < habits->len; i++) {
        const WfHabitInfo *habit = &g_array_index(habits, WfHabitInfo, i);
        if (wf_habit_info_is_block(habit) != blocks)
            continue;
        if (heading)
            wf_say("%s", g_steal_pointer(&heading));
        g_autofree char *text = wf_habit_text(habit);
        wf_say_wrapped("  ", "%-8s  %s", habit->id, text);
    }
}

static gboolean run_list(WfCall *call, GError **error)
{
    g_autoptr(GArray) habits = wf_habits_list(call->mailbox, error);
    if (!habits)
        return FALSE;
    if (call->json) {
        for (guint i = 0; i < habits->len; i++)
            wf_print_json(wf_report_habit(&g_array_index(habits, WfHabitInfo, i)));
    } else if (habits->len == 0) {
        wf_say("You have no habits yet. Moving three messages of one list or sender forms one.");
    } else {
        print_kind(habits, FALSE, "Habits, which file mail:");
        print_kind(habits, TRUE, "Blocks, which keep mail in the inbox:");
        wf_say("To lift one: whyfolder habit lift ID");
    }
    return TRUE;
}

const WfCommand wf_command_habit_list = {
    .name = "habit list",
    .summary = "List the habits and blocks that your filing has formed",
    .details = "A habit files the mail of one list or sender. A block keeps a part of that mail\n"
               "in the inbox. See whyfolder-learning(7).",
    .example = "whyfolder habit list",
    .json = TRUE,
    .needs = WF_NEEDS_READ,
    .run = run_list,
};

static gboolean run_lift(WfCall *call, GError **error)
{
    g_autoptr(GArray) lifted = wf_habits_lift(call->mailbox, call->args, call->preview, error);
    if (!lifted)
        return FALSE;
    for (guint i = 0; !call->preview && i < lifted->len; i++) {
        const WfHabitInfo *habit = &g_array_index(lifted, WfHabitInfo, i);
        g_autoptr(WfRemarks) remarks = wf_remarks_new();
        wf_habit_lifted_remarks(remarks, habit);
        if (call->json)
            wf_print_json(wf_report_habit(habit));
        else
            wf_say_remarks("", remarks);
    }
    return TRUE;
}

const WfCommand wf_command_habit_lift = {
    .name = "habit lift",
    .arguments = "ID...",
    .summary = "Lift a habit or a block",
    .details = "An ID is one that \"habit list\" shows, or a sender or list that has only one.\n"
               "Three more moves form the habit again.",
    .example = "whyfolder habit lift news@shop.example",
    .least = 1,
    .most = WF_ANY_NUMBER,
    .json = TRUE,
    .dry_run = TRUE,
    .needs = WF_NEEDS_CHANGE,
    .run = run_lift,
};
