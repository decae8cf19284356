/* The habits and blocks that the user's filing has formed, and the form that lifts one. */
#include "tools/report/habits.h"
#include "tools/web/change.h"
#include "tools/web/pages.h"

gboolean wf_page_habits(WfRequest *request, GError **error)
{
    g_autoptr(GArray) all = wf_habits_list(request->mailbox, error);
    if (!all)
        return FALSE;
    json_t *habits = json_array();
    json_t *blocks = json_array();
    for (guint i = 0; i < all->len; i++) {
        const WfHabitInfo *habit = &g_array_index(all, WfHabitInfo, i);
        json_array_append_new(wf_habit_info_is_block(habit) ? blocks : habits,
                              wf_report_habit(habit));
    }
    wf_request_set_all(request, json_pack("{ss so so}", "title", "Habits and blocks", "habits",
                                          habits, "blocks", blocks));
    return wf_request_render(request, "habits");
}

static gboolean lift(WfChange *change, GError **error)
{
    char *which[] = {(char *)wf_form_get(change->form, "habit"), NULL};
    g_autoptr(GArray) lifted = wf_habits_lift(change->mailbox, which, NULL, error);
    g_autoptr(WfRemarks) remarks = wf_remarks_new();
    for (guint i = 0; lifted && i < lifted->len; i++)
        wf_habit_lifted_remarks(remarks, &g_array_index(lifted, WfHabitInfo, i));
    wf_change_say_remarks(change, remarks);
    return lifted != NULL;
}

const WfFormAction wf_habit_actions[] = {
    {"habit-lift", lift, NULL, 0, TRUE},
    {0},
};
