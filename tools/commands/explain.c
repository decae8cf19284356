#include "tools/catch-up.h"
#include "tools/commands.h"
#include "tools/highlight.h"
#include "tools/input.h"
#include "tools/paste.h"
#include "tools/report/explanation.h"
#include "tools/report/recent.h"

#include <math.h>

static char *style_name, *instead;

/* A keyword or rule that is pasted from here goes on to show what it does to this message. */
static char *command_of(const WfCall *call, const WfExplanation *explanation, const WfFix *fix)
{
    const char *file = call->count > 0 && !g_str_equal(call->args[0], "-") ? call->args[0] : NULL;
    const char *about = explanation->message->id ? explanation->message->id : file;
    gboolean takes_it =
        g_str_has_prefix(fix->command, "keyword ") || g_str_has_prefix(fix->command, "rule ");
    return wf_paste_command_about(call, fix->command, (const char *const *)fix->arguments,
                                  takes_it ? about : NULL);
}

static void print_json(const WfCall *call, const WfExplanation *explanation, WfStyle style,
                       const WfRecentMessage *kept)
{
    json_t *fixes = json_array();
    for (guint i = 0; i < explanation->fixes->len; i++) {
        const WfFix *fix = &g_array_index(explanation->fixes, WfFix, i);
        g_autofree char *command = command_of(call, explanation, fix);
        json_array_append_new(fixes, json_pack("{so so}", "purpose", wf_json_text(fix->purpose),
                                               "command", wf_json_text(command)));
    }
    json_t *object = json_pack("{so}", "file", wf_json_text(*wf_input_paths(call->args)));
    json_object_update_new(object, wf_report_explanation(explanation, style));
    json_object_set_new(object, "fixes", fixes);
    json_object_set_new(object, "whereabouts", kept ? wf_report_recent(kept) : json_null());
    wf_print_json(object);
}

static void print_clues(const GArray *clues)
{
    long rest = 100;
    for (guint i = 0; i < clues->len; i++) {
        const WfClue *clue = &g_array_index(clues, WfClue, i);
        long percent = lround(100 * clue->fraction);
        wf_say("  %3ld%%  %s", percent, clue->text);
        rest -= percent;
    }
    if (clues->len == WF_CLUES_MOST && rest > 0)
        wf_say("  %3ld%%  all the rest together", rest);
}

static void print_rule(const WfRuleShown *rule)
{
    g_autofree char *text = wf_shown_rule_text(rule);
    g_autofree char *record = wf_shown_rule_record_text(rule);
    wf_say_wrapped("  ", "%s", text);
    wf_say_wrapped("    ", "%s", record);
}

static void print_rules(const WfFolderExplanation *side, gboolean say_what_lacks)
{
    for (guint i = 0; i < side->rules->len; i++) {
        const WfRuleShown *rule = &g_array_index(side->rules, WfRuleShown, i);
        const WfRuleShown *previous = i > 0 ? rule - 1 : NULL;
        if (previous && !previous->lacks && rule->lacks)
            wf_say("Others for that folder, which it does not fit:");
        else if (previous && previous->fired)
            wf_say("It also fits:");
        print_rule(rule);
        if (say_what_lacks && rule->lacks && !g_str_equal(rule->lacks, rule->condition))
            wf_say_wrapped("    ", "Not so here: %s.", rule->lacks);
    }
    if (side->rules_omitted)
        wf_say("  And %u more.", side->rules_omitted);
}

static void print_similar(const WfSimilar *similar)
{
    wf_print_marked("  ", similar->message);
    g_autofree char *text = wf_similar_text(similar);
    if (text)
        wf_say_wrapped("", "%s", text);
}

static void print_side(const WfFolderExplanation *side, gboolean compared)
{
    if (!side)
        return;
    wf_say("%s", "");
    wf_say_wrapped("", "%s", side->heading);
    print_clues(side->clues);
    print_rules(side, compared);
    if (side->similar)
        print_similar(side->similar);
}

static void print_text(const WfCall *call, const WfExplanation *explanation,
                       const WfRecentMessage *kept)
{
    wf_print_marked("", explanation->message);
    wf_say("%s", "");
    g_autofree char *whereabouts = kept ? wf_recent_whereabouts_text(kept) : NULL;
    if (whereabouts) {
        wf_say_wrapped("", "%s", whereabouts);
        wf_say("%s", "");
        wf_say("If it arrived now:");
    }
    wf_say_wrapped("", "%s", explanation->summary);
    wf_say_wrapped("", "%s", explanation->verdict->reason);
    g_autofree char *notes = g_strjoinv(" ", explanation->notes);
    if (*notes)
        wf_say_wrapped("", "%s", notes);
    g_autofree char *balance = wf_balance_text(explanation);
    if (balance)
        wf_say_wrapped("", "%s", balance);
    print_side(explanation->chosen, FALSE);
    print_side(explanation->other, TRUE);

    wf_say("%s", "");
    for (guint i = 0; i < explanation->fixes->len; i++) {
        const WfFix *fix = &g_array_index(explanation->fixes, WfFix, i);
        g_autofree char *command = command_of(call, explanation, fix);
        wf_say_wrapped("", "%s:", fix->purpose);
        wf_say("  %s", command);
    }
}

static gboolean print(const WfCall *call, const WfExplanation *explanation, WfStyle style,
                      const WfRecentMessage *kept)
{
    if (explanation && call->json)
        print_json(call, explanation, style, kept);
    else if (explanation)
        print_text(call, explanation, kept);
    return explanation != NULL;
}

static gboolean explain_kept(WfCall *call, const char *name, const WfQuestion *question,
                             GError **error)
{
    g_autoptr(WfMailAccess) access = wf_mail_access_new(call, WF_NEEDS_READ, error);
    if (!access)
        return FALSE;
    g_autoptr(GPtrArray) sources = wf_catch_up(call, access, error);
    if (!sources)
        return FALSE;
    g_autoptr(WfDigest) digest = wf_input_kept(call->mailbox, name, error);
    if (!digest) {
        if (g_error_matches(*error, WF_ERROR, WF_ERROR_NO_INPUT) &&
            wf_say_discarded(call, sources, (WfDiscardedQuery){.message_id = name}, NULL) > 0)
            g_clear_error(error);
        return *error == NULL;
    }
    g_autoptr(WfRecent) recent = wf_recent_one(call->mailbox, &digest->id, error);
    if (!recent)
        return FALSE;
    const WfRecentMessage *kept = recent->messages->len ? recent->messages->pdata[0] : NULL;
    if (kept && (kept->presence == WF_PRESENCE_GONE || kept->presence == WF_PRESENCE_UNKNOWN))
        wf_say_discarded(call, sources, (WfDiscardedQuery){.kept = digest}, recent);
    g_autoptr(WfExplanation) explanation = wf_explain_kept(call->mailbox, digest, question, error);
    return print(call, explanation, question->style, kept);
}

static gboolean explain_file(WfCall *call, const char *path, const WfQuestion *question,
                             GError **error)
{
    g_autoptr(GBytes) message =
        wf_call_prepare(call, WF_NEEDS_READ, error) ? wf_input_bytes(path, error) : NULL;
    if (!message)
        return FALSE;
    g_autoptr(WfExplanation) explanation =
        wf_explain_message(call->mailbox, message, question, error);
    if (g_error_matches(*error, WF_ERROR, WF_ERROR_DATA))
        wf_input_blame(path, error);
    return print(call, explanation, question->style, NULL);
}

static gboolean run(WfCall *call, GError **error)
{
    g_autofree char *style = g_steal_pointer(&style_name);
    g_autofree char *folder = g_steal_pointer(&instead);
    const char *argument = *wf_input_paths(call->args);
    WfQuestion question = {.instead = folder, .file = g_str_equal(argument, "-") ? NULL : argument};
    if (style && !wf_style_parse(style, &question.style, error))
        return FALSE;
    return wf_input_names_no_file(argument) ? explain_kept(call, argument, &question, error)
                                            : explain_file(call, argument, &question, error);
}

static const GOptionEntry options[] = {
    {"style", 0, 0, G_OPTION_ARG_FILENAME, &style_name, "The first is the default",
     "keywords|rules|similar"},
    {"instead", 0, 0, G_OPTION_ARG_FILENAME, &instead, "Say why it does not go there", "FOLDER"},
    G_OPTION_ENTRY_NULL,
};

const WfCommand wf_command_explain = {
    .name = "explain",
    .arguments = "[FILE|ID]",
    .summary = "Show why a message goes where it does, and how to correct that",
    .details = "It shows the words that counted most, the rules that the message fits, or the\n"
               "earlier message that it is like. An ID is a Message-ID, or the id that\n"
               "\"whyfolder recent\" shows. With an ID it also says where the message lies now.\n"
               "With neither it reads standard input.",
    .example = "whyfolder explain --instead Travel message.eml",
    .options = options,
    .most = 1,
    .json = TRUE,
    .needs = WF_NEEDS_NOTHING,
    .run = run,
};
