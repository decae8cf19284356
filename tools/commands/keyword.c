#include "learner/keywords.h"
#include "tools/about.h"
#include "tools/commands.h"
#include "tools/dry-run.h"
#include "tools/paste.h"

#define SUGGESTIONS 15
#define BAR_COLUMNS 10

static gboolean strong, strongest;

static const GOptionEntry change_options[] = {WF_ABOUT_OPTION, G_OPTION_ENTRY_NULL};

static void print_change(const WfCall *call, const WfKeywordInfo *info)
{
    const char *opening = info->was == info->emphasis ? "No change: "
                          : call->preview             ? "With this, "
                                                      : "Now ";
    g_autofree char *text = wf_keyword_text(info);
    g_autoptr(WfRemarks) remarks = wf_remarks_new();
    wf_keyword_remarks(remarks, info);
    wf_say("%s%s", opening, text);
    wf_say_remarks("  ", remarks);
}

static gboolean change(WfCall *call, WfKeywordAction action, GError **error)
{
    gboolean has_folder = action != WF_KEYWORD_IGNORE && action != WF_KEYWORD_REMOVE;
    WfFeedback feedback = {WF_FEEDBACK_KEYWORD, action, has_folder ? call->args[0] : NULL,
                           call->args + has_folder};
    g_auto(WfAbout) about = {0};
    g_auto(WfKeywordReport) report = {0};
    if (!wf_about_try(call, &feedback, &about, error) ||
        !wf_keywords_change(call->mailbox, action, feedback.folder, feedback.terms, &report,
                            call->preview, error))
        return FALSE;
    for (guint i = 0; i < report.keywords->len; i++) {
        const WfKeywordInfo *info = &g_array_index(report.keywords, WfKeywordInfo, i);
        if (!call->json)
            print_change(call, info);
        else if (!call->preview)
            wf_print_json(wf_report_keyword(info));
    }
    g_autoptr(WfRemarks) remarks = wf_remarks_new();
    wf_keyword_change_remarks(remarks, &report, call->args[0]);
    if (!call->json)
        wf_say_remarks("", remarks);
    wf_print_impact(call, about.impact);
    wf_warn_near(call, call->args[0], report.near);
    return TRUE;
}

static gboolean run_add(WfCall *call, GError **error)
{
    if (strongest)
        return change(call, WF_KEYWORD_ADD_STRONGEST, error);
    return change(call, strong ? WF_KEYWORD_ADD_STRONG : WF_KEYWORD_ADD, error);
}

static const GOptionEntry add_options[] = {
    {"strong", 0, 0, G_OPTION_ARG_NONE, &strong, "Make them count more", NULL},
    {"strongest", 0, 0, G_OPTION_ARG_NONE, &strongest, "Let them decide, whatever was learned",
     NULL},
    WF_ABOUT_OPTION,
    G_OPTION_ENTRY_NULL,
};

const WfCommand wf_command_keyword_add = {
    .name = "keyword add",
    .arguments = "FOLDER TERM...",
    .summary = "Say that words speak for a folder",
    .details = "Each TERM is a keyword of its own: a word, a phrase in quotes, from:ADDRESS and\n"
               "so on, as \"man whyfolder-terms\" tells. A keyword tips the balance. To send all\n"
               "such mail to the folder, use \"whyfolder rule add\".",
    .example = "whyfolder keyword add Hiring resume interview 'cover letter'",
    .options = add_options,
    .least = 2,
    .most = WF_ANY_NUMBER,
    .json = TRUE,
    .dry_run = TRUE,
    .needs = WF_NEEDS_ENROL,
    .run = run_add,
};

static gboolean run_stronger(WfCall *call, GError **error)
{
    return change(call, WF_KEYWORD_STRONGER, error);
}

const WfCommand wf_command_keyword_stronger = {
    .name = "keyword stronger",
    .arguments = "FOLDER TERM...",
    .summary = "Make words count more for a folder",
    .details = "A word that was only learned becomes a keyword. Run it again for another step.",
    .example = "whyfolder keyword stronger Hiring resume",
    .options = change_options,
    .least = 2,
    .most = WF_ANY_NUMBER,
    .json = TRUE,
    .dry_run = TRUE,
    .needs = WF_NEEDS_ENROL,
    .run = run_stronger,
};

static gboolean run_weaker(WfCall *call, GError **error)
{
    return change(call, WF_KEYWORD_WEAKER, error);
}

const WfCommand wf_command_keyword_weaker = {
    .name = "keyword weaker",
    .arguments = "FOLDER TERM...",
    .summary = "Make words count less for a folder",
    .details = "A word that was only learned counts half. Run it again for another step.",
    .example = "whyfolder keyword weaker Hiring meeting",
    .options = change_options,
    .least = 2,
    .most = WF_ANY_NUMBER,
    .json = TRUE,
    .dry_run = TRUE,
    .needs = WF_NEEDS_CHANGE,
    .run = run_weaker,
};

static gboolean run_against(WfCall *call, GError **error)
{
    return change(call, WF_KEYWORD_AGAINST, error);
}

const WfCommand wf_command_keyword_against = {
    .name = "keyword against",
    .arguments = "FOLDER TERM...",
    .summary = "Say that words speak against a folder",
    .details = "Whatever was learned in their favour no longer counts there.",
    .example = "whyfolder keyword against Family unsubscribe",
    .options = change_options,
    .least = 2,
    .most = WF_ANY_NUMBER,
    .json = TRUE,
    .dry_run = TRUE,
    .needs = WF_NEEDS_CHANGE,
    .run = run_against,
};

static gboolean run_ignore(WfCall *call, GError **error)
{
    return change(call, WF_KEYWORD_IGNORE, error);
}

const WfCommand wf_command_keyword_ignore = {
    .name = "keyword ignore",
    .arguments = "TERM...",
    .summary = "Say that words tell nothing about any folder",
    .details = "They stop counting at once, and are left out of what is learned later. Your\n"
               "rules still see them.",
    .example = "whyfolder keyword ignore 'kind regards' from:example.com",
    .options = change_options,
    .least = 1,
    .most = WF_ANY_NUMBER,
    .json = TRUE,
    .dry_run = TRUE,
    .needs = WF_NEEDS_ENROL,
    .run = run_ignore,
};

static gboolean run_remove(WfCall *call, GError **error)
{
    return change(call, WF_KEYWORD_REMOVE, error);
}

const WfCommand wf_command_keyword_remove = {
    .name = "keyword remove",
    .arguments = "[FOLDER] TERM...",
    .summary = "Take back what you said about words",
    .details = "With no FOLDER, it takes back all that you said of them, ignoring included.",
    .example = "whyfolder keyword remove Hiring interview",
    .options = change_options,
    .least = 1,
    .most = WF_ANY_NUMBER,
    .json = TRUE,
    .dry_run = TRUE,
    .needs = WF_NEEDS_CHANGE,
    .run = run_remove,
};

static void add_row(WfColumns *columns, const WfKeywordInfo *info)
{
    const WfTrackRecord *record = &info->record;
    wf_columns_add(columns, "%s", info->folder ? info->folder : "(all)");
    wf_columns_add(columns, "%s", info->term);
    wf_columns_add(columns, "%s", wf_emphasis_name(info->emphasis));
    wf_columns_add(columns, record->unknown ? "-" : "%u", record->matched);
    wf_columns_add(columns, record->unknown || !info->folder ? "-" : "%u", record->there);
    if (info->contradicted && info->emphasis == WF_EMPHASIS_AGAINST)
        wf_columns_add(columns, "! most of them belong there");
    else if (info->contradicted)
        wf_columns_add(columns, "! %u belong in %s", record->in_rival, record->rival);
    else
        wf_columns_add(columns, "%s", "");
}

static void print_list(const GArray *infos)
{
    WfColumns *columns = wf_columns_new("lllrrl");
    wf_columns_add_headings(
        columns, (const char *[]){"Folder", "Keyword", "Counts", "Matches", "There", "", NULL});
    guint contradicted = 0;
    for (guint i = 0; i < infos->len; i++) {
        add_row(columns, &g_array_index(infos, WfKeywordInfo, i));
        contradicted += g_array_index(infos, WfKeywordInfo, i).contradicted;
    }
    wf_columns_print(columns);
    wf_say("\"Matches\" counts your sorted messages; \"There\", those that belong in that folder.");
    if (contradicted)
        wf_say("Your own filing contradicts the %s marked \"!\"; see \"whyfolder keyword remove\".",
               contradicted == 1 ? "one" : "ones");
    for (guint i = 0; i < infos->len; i++) {
        const WfKeywordInfo *info = &g_array_index(infos, WfKeywordInfo, i);
        if (info->unmet)
            wf_say("'%s' for %s: %s", info->term, info->folder, info->unmet);
    }
}

static gboolean run_list(WfCall *call, GError **error)
{
    g_autoptr(GArray) infos = wf_keywords_list(call->mailbox, call->args[0], error);
    if (!infos)
        return FALSE;
    for (guint i = 0; call->json && i < infos->len; i++)
        wf_print_json(wf_report_keyword(&g_array_index(infos, WfKeywordInfo, i)));
    if (!call->json && infos->len > 0)
        print_list(infos);
    else if (!call->json)
        wf_say("There are no keywords yet; \"whyfolder keyword suggest FOLDER\" offers some.");
    return TRUE;
}

const WfCommand wf_command_keyword_list = {
    .name = "keyword list",
    .arguments = "[FOLDER]",
    .summary = "List your keywords, and how your mail bears them out",
    .example = "whyfolder keyword list",
    .most = 1,
    .json = TRUE,
    .needs = WF_NEEDS_READ,
    .run = run_list,
};

static char *like_option;

static void print_suggestions(const WfCall *call, const char *like, const GArray *words)
{
    const WfTellingWord *word = (const WfTellingWord *)words->data;
    const char *arguments[] = {call->args[0], word[0].term, NULL};
    if (like)
        wf_say("These words keep '%s' company in your mail:", like);
    else
        wf_say("These words tell best that a message belongs in %s:", call->args[0]);
    WfColumns *columns = wf_columns_new("llrl");
    for (guint i = 0; i < words->len; i++) {
        g_autofree char *bar = g_strnfill((gsize)(word[i].weight * BAR_COLUMNS) + 1, '#');
        wf_columns_add(columns, "  %s", word[i].term);
        wf_columns_add(columns, "%s", bar);
        wf_columns_add(columns, "%u", word[i].there);
        wf_columns_add(columns, "there, %u elsewhere", word[i].matched - word[i].there);
    }
    wf_columns_print(columns);
    g_autofree char *command = wf_paste_command(call, "keyword add", arguments);
    wf_say("Add those that make sense to you, like this:");
    wf_say("  %s", command);
}

static gboolean run_suggest(WfCall *call, GError **error)
{
    g_autofree char *like = g_steal_pointer(&like_option);
    g_autoptr(GArray) words =
        wf_keywords_suggest(call->mailbox, call->args[0], like, SUGGESTIONS, error);
    if (!words)
        return FALSE;
    for (guint i = 0; call->json && i < words->len; i++)
        wf_print_json(wf_report_telling_word(&g_array_index(words, WfTellingWord, i)));
    if (!call->json && words->len > 0)
        print_suggestions(call, like, words);
    else if (!call->json && like)
        wf_say("No further word keeps '%s' company in your sorted mail.", like);
    else if (!call->json)
        wf_say("No further word sets the mail in %s apart.", call->args[0]);
    return TRUE;
}

static const GOptionEntry suggest_options[] = {
    {"like", 0, 0, G_OPTION_ARG_FILENAME, &like_option,
     "Offer the words that keep this one company", "WORD"},
    G_OPTION_ENTRY_NULL,
};

const WfCommand wf_command_keyword_suggest = {
    .name = "keyword suggest",
    .arguments = "FOLDER",
    .summary = "Offer words that set a folder's mail apart",
    .example = "whyfolder keyword suggest Hiring\n"
               "whyfolder keyword suggest Hiring --like resume",
    .options = suggest_options,
    .least = 1,
    .most = 1,
    .json = TRUE,
    .needs = WF_NEEDS_READ,
    .run = run_suggest,
};
