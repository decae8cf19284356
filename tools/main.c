#include "tools/commands.h"

/* In the order of --help. */
static const WfCommand *const commands[] = {
    WF_HEADING("Every day"),
    &wf_command_import,
    &wf_command_status,
    &wf_command_folders_suggest,
    &wf_command_folders_accept,
    &wf_command_sort,
    &wf_command_watch,
    &wf_command_summary,
    &wf_command_recent,
    &wf_command_explain,
    &wf_command_learn,
    &wf_command_undo,
    &wf_command_filing,
    &wf_command_web,

    WF_HEADING("Seeing how well it sorts"),
    &wf_command_evaluate,
    &wf_command_classify,
    &wf_command_trend,
    &wf_command_folders,
    &wf_command_inspect,

    WF_HEADING("Correcting its reasoning"),
    &wf_command_keyword_add,
    &wf_command_keyword_stronger,
    &wf_command_keyword_weaker,
    &wf_command_keyword_against,
    &wf_command_keyword_ignore,
    &wf_command_keyword_remove,
    &wf_command_keyword_list,
    &wf_command_keyword_suggest,
    &wf_command_rule_add,
    &wf_command_rule_remove,
    &wf_command_rule_move,
    &wf_command_rule_list,
    &wf_command_rule_suggest,
    &wf_command_group_add,
    &wf_command_group_remove,
    &wf_command_group_list,
    &wf_command_habit_list,
    &wf_command_habit_lift,
    &wf_command_cotrain,
    &wf_command_concept,

    WF_HEADING("Looking after what it has learned"),
    &wf_command_set,
    &wf_command_method,
    &wf_command_history,
    &wf_command_forget,
    &wf_command_rebuild,
    &wf_command_dump,
    &wf_command_restore,
    &wf_command_compact,
    &wf_command_moves,

    WF_HEADING("In a delivery recipe"),
    &wf_command_filter,
    &wf_command_where,
    &wf_command_stamp,

    WF_HEADING("Running a server"),
    &wf_command_doctor,
    &wf_command_users_add,
    &wf_command_users_list,
    &wf_command_users_import,
    &wf_command_users_filing,
    &wf_command_users_rename,
    &wf_command_users_remove,
    &wf_command_users_backup,
    &wf_command_users_restore,
    &wf_command_users_compact,
    NULL, /* a comment keeps them one to a line */
};

int main(int argc, char **argv)
{
    return wf_dispatch(commands, argc, argv);
}
