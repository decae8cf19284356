#include "learner/feedback.h"
#include "tools/commands.h"
#include "tools/dry-run.h"
#include "tools/input.h"
#include "tools/output.h"

static void print_text(const WfLearned *learned)
{
    guint changed = learned->learned + learned->moved;
    if (changed)
        wf_say("Learned that %u message%s belong%s in %s.", changed, wf_plural(changed),
               changed == 1 ? "s" : "", learned->folder);
    if (learned->unchanged)
        wf_say("You had already put %u message%s in %s.", learned->unchanged,
               wf_plural(learned->unchanged), learned->folder);
    if (learned->new_folder && !learned->near)
        wf_say("%s is a new folder; make sure that your mail program has it too.", learned->folder);
    if (learned->held)
        wf_say("Nothing is filed there, because %s; \"whyfolder filing on FOLDER\" changes that.",
               learned->held);
}

static gboolean run(WfCall *call, GError **error)
{
    g_autoptr(GPtrArray) digests = wf_input_messages(call->mailbox, call->args + 1, error);
    g_auto(WfLearned) learned = {0};
    if (!digests || !wf_learn(call->mailbox, call->args[0], digests, "the command line", &learned,
                              call->preview, error))
        return FALSE;
    wf_warn_near(call, learned.folder, learned.near);
    if (call->preview)
        return TRUE;
    if (call->json)
        wf_print_json(json_pack("{ss si si si}", "folder", learned.folder, "learned",
                                (int)learned.learned, "moved", (int)learned.moved, "unchanged",
                                (int)learned.unchanged));
    else
        print_text(&learned);
    return TRUE;
}

const WfCommand wf_command_learn = {
    .name = "learn",
    .arguments = "FOLDER [FILE|ID...]",
    .summary = "Say that messages belong in a folder",
    .details = "This replaces whatever was learned from them before. INBOX means: leave such\n"
               "mail alone. With no FILE it reads standard input. It does not move the messages.\n"
               "An ID is a Message-ID, or the id that \"whyfolder recent\" shows.",
    .example = "whyfolder learn Projects/Apollo message.eml",
    .least = 1,
    .most = WF_ANY_NUMBER,
    .json = TRUE,
    .dry_run = TRUE,
    .needs = WF_NEEDS_ENROL,
    .run = run,
};
