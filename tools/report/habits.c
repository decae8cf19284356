#include "tools/report/habits.h"

static char *origin_of(const WfHabitInfo *habit)
{
    return g_strconcat(habit->is_list ? "the list " : "", habit->name, NULL);
}

static char *effect_text(const WfHabitInfo *habit)
{
    g_autofree char *origin = origin_of(habit);
    g_autofree char *shown = habit->subject ? g_strdup_printf("“%s”", habit->subject) : NULL;
    switch (habit->basis) {
    case WF_HABIT_FROM_MOVES:
        return g_strdup_printf("Mail from %s goes to %s%s.", origin, habit->folder,
                               habit->is_list ? ", because you keep moving it there"
                                              : " if it is like the mail that you moved there");
    case WF_HABIT_FROM_PLACES:
        return g_strdup_printf("Mail from %s goes to %s, because you keep it there.", origin,
                               habit->folder);
    case WF_BLOCK_FROM_RESCUE:
        return g_strdup_printf("Mail from %s stays in the inbox if it is like %s, for which you "
                               "chose the inbox over %s.",
                               origin, shown ? shown : "an earlier message", habit->folder);
    case WF_BLOCK_FROM_KEEPING:
        return g_strdup_printf("Mail from %s does not go to %s if it is like the mail that you do "
                               "not file%s%s.",
                               origin, habit->folder, shown ? ", such as " : "",
                               shown ? shown : "");
    case WF_HABIT_FROM_THREADS:
        break;
    }
    return g_strdup("A reply goes to the folder in which you keep its conversation.");
}

char *wf_habit_text(const WfHabitInfo *habit)
{
    g_autofree char *effect = effect_text(habit);
    if (!habit->held)
        return g_steal_pointer(&effect);
    return g_strdup_printf("%s But nothing is filed there now, because %s.", effect, habit->held);
}

json_t *wf_report_habit(const WfHabitInfo *habit)
{
    static const char *const bases[] = {
        [WF_HABIT_FROM_MOVES] = "moved",     [WF_HABIT_FROM_PLACES] = "lying",
        [WF_HABIT_FROM_THREADS] = "threads", [WF_BLOCK_FROM_RESCUE] = "rescued",
        [WF_BLOCK_FROM_KEEPING] = "kept",
    };
    return json_pack(
        "{ss ss ss so so so so so}", "id", habit->id, "kind",
        wf_habit_info_is_block(habit) ? "block" : "habit", "basis", bases[habit->basis], "sender",
        wf_json_text(habit->is_list ? NULL : habit->name), "list",
        wf_json_text(habit->is_list ? habit->name : NULL), "folder", wf_json_text(habit->folder),
        "subject", wf_json_text(habit->subject), "text", wf_json_take(wf_habit_text(habit)));
}

void wf_habit_lifted_remarks(WfRemarks *remarks, const WfHabitInfo *habit)
{
    g_autofree char *origin = origin_of(habit);
    if (habit->basis == WF_HABIT_FROM_THREADS)
        wf_remark(remarks, "\"whyfolder set threads on\" brings that back",
                  "Replies no longer follow their conversation.");
    else if (wf_habit_info_is_block(habit))
        wf_remark(remarks, NULL, "Such mail from %s can be filed again.", origin);
    else
        wf_remark(remarks, "a rule for INBOX keeps it all in the inbox",
                  "Mail from %s is now judged by what it says, so some may still go to %s.", origin,
                  habit->folder);
}
