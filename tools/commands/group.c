#include "learner/groups.h"
#include "tools/commands.h"
#include "tools/output.h"

static void print_group(const WfCall *call, const WfGroupInfo *group)
{
    if (call->json) {
        wf_print_json(json_pack("{ss so si}", "name", group->name, "members",
                                wf_json_texts(group->members), "uses", (int)group->uses));
        return;
    }
    if (!*group->members)
        wf_say("The group \"%s\" is gone.", group->name);
    else if (group->uses == 0)
        wf_say("The group \"%s\", which no keyword or rule uses yet:", group->name);
    else if (group->uses == 1)
        wf_say("The group \"%s\", which one keyword or rule uses:", group->name);
    else
        wf_say("The group \"%s\", which %u keywords and rules use:", group->name, group->uses);
    for (char **member = group->members; *member; member++)
        wf_say("  %s", *member);
}

static gboolean run_add(WfCall *call, GError **error)
{
    g_auto(WfGroupInfo) group = {0};
    if (!wf_group_add(call->mailbox, call->args[0], call->args + 1, &group, call->preview, error))
        return FALSE;
    if (!call->preview)
        print_group(call, &group);
    return TRUE;
}

const WfCommand wf_command_group_add = {
    .name = "group add",
    .arguments = "NAME TERM...",
    .summary = "Name a group of people or words, or add to one",
    .details = "In a keyword or rule, the term group:NAME then matches any of its members, and\n"
               "from:group:NAME matches mail from any of them.",
    .example = "whyfolder group add executives ana@example.org kim@example.org\n"
               "whyfolder rule add Management from:group:executives",
    .least = 2,
    .most = WF_ANY_NUMBER,
    .json = TRUE,
    .dry_run = TRUE,
    .needs = WF_NEEDS_ENROL,
    .run = run_add,
};

static gboolean run_remove(WfCall *call, GError **error)
{
    g_auto(WfGroupInfo) group = {0};
    if (!wf_group_remove(call->mailbox, call->args[0], call->args + 1, &group, call->preview,
                         error))
        return FALSE;
    if (!call->preview)
        print_group(call, &group);
    return TRUE;
}

const WfCommand wf_command_group_remove = {
    .name = "group remove",
    .arguments = "NAME [TERM...]",
    .summary = "Take members out of a group, or remove the group",
    .example = "whyfolder group remove executives kim@example.org",
    .least = 1,
    .most = WF_ANY_NUMBER,
    .json = TRUE,
    .dry_run = TRUE,
    .needs = WF_NEEDS_CHANGE,
    .run = run_remove,
};

static gboolean run_list(WfCall *call, GError **error)
{
    g_autoptr(GArray) groups = wf_groups_list(call->mailbox, error);
    if (!groups)
        return FALSE;
    if (!call->json && groups->len == 0)
        wf_say("You have no groups yet; \"whyfolder group add NAME TERM...\" makes one.");
    for (guint i = 0; i < groups->len; i++)
        print_group(call, &g_array_index(groups, WfGroupInfo, i));
    return TRUE;
}

const WfCommand wf_command_group_list = {
    .name = "group list",
    .summary = "List your groups and their members",
    .example = "whyfolder group list",
    .json = TRUE,
    .needs = WF_NEEDS_READ,
    .run = run_list,
};
