#include "tools/commands.h"
#include "tools/highlight.h"
#include "tools/input.h"
#include "tools/paste.h"

#include <math.h>

static char *style_name, *instead;

static json_t *clue_json(const WfClue *clue)
{
    return json_pack("{so so so sf sf}", "text", wf_json_text(clue->text), "term",
                     wf_json_text(clue->term), "keyword", wf_json_text(clue->keyword), "share",
                     clue->share, "fraction", clue->fraction);
}

static json_t *rule_json(const WfRuleShown *rule)
{
    return json_pack("{so so so sb so sb si si}", "number",
                     rule->number ? json_integer(rule->number) : json_null(), "terms",
                     wf_json_texts(rule->terms), "condition", wf_json_text(rule->condition), "fits",
                     !rule->lacks, "lacks", wf_json_text(rule->lacks), "fired", rule->fired,
                     "matched", (int)rule->matched, "right", (int)rule->right);
}

static json_t *similar_json(const WfSimilar *similar)
{
    if (!similar)
        return json_null();
    json_t *object = wf_json_marked(similar->message);
    json_object_update_new(object,
                           json_pack("{so sb sf}", "words", wf_json_texts(similar->words),
                                     "same_sender", similar->same_sender, "fall", similar->fall));
    return object;
}

static json_t *style_json(const WfFolderExplanation *side, WfStyle style)
{
    if (style == WF_STYLE_SIMILAR)
        return json_pack("{so}", "similar", similar_json(side->similar));
    json_t *list = json_array();
    for (guint i = 0; i < side->clues->len; i++)
        json_array_append_new(list, clue_json(&g_array_index(side->clues, WfClue, i)));
    for (guint i = 0; i < side->rules->len; i++)
        json_array_append_new(list, rule_json(&g_array_index(side->rules, WfRuleShown, i)));
    if (style == WF_STYLE_RULES)
        return json_pack("{so si}", "rules", list, "omitted", (int)side->rules_omitted);
    return json_pack("{so sf sf}", "clues", list, "base", side->base, "rest", side->rest);
}

static json_t *side_json(const WfFolderExplanation *side, WfStyle style)
{
    if (!side)
        return json_null();
    json_t *object = json_pack("{so so so}", "folder", wf_json_text(side->folder), "heading",
                               wf_json_text(side->heading), "score",
                               side->scored ? json_real(side->score) : json_null());
    json_object_update_new(object, style_json(side, style));
    return object;
}

static char *command_of(const WfCall *call, const WfFix *fix)
{
    return wf_paste_command(call, fix->command, (const char *const *)fix->arguments);
}

static void print_json(const WfCall *call, const WfExplanation *explanation, WfStyle style)
{
    json_t *fixes = json_array();
    for (guint i = 0; i < explanation->fixes->len; i++) {
        const WfFix *fix = &g_array_index(explanation->fixes, WfFix, i);
        g_autofree char *command = command_of(call, fix);
        json_array_append_new(fixes, json_pack("{so so}", "purpose", wf_json_text(fix->purpose),
                                               "command", wf_json_text(command)));
    }
    const WfVerdict *verdict = explanation->verdict;
    json_t *object = json_pack(
        "{so so so sf so so ss ss ss ss}", "file", wf_json_text(*wf_input_paths(call->args)),
        "folder", wf_json_text(verdict->folder), "guess", wf_json_text(verdict->guess),
        "confidence", verdict->confidence, "reason", wf_json_text(verdict->reason), "concepts",
        wf_json_texts(verdict->concepts), "cause", explanation->cause, "doubt", explanation->doubt,
        "method", explanation->method, "style", wf_style_name(style));
    json_object_update_new(object, json_pack("{so so so so so so}", "summary",
                                             wf_json_text(explanation->summary), "notes",
                                             wf_json_texts(explanation->notes), "message",
                                             wf_json_marked(explanation->message), "chosen",
                                             side_json(explanation->chosen, style), "other",
                                             side_json(explanation->other, style), "fixes", fixes));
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
    g_autofree char *whose =
        rule->number ? g_strdup_printf("Your rule %u: if", rule->number) : g_strdup("If");
    g_autofree char *record =
        rule->matched ? g_strdup_printf("Right for %u of the %u recent message%s that fit.",
                                        rule->right, rule->matched, wf_plural(rule->matched))
                      : g_strdup("None of the mail that you sorted lately fits it.");
    wf_say_wrapped("  ", "%s %s.", whose, rule->condition);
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
    g_autoptr(GString) both = g_string_new(similar->same_sender ? "are from the same sender" : "");
    if (similar->words[0])
        g_string_append(both, similar->same_sender ? " and mention " : "mention ");
    for (char **word = similar->words; *word; word++)
        g_string_append_printf(both, "\"%s\"%s", *word, !word[1] ? "" : word[2] ? ", " : " and ");
    if (both->len > 0)
        wf_say_wrapped("", "Both %s.", both->str);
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

static void print_text(const WfCall *call, const WfExplanation *explanation)
{
    wf_print_marked("", explanation->message);
    wf_say("%s", "");
    wf_say_wrapped("", "%s", explanation->summary);
    wf_say_wrapped("", "%s", explanation->verdict->reason);
    g_autofree char *notes = g_strjoinv(" ", explanation->notes);
    if (*notes)
        wf_say_wrapped("", "%s", notes);
    print_side(explanation->chosen, FALSE);
    print_side(explanation->other, TRUE);

    wf_say("%s", "");
    for (guint i = 0; i < explanation->fixes->len; i++) {
        const WfFix *fix = &g_array_index(explanation->fixes, WfFix, i);
        g_autofree char *command = command_of(call, fix);
        wf_say_wrapped("", "%s:", fix->purpose);
        wf_say("  %s", command);
    }
}

static WfExplanation *ask(WfMailbox *mailbox, const char *argument, const WfQuestion *question,
                          GError **error)
{
    if (wf_input_names_no_file(argument)) {
        g_autoptr(WfDigest) digest = wf_input_message(mailbox, argument, error);
        return digest ? wf_explain_kept(mailbox, digest, question, error) : NULL;
    }
    g_autoptr(GBytes) message = wf_input_bytes(argument, error);
    if (!message)
        return NULL;
    WfExplanation *explanation = wf_explain_message(mailbox, message, question, error);
    if (g_error_matches(*error, WF_ERROR, WF_ERROR_DATA))
        wf_input_blame(argument, error);
    return explanation;
}

static gboolean run(WfCall *call, GError **error)
{
    g_autofree char *style = g_steal_pointer(&style_name);
    g_autofree char *folder = g_steal_pointer(&instead);
    const char *argument = *wf_input_paths(call->args);
    WfQuestion question = {WF_STYLE_KEYWORDS, folder, g_str_equal(argument, "-") ? NULL : argument};
    if (style && !wf_style_parse(style, &question.style, error))
        return FALSE;
    g_autoptr(WfExplanation) explanation = ask(call->mailbox, argument, &question, error);
    if (explanation && call->json)
        print_json(call, explanation, question.style);
    else if (explanation)
        print_text(call, explanation);
    return explanation != NULL;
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
               "\"whyfolder recent\" shows. With neither it reads standard input.",
    .example = "whyfolder explain --instead Travel message.eml",
    .options = options,
    .most = 1,
    .json = TRUE,
    .needs = WF_NEEDS_READ,
    .run = run,
};
