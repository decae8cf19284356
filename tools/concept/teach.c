#include "learner/concept-status.h"
#include "learner/concept-teach.h"
#include "tools/concept/commands.h"
#include "tools/output.h"

static WfConceptChange change;

static const GOptionEntry teach_options[] = {
    {"yes", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &change.pictures[WF_SIDE_YES],
     "This is one; may be repeated", "PICTURE"},
    {"no", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &change.pictures[WF_SIDE_NO],
     "This is not one; may be repeated", "PICTURE"},
    {"drop", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &change.pictures[WF_SIDE_UNKNOWN],
     "Take this example back; may be repeated", "PICTURE"},
    {"scorer", 0, 0, G_OPTION_ARG_FILENAME, &change.scorer, "kernel (the default) or nearest",
     "NAME"},
    G_OPTION_ENTRY_NULL,
};

static gboolean apply(WfCall *call, GError **error)
{
    g_auto(WfConceptReport) report = {0};
    gboolean done = wf_concept_teach(call->mailbox, call->args[0], &change, &report, NULL, error);
    wf_warn_skipped(&report.pool);
    return done && wf_print_standing(call, call->args[0], error);
}

static gboolean teach(WfCall *call, GError **error)
{
    if (!change.pictures[WF_SIDE_YES] && !change.pictures[WF_SIDE_NO] &&
        !change.pictures[WF_SIDE_UNKNOWN] && !change.scorer)
        return wf_fail(error, WF_ERROR_USAGE, "give examples with --yes and --no");
    return apply(call, error);
}

const WfCommand wf_command_concept_teach = {
    .name = "concept teach",
    .arguments = "NAME",
    .summary = "Give examples of what is and is not a concept",
    .details = "A PICTURE is a file, a directory, a picture's id, or numbers from the concept's\n"
               "last contact sheet, such as 3 or 1,4,7-9. Once a concept has both a --yes and a\n"
               "--no, rules and keywords can use the term image:NAME.",
    .example = "whyfolder concept teach receipt --yes scan.jpg --no cat.jpg\n"
               "whyfolder concept overview receipt\n"
               "whyfolder concept teach receipt --yes 44,51 --no 7-9",
    .options = teach_options,
    .least = 1,
    .most = 1,
    .json = TRUE,
    .needs = WF_NEEDS_ENROL,
    .run = teach,
};

static gboolean set_strictness(WfCall *call, GError **error)
{
    change.strictness = call->args[1];
    return apply(call, error);
}

const WfCommand wf_command_concept_strictness = {
    .name = "concept strictness",
    .arguments = "NAME NUMBER",
    .summary = "Make a concept match fewer pictures, or more",
    .details = "A picture matches when its score is above NUMBER, from 1 to 99. It starts at 50.",
    .example = "whyfolder concept strictness receipt 70",
    .least = 2,
    .most = 2,
    .json = TRUE,
    .needs = WF_NEEDS_CHANGE,
    .run = set_strictness,
};

static gboolean choose_step(WfCall *call, guint64 *step, GError **error)
{
    if (call->count == 2)
        return g_ascii_string_to_unsigned(call->args[1], 10, 1, G_MAXINT, step, NULL) ||
               wf_fail(error, WF_ERROR_USAGE, "\"%s\" is not the number of a step", call->args[1]);
    g_autoptr(WfConceptStatus) status =
        wf_concept_status(call->mailbox, call->args[0], WF_STEPS_JUDGED_MAX, error);
    if (!status)
        return FALSE;
    *step = status->best_step;
    return *step ||
           wf_fail(error, WF_ERROR_USAGE,
                   "\"%s\" has no best step until it has both a --yes and a --no", status->name);
}

static gboolean go_back(WfCall *call, GError **error)
{
    guint64 step;
    g_auto(WfConceptReport) report = {0};
    if (!choose_step(call, &step, error) ||
        !wf_concept_go_back(call->mailbox, call->args[0], step, &report, NULL, error))
        return FALSE;
    if (!call->json)
        wf_say("It is as it was after step %u.", (guint)step);
    return wf_print_standing(call, call->args[0], error);
}

const WfCommand wf_command_concept_back = {
    .name = "concept back",
    .arguments = "NAME [STEP]",
    .summary = "Take a concept back to its best step, or to STEP",
    .details = "The examples given since are dropped; \"whyfolder undo\" brings them back.",
    .example = "whyfolder concept back receipt",
    .least = 1,
    .most = 2,
    .json = TRUE,
    .needs = WF_NEEDS_CHANGE,
    .run = go_back,
};

static gboolean delete_concept(WfCall *call, GError **error)
{
    g_auto(WfConceptReport) report = {0};
    if (!wf_concept_delete(call->mailbox, call->args[0], &report, NULL, error))
        return FALSE;
    if (call->json)
        wf_print_json(json_pack("{so}", "deleted", wf_json_text(call->args[0])));
    else
        wf_say("Deleted \"%s\". Rules and keywords that name it no longer find it in any picture.",
               call->args[0]);
    return TRUE;
}

const WfCommand wf_command_concept_delete = {
    .name = "concept delete",
    .arguments = "NAME",
    .summary = "Delete a concept",
    .details = "Its pictures stay in the pool.",
    .example = "whyfolder concept delete receipt",
    .least = 1,
    .most = 1,
    .json = TRUE,
    .needs = WF_NEEDS_CHANGE,
    .run = delete_concept,
};
