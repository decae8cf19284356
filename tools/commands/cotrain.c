#include "learner/cotrain.h"
#include "tools/commands.h"
#include "tools/input.h"
#include "tools/output.h"

static void print_json(const WfCotrained *report)
{
    json_t *folders = json_object();
    for (guint i = 0; i < report->folders->len; i++) {
        const WfGuessed *guessed = &g_array_index(report->folders, WfGuessed, i);
        json_object_set_new(folders, guessed->folder, json_integer(guessed->guesses));
    }
    wf_print_json(json_pack("{si si si si so}", "unsorted", (int)report->unsorted, "matched",
                            (int)report->matched, "guesses", (int)report->guesses, "replaced",
                            (int)report->replaced, "folders", folders));
}

static void print_guesses(const WfCotrained *report, gboolean dry)
{
    wf_say("Your keywords match %u of %u unsorted message%s.", report->matched, report->unsorted,
           wf_plural(report->unsorted));
    if (report->guesses == 0)
        return;
    wf_say("%s from the surest %u, as guesses; no mail is moved:",
           dry ? "It would learn" : "Learned", report->guesses);
    WfColumns *columns = wf_columns_new("lr");
    for (guint i = 0; i < report->folders->len; i++) {
        wf_columns_add(columns, "  %s", g_array_index(report->folders, WfGuessed, i).folder);
        wf_columns_add(columns, "%u", g_array_index(report->folders, WfGuessed, i).guesses);
    }
    wf_columns_print(columns);
}

static void print_text(const WfCotrained *report, gboolean dry)
{
    if (report->keywords == 0)
        wf_say("There are no keywords to spread; \"whyfolder keyword add\" gives some.");
    else if (report->unsorted == 0)
        wf_say("There is no unsorted mail to learn from; name some files, or import new mail.");
    else
        print_guesses(report, dry);
    if (report->replaced)
        wf_say("What the last run guessed (%u message%s) %s dropped.", report->replaced,
               wf_plural(report->replaced), dry ? "would be" : "was");
}

static gboolean run(WfCall *call, GError **error)
{
    g_autoptr(GPtrArray) digests =
        call->count ? wf_input_messages(call->mailbox, call->args, error) : NULL;
    g_auto(WfCotrained) report = {0};
    if ((call->count && !digests) ||
        !wf_cotrain(call->mailbox, digests, wf_progress, &report, call->preview, error))
        return FALSE;
    if (!call->json)
        print_text(&report, call->preview != NULL);
    else if (!call->preview)
        print_json(&report);
    return TRUE;
}

const WfCommand wf_command_cotrain = {
    .name = "cotrain",
    .arguments = "[FILE...]",
    .summary = "Spread your keywords through unsorted mail",
    .details = "For each folder it learns from the ten unsorted messages that fit its keywords\n"
               "best, and so picks up the words around them. That helps most while you have\n"
               "little sorted mail. They count only as guesses, and the next run replaces them.\n"
               "With no FILE it takes the unsorted mail that import saw; - is standard input.",
    .example = "whyfolder keyword add Hiring resume interview\nwhyfolder cotrain",
    .most = WF_ANY_NUMBER,
    .json = TRUE,
    .dry_run = TRUE,
    .needs = WF_NEEDS_CHANGE,
    .run = run,
};
