#include "tools/commands.h"

const WfCommand wf_command_concept = {
    .name = "concept",
    .summary = "Teach what a kind of picture looks like, to sort mail by it",
    .helper = "whyfolder-concept",
};
