#include "learner/concept-status.h"
#include "tools/concept/commands.h"
#include "tools/output.h"

#include <math.h>

static json_t *summary_json(const WfConceptStatus *status)
{
    return json_pack("{so si si si ss si sb}", "name", wf_json_text(status->name), "yes",
                     (int)status->yes, "no", (int)status->no, "step", (int)status->last_step,
                     "scorer", wf_scorer_name(status->scorer), "strictness",
                     (int)status->strictness, "in_force", status->in_force);
}

static void print_summary(const WfConceptStatus *status)
{
    wf_say("\"%s\" has %u yes and %u no, at strictness %u.", status->name, status->yes, status->no,
           status->strictness);
    if (!status->yes || !status->no)
        wf_say("It matches no mail until it has %s.", status->yes  ? "a --no"
                                                      : status->no ? "a --yes"
                                                                   : "a --yes and a --no");
    else if (!status->in_force)
        wf_say("It matches no mail until \"whyfolder rebuild\" has trained it.");
}

gboolean wf_print_standing(WfCall *call, const char *name, GError **error)
{
    g_autoptr(WfConceptStatus) status = wf_concept_status(call->mailbox, name, !call->json, error);
    if (!status)
        return FALSE;
    if (call->json) {
        wf_print_json(summary_json(status));
        return TRUE;
    }
    print_summary(status);
    if (status->yes > 1 && status->no > 1)
        wf_say("Asked about each example as if it had not been given, it gets %u of %u right.",
               g_array_index(status->steps, WfTeachingStep, 0).right, status->yes + status->no);
    return TRUE;
}

static void print_json(const WfConceptStatus *status)
{
    json_t *steps = json_array();
    for (guint i = 0; i < status->steps->len; i++) {
        const WfTeachingStep *step = &g_array_index(status->steps, WfTeachingStep, i);
        json_array_append_new(steps, json_pack("{si si si si sf}", "step", (int)step->number, "yes",
                                               (int)step->yes, "no", (int)step->no, "right",
                                               (int)step->right, "quality", step->quality));
    }
    json_t *object = summary_json(status);
    json_object_update_new(
        object, json_pack("{so so sb}", "steps", steps, "best_step",
                          status->best_step ? json_integer(status->best_step) : json_null(),
                          "stalled", status->stalled));
    wf_print_json(object);
}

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
    printf("\nEach step is tried on today's examples, as if each had not been given. Quality is\n"
           "how often a yes then scores above a no: 50%% is guessing.\n\n");
}

static void print_advice(const WfConceptStatus *status)
{
    if (status->best_step != status->last_step)
        wf_say("It was better after step %u; \"whyfolder concept back\" returns to that.",
               status->best_step);
    if (status->stalled)
        wf_say("More examples have stopped helping: the last %d steps gained nothing.",
               WF_STEPS_WITHOUT_GAIN);
    else
        wf_say("More examples may still help.");
}

static gboolean show_status(WfCall *call, GError **error)
{
    g_autoptr(WfConceptStatus) status =
        wf_concept_status(call->mailbox, call->args[0], WF_STEPS_JUDGED_MAX, error);
    if (!status)
        return FALSE;
    if (call->json) {
        print_json(status);
        return TRUE;
    }
    print_summary(status);
    if (status->steps->len > 0) {
        print_steps(status);
        print_advice(status);
    }
    return TRUE;
}

static gboolean list(WfCall *call, GError **error)
{
    g_autoptr(GPtrArray) all = wf_concept_list(call->mailbox, error);
    if (!all)
        return FALSE;
    if (all->len == 0 && !call->json)
        wf_say("There are no concepts; \"whyfolder concept teach\" makes one.");
    for (guint i = 0; i < all->len; i++) {
        if (call->json)
            wf_print_json(summary_json(g_ptr_array_index(all, i)));
        else
            print_summary(g_ptr_array_index(all, i));
    }
    return TRUE;
}

static gboolean status_or_list(WfCall *call, GError **error)
{
    return call->count ? show_status(call, error) : list(call, error);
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
