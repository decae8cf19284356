#include "tools/commands.h"

const WfCommand wf_command_web = {
    .name = "web",
    .summary = "See the reasons and teach, in a web browser",
    .helper = "whyfolder-web",
};
