#include "learner/folder-name.h"
#include "tools/commands.h"
#include "tools/figures.h"
#include "tools/paste.h"
#include "tools/report/evaluation.h"

#define PROBLEMS_SHOWN 5U
#define CONFUSIONS_SHOWN 5
#define SKIPPED_SHOWN 8U

static char *method;

static void print_left_out(const WfEvaluation *evaluation)
{
    if (evaluation->unsorted)
        wf_say_wrapped("", "Left out: %u message%s in the inbox that you have not sorted yet.",
                       evaluation->unsorted, wf_plural(evaluation->unsorted));
    if (evaluation->filed_by_us)
        wf_say_wrapped("", "Left out: %u message%s that whyfolder filed itself and you left there.",
                       evaluation->filed_by_us, wf_plural(evaluation->filed_by_us));
    const GPtrArray *skipped = evaluation->skipped;
    g_autoptr(GString) names = g_string_new("");
    for (guint i = 0; i < MIN(skipped->len, SKIPPED_SHOWN); i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "", (char *)g_ptr_array_index(skipped, i));
    if (skipped->len > 0)
        wf_say_wrapped("", "Left out, as import would: %s%s.", names->str,
                       skipped->len > SKIPPED_SHOWN ? " and more" : "");
}

static void print_folders(const WfMethodScore *trial)
{
    WfColumns *columns = wf_columns_new("lrrrrrl");
    wf_columns_add_headings(columns, (const char *[]){"Folder", "Messages", "Guessed", "Filed",
                                                      "Strays", "Filing right", "", NULL});
    for (guint i = 0; i < trial->folders->len; i++) {
        const WfFolderScore *folder = &g_array_index(trial->folders, WfFolderScore, i);
        const WfScore *score = &folder->score;
        gboolean is_target = !folder->held && !g_str_equal(folder->name, WF_INBOX);
        wf_columns_add(columns, "%s", folder->name);
        wf_columns_add(columns, "%u", score->messages);
        wf_columns_add_share(columns, score->right, score->messages);
        wf_columns_add_share(columns, score->filed_right, is_target ? score->messages : 0);
        wf_columns_add(columns, "%u", score->filed - score->filed_right);
        wf_columns_add_share(columns, score->filed_right, score->filed);
        wf_columns_add(columns, "%s%s", folder->held ? "not filed into: " : "",
                       folder->held ? folder->held : "");
    }
    wf_columns_print(columns);
    wf_say("%s", "");
    wf_say("Guessed:      how much of the folder's mail had it as the best guess");
    wf_say("Filed:        how much of it whyfolder was also sure enough to file there");
    wf_say("Strays:       messages from elsewhere that it would have filed there");
    wf_say("Filing right: how much of all that it would have filed there belongs there");
}

static void print_methods(const GPtrArray *methods)
{
    wf_say("%s", "");
    wf_say("The ways of learning compared (--method shows the folders for another):");
    WfColumns *columns = wf_columns_new("lrrrl");
    wf_columns_add_headings(
        columns, (const char *[]){"Method", "Guessed", "Filed", "Filing right", "", NULL});
    for (guint i = 0; i < methods->len; i++) {
        const WfMethodScore *trial = g_ptr_array_index(methods, i);
        wf_columns_add(columns, "%s", trial->method);
        wf_columns_add_share(columns, trial->all.right, trial->all.messages);
        wf_columns_add_share(columns, trial->all.filed, trial->all.messages);
        wf_columns_add_share(columns, trial->all.filed_right, trial->all.filed);
        wf_columns_add(columns, "%s", trial->in_use ? "in use" : "");
    }
    wf_columns_print(columns);
}

static void print_outcome(const WfMethodScore *trial)
{
    const WfScore *all = &trial->all;
    wf_say("%s", "");
    wf_say("In all, with the method %s, whyfolder would have", trial->method);
    const struct {
        const char *what;
        guint count;
    } rows[] = {
        {"filed where you have them", all->filed_right},
        {"filed somewhere else", all->filed - all->filed_right},
        {"left in the inbox", all->messages - all->filed},
    };
    WfColumns *columns = wf_columns_new("lrr");
    for (gsize i = 0; i < G_N_ELEMENTS(rows); i++) {
        wf_columns_add(columns, "  %s", rows[i].what);
        wf_columns_add(columns, "%u", rows[i].count);
        wf_columns_add_share(columns, rows[i].count, all->messages);
    }
    wf_columns_print(columns);
    if (trial->filed_from_inbox)
        wf_say_wrapped("",
                       "Of those filed somewhere else, you have %u in the inbox, perhaps only "
                       "because you never sorted them.",
                       trial->filed_from_inbox);

    g_autofree char *filed = wf_share_text(trial->latest.filed, trial->latest.messages);
    g_autofree char *right = wf_share_text(trial->latest.filed_right, trial->latest.filed);
    g_autofree char *dates = wf_dates_text(&trial->latest_dates);
    if (trial->latest.filed)
        wf_say_wrapped("",
                       "The newest quarter of your mail, %s, shows best what to expect: it would "
                       "have filed %s, and %s of those rightly.",
                       dates, filed, right);
}

static void print_text(const WfCall *call, const WfEvaluation *evaluation)
{
    const WfMethodScore *trial = g_ptr_array_index(evaluation->methods, 0);
    if (trial->all.messages == 0) {
        wf_say("There is no sorted mail there to try it on.");
        print_left_out(evaluation);
        return;
    }
    g_autofree char *dates = wf_dates_text(&trial->dates);
    wf_say_wrapped("",
                   "A trial run on %u message%s that arrived %s, oldest first. Knowing only the "
                   "mail before it, "
                   "whyfolder chose a folder for each, and then looked where you have it. Nothing "
                   "was stored or moved.",
                   trial->all.messages, wf_plural(trial->all.messages), dates);
    if (evaluation->personal)
        wf_say_wrapped("", "Your own options, keywords and rules, and the folders' switches, "
                           "applied from the start.");
    print_left_out(evaluation);
    wf_say("%s", "");
    print_folders(trial);
    wf_print_confusions("What it mixed up most:", trial->confusions, CONFUSIONS_SHOWN);
    if (evaluation->methods->len > 1)
        print_methods(evaluation->methods);
    print_outcome(trial);
    if (!wf_mailbox_is_enrolled(call->mailbox)) {
        g_autofree char *command =
            wf_paste_command(call, "import", (const char *const *)call->args);
        wf_say("%s", "");
        wf_say("To have it learn this mail, which still moves nothing:");
        wf_say("  %s", command);
    }
}

static gboolean run(WfCall *call, GError **error)
{
    g_autofree char *name = g_steal_pointer(&method);
    g_autoptr(WfEvaluation) evaluation =
        wf_evaluate(call->mailbox, call->args, name, wf_progress, error);
    if (!evaluation)
        return FALSE;
    wf_warn_problems(evaluation->problems, PROBLEMS_SHOWN);
    for (guint i = 0; call->json && i < evaluation->methods->len; i++)
        wf_print_json(wf_report_evaluation(evaluation, g_ptr_array_index(evaluation->methods, i)));
    if (!call->json)
        print_text(call, evaluation);
    return TRUE;
}

static const GOptionEntry options[] = {
    {"method", 0, 0, G_OPTION_ARG_FILENAME, &method, "Try only linear, bayes or ripper", "NAME"},
    G_OPTION_ENTRY_NULL,
};

const WfCommand wf_command_evaluate = {
    .name = "evaluate",
    .arguments = "[--method NAME] MAILBOX...",
    .summary = "Try it on your mail, without storing or moving anything",
    .details = "It goes through the mail by date, chooses a folder for each message from those\n"
               "before it, and reports how often that is where you have it.",
    .example = "whyfolder evaluate ~/Maildir",
    .options = options,
    .least = 1,
    .most = WF_ANY_NUMBER,
    .json = TRUE,
    .needs = WF_NEEDS_READ,
    .run = run,
};
