/* whyfolder-concept, which `whyfolder concept` runs. */
#include "tools/concept/commands.h"

/* In the order of --help. */
static const WfCommand *const commands[] = {
    &wf_command_pool_collect,       &wf_command_pool_add,        &wf_command_pool_list,
    &wf_command_pool_remove,        &wf_command_concept_teach,   &wf_command_concept_overview,
    &wf_command_concept_rank,       &wf_command_concept_status,  &wf_command_concept_back,
    &wf_command_concept_strictness, &wf_command_concept_explain, &wf_command_concept_list,
    &wf_command_concept_rename,     &wf_command_concept_delete,  NULL,
};

int main(int argc, char **argv)
{
    return wf_dispatch(commands, argc, argv);
}
