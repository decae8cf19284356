#include "tools/concept/commands.h"

#include <math.h>

static void print_steps(const WfConceptStatus *status)
{
    WfColumns *columns = wf_columns_new("rrrrrl");
    wf_columns_add_headings(columns,
                            (const char *[]){"Step", "Yes", "No", "Right", "Quality", "", NULL});
    for (guint i = 0; i < status->steps->len; i++) {
        const WfTeachingStep *step = &g_array_index(status->steps, WfTeachingStep, i);
        wf_columns_add(columns, "%u", step->number);
        wf_columns_add(columns, "%u", step->yes);
        wf_columns_add(columns, "%u", step->no);
        wf_columns_add(columns, "%u of %u", step->right, status->yes + status->no);
        wf_columns_add(columns, "%.0f%%", floor(100 * step->quality));
        wf_columns_add(columns, "%s", step->number == status->best_step ? "best" : "");
    }
    printf("\n");
    wf_columns_print(columns);
    printf("\nThe concept of each step is asked about all of today's examples, without being\n"
           "told the one that it is asked about. Quality is how often it then scores a yes\n"
           "above a no: 50%% is guessing.\n\n");
}

static void print_concept(const WfCall *call, const WfConceptStatus *status, gboolean with_steps)
{
    if (call->json) {
        wf_print_json(wf_report_concept(status));
        return;
    }
    g_autofree char *text = wf_concept_text(status);
    wf_say("%s", text);
    if (with_steps && status->steps->len > 0)
        print_steps(status);
    g_autoptr(WfRemarks) remarks = wf_remarks_new();
    wf_concept_remarks(remarks, status);
    wf_say_remarks("", remarks);
}

gboolean wf_print_concept(WfCall *call, const char *name, guint steps, GError **error)
{
    g_autoptr(WfConceptStatus) status = wf_concept_status(call->mailbox, name, steps, error);
    if (status)
        print_concept(call, status, steps > 1);
    return status != NULL;
}

static gboolean list(WfCall *call, GError **error)
{
    g_autoptr(GPtrArray) all = wf_concept_list(call->mailbox, error);
    if (!all)
        return FALSE;
    if (all->len == 0 && !call->json)
        wf_say("There are no concepts; \"whyfolder concept teach\" makes one.");
    for (guint i = 0; i < all->len; i++)
        print_concept(call, g_ptr_array_index(all, i), FALSE);
    return TRUE;
}

static gboolean status_or_list(WfCall *call, GError **error)
{
    return call->count ? wf_print_concept(call, call->args[0], WF_STEPS_JUDGED_MAX, error)
                       : list(call, error);
}

const WfCommand wf_command_concept_status = {
    .name = "concept status",
    .arguments = "[NAME]",
    .summary = "Say how good a concept is, and when to stop teaching",
    .details = "Each \"concept teach\" is one step. With no NAME, it lists the concepts.",
    .example = "whyfolder concept status receipt",
    .most = 1,
    .json = TRUE,
    .needs = WF_NEEDS_READ,
    .run = status_or_list,
};

const WfCommand wf_command_concept_list = {
    .name = "concept list",
    .summary = "List the concepts",
    .example = "whyfolder concept list",
    .json = TRUE,
    .needs = WF_NEEDS_READ,
    .run = list,
};
