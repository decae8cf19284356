#include "tools/concept/commands.h"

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

/* A dry run says what would become of the pool's pictures, and the dispatcher then adds what would
 * become of recent mail. */
static gboolean print_outcome(WfCall *call, const WfConceptReport *report, GError **error)
{
    if (!call->preview)
        return wf_print_concept(call, call->args[0], !call->json, error);
    g_autofree char *text = wf_concept_preview_text(&report->preview);
    if (call->json)
        wf_print_json(wf_report_concept_preview(&report->preview, G_MAXUINT));
    else
        wf_say("%s", text);
    return TRUE;
}

static gboolean apply(WfCall *call, GError **error)
{
    g_auto(WfConceptReport) report = {0};
    gboolean done =
        wf_concept_teach(call->mailbox, call->args[0], &change, &report, call->preview, error);
    wf_warn_skipped(&report.pool);
    return done && print_outcome(call, &report, error);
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
               "last contact sheet, such as 3 or 1,4,7-9. Rules and keywords name the concept\n"
               "by the term image:NAME. It matches mail once it has a --yes, a --no and a pool.",
    .example = "whyfolder concept teach receipt --yes scan.jpg --no cat.jpg\n"
               "whyfolder concept overview receipt\n"
               "whyfolder concept teach receipt --yes 44,51 --no 7-9",
    .options = teach_options,
    .least = 1,
    .most = 1,
    .json = TRUE,
    .dry_run = TRUE,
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
    .dry_run = TRUE,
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
        !wf_concept_go_back(call->mailbox, call->args[0], step, &report, call->preview, error))
        return FALSE;
    g_autofree char *text = wf_concept_back_text(call->args[0], (guint)step);
    if (!call->json && !call->preview)
        wf_say("%s", text);
    return print_outcome(call, &report, error);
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
    .dry_run = TRUE,
    .needs = WF_NEEDS_CHANGE,
    .run = go_back,
};

static gboolean rename_or_delete(WfCall *call, GError **error)
{
    const char *name = call->args[0];
    const char *new_name = call->args[1];
    g_auto(WfConceptReport) report = {0};
    if (new_name ? !wf_concept_rename(call->mailbox, name, new_name, &report, call->preview, error)
                 : !wf_concept_delete(call->mailbox, name, &report, call->preview, error))
        return FALSE;
    g_autoptr(WfRemarks) remarks = wf_remarks_new();
    wf_concept_renamed_remarks(remarks, name, new_name, &report);
    if (!call->json && call->preview)
        wf_say("If you go ahead:");
    if (!call->json)
        wf_say_remarks(call->preview ? "  " : "", remarks);
    else if (!call->preview)
        wf_print_json(json_pack("{so si si si so}", new_name ? "renamed" : "deleted",
                                wf_json_text(name), "rules", (int)report.rules, "keywords",
                                (int)report.keywords, "groups", (int)report.groups, "remarks",
                                wf_json_remarks(remarks)));
    return TRUE;
}

const WfCommand wf_command_concept_rename = {
    .name = "concept rename",
    .arguments = "NAME NEW-NAME",
    .summary = "Rename a concept",
    .details = "The rules, keywords and groups that name it follow.",
    .example = "whyfolder concept rename receipt bill",
    .least = 2,
    .most = 2,
    .json = TRUE,
    .dry_run = TRUE,
    .needs = WF_NEEDS_CHANGE,
    .run = rename_or_delete,
};

const WfCommand wf_command_concept_delete = {
    .name = "concept delete",
    .arguments = "NAME",
    .summary = "Delete a concept",
    .details = "The rules and keywords that name it go with it. Its pictures stay in the pool.",
    .example = "whyfolder concept delete receipt",
    .least = 1,
    .most = 1,
    .json = TRUE,
    .dry_run = TRUE,
    .needs = WF_NEEDS_CHANGE,
    .run = rename_or_delete,
};
