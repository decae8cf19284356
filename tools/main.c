#include "tools/commands.h"

/* In the order of --help. */
static const WfCommand *const commands[] = {
    &wf_command_evaluate,
    &wf_command_import,
    &wf_command_status,
    &wf_command_classify,
    &wf_command_explain,
    &wf_command_recent,
    &wf_command_trend,
    &wf_command_learn,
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
    &wf_command_cotrain,
    &wf_command_filing,
    &wf_command_set,
    &wf_command_concept,
    &wf_command_history,
    &wf_command_undo,
    &wf_command_forget,
    &wf_command_filter,
    &wf_command_stamp,
    &wf_command_inspect,
    &wf_command_method,
    &wf_command_rebuild,
    &wf_command_dump,
    &wf_command_restore,
    NULL, /* a comment keeps them one to a line */
};

int main(int argc, char **argv)
{
    return wf_dispatch(commands, argc, argv);
}
