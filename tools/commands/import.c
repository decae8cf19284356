#include "learner/import.h"
#include "learner/folder-name.h"
#include "tools/commands.h"
#include "tools/output.h"

/* Only this many unreadable messages are named, so that they do not bury the summary. */
#define PROBLEMS_SHOWN 20

static const struct {
    const char *key, *phrase;
} outcomes[WF_OUTCOMES] = {
    [WF_OUTCOME_EXAMPLE] = {"learned", NULL},
    [WF_OUTCOME_UNSORTED] = {"unsorted", "unread"},
    [WF_OUTCOME_BACKLOG] = {"backlog", "that you may yet file"},
    [WF_OUTCOME_NEGLECTED] = {"neglected", "like mail in a folder"},
    [WF_OUTCOME_FILED] = {"filed", "filed by whyfolder and not yet read there"},
    [WF_OUTCOME_ACCEPTED] = {"accepted", NULL},
    [WF_OUTCOME_ELSEWHERE] = {"elsewhere", "counted for another folder"},
    [WF_OUTCOME_COPY] = {"copies", "here twice"},
    [WF_OUTCOME_DELETED] = {"deleted", "marked deleted or draft"},
    [WF_OUTCOME_FORGOTTEN] = {"forgotten", "forgotten"},
    [WF_OUTCOME_SUMMARY] = {"summaries", "written by whyfolder"},
    [WF_OUTCOME_DROPPED] = {"dropped", "past the limit max_messages"},
    [WF_OUTCOME_NOT_NEEDED] = {"not_needed", "too old, or sent by you"},
    [WF_OUTCOME_UNREADABLE] = {"unreadable", "unreadable"},
};

static gboolean is_target(const WfImportedFolder *folder)
{
    return !folder->skipped && !folder->held && !folder->archive &&
           !g_str_equal(folder->name, WF_INBOX);
}

static void print_json(const WfImportedFolder *folder)
{
    json_t *object =
        json_pack("{so so so sb so sI sI}", "folder", wf_json_text(folder->name), "renamed_from",
                  wf_json_text(folder->was), "skipped", wf_json_text(folder->skipped), "target",
                  is_target(folder), "held", wf_json_text(folder->held), "messages",
                  (json_int_t)folder->messages, "read", (json_int_t)folder->read);
    json_object_set_new(object, "found_as", wf_json_text(folder->found_as));
    for (WfOutcome outcome = 0; outcome < WF_OUTCOMES; outcome++)
        json_object_set_new(object, outcomes[outcome].key, json_integer(folder->outcomes[outcome]));
    wf_print_json(object);
}

static char *notes_on(const WfImportedFolder *folder)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *was = g_strconcat("was ", folder->was, NULL);
    g_autofree char *held = g_strconcat("not filed into: ", folder->held, NULL);
    if (folder->was)
        g_strv_builder_add(builder, was);
    if (folder->held)
        g_strv_builder_add(builder, held);
    if (folder->archive)
        g_strv_builder_add(builder, "learned as mail that needs no folder");
    g_autofree char *accepted = g_strdup_printf("also %u filed by whyfolder that you read and left",
                                                folder->outcomes[WF_OUTCOME_ACCEPTED]);
    if (folder->outcomes[WF_OUTCOME_ACCEPTED] > 0)
        g_strv_builder_add(builder, accepted);
    for (WfOutcome outcome = 0; outcome < WF_OUTCOMES; outcome++) {
        if (!outcomes[outcome].phrase)
            continue;
        g_autofree char *note =
            g_strdup_printf("skipped %u %s", folder->outcomes[outcome], outcomes[outcome].phrase);
        if (folder->outcomes[outcome] > 0)
            g_strv_builder_add(builder, note);
    }
    g_auto(GStrv) notes = g_strv_builder_end(builder);
    return g_strjoinv("; ", notes);
}

static void add_row(WfColumns *columns, const WfImportedFolder *folder)
{
    wf_columns_add(columns, "%s", folder->found_as ? folder->found_as : folder->name);
    if (folder->skipped) {
        for (int i = 0; i < 3; i++)
            wf_columns_add(columns, "-");
        wf_columns_add(columns, "skipped: %s", folder->skipped);
        return;
    }
    g_autofree char *notes = notes_on(folder);
    wf_columns_add(columns, "%u", folder->messages);
    wf_columns_add(columns, "%u", folder->read);
    wf_columns_add(columns, "%u", folder->outcomes[WF_OUTCOME_EXAMPLE]);
    wf_columns_add(columns, "%s", notes);
}

static void print_summary(const WfImported *imported)
{
    WfColumns *columns = wf_columns_new("lrrrl");
    wf_columns_add_headings(columns,
                            (const char *[]){"Folder", "Messages", "New", "Learned", "", NULL});
    guint learned = 0;
    guint targets = 0;
    guint held = 0;
    for (guint i = 0; i < imported->folders->len; i++) {
        const WfImportedFolder *folder = g_ptr_array_index(imported->folders, i);
        add_row(columns, folder);
        learned += folder->outcomes[WF_OUTCOME_EXAMPLE];
        targets += is_target(folder);
        held += folder->held != NULL;
    }
    wf_columns_print(columns);

    wf_say("%s", "");
    for (guint i = 0; i < imported->deleted->len; i++)
        wf_say("%s is gone, so nothing more is filed there.",
               (char *)g_ptr_array_index(imported->deleted, i));
    if (imported->moved)
        wf_say("You had moved %u message%s.", imported->moved, wf_plural(imported->moved));
    if (imported->pictures)
        wf_say("Added %u picture%s to the pool.", imported->pictures,
               wf_plural(imported->pictures));
    wf_say("Learned from %u message%s. Mail can be filed into %u folder%s.", learned,
           wf_plural(learned), targets, wf_plural(targets));
    if (held)
        wf_say("To file into one that is left out: whyfolder filing on FOLDER");
}

static gboolean run(WfCall *call, GError **error)
{
    g_autoptr(WfImported) imported = wf_import(call->mailbox, call->args, wf_progress, error);
    if (!imported)
        return FALSE;
    wf_warn_problems(imported->problems, PROBLEMS_SHOWN);
    for (guint i = 0; call->json && i < imported->folders->len; i++)
        print_json(g_ptr_array_index(imported->folders, i));
    if (!call->json)
        print_summary(imported);
    return TRUE;
}

const WfCommand wf_command_import = {
    .name = "import",
    .arguments = "MAILBOX...",
    .summary = "Learn from where your mail lies",
    .details = "A MAILBOX is a Maildir with its folders, mbox files, an export from a mail\n"
               "program or Gmail, or an IMAP account; see \"man whyfolder-mailboxes\". It is\n"
               "only read. Run it again to catch up with new, moved and renamed mail.",
    .example = "whyfolder import ~/Maildir\n"
               "whyfolder import imaps://ana@example.org@imap.example.org",
    .least = 1,
    .most = WF_ANY_NUMBER,
    .json = TRUE,
    .needs = WF_NEEDS_ENROL,
    .run = run,
};
