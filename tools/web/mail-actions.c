/* What the forms about keywords, rules and filing do. */
#include "learner/lookup.h"
#include "learner/quote.h"
#include "learner/refile.h"
#include "tools/report/feedback.h"
#include "tools/report/impact.h"
#include "tools/report/refiled.h"
#include "tools/web/change.h"
#include "tools/web/choosables.h"
#include "tools/web/mail.h"
#include "tools/web/view.h"

/* Ends the account of a change with these remarks, and with what the user should know of its
 * folder. */
static void say_rest(WfChange *change, const WfRemarks *remarks, const char *folder,
                     const char *near, const char *held)
{
    wf_change_say_remarks(change, remarks);
    if (held)
        wf_change_say(change, wf_view_text("Its switch under Folders changes that."));
    if (near)
        wf_change_say(change, wf_json_take(wf_near_text(folder, near, change->preview != NULL)));
}

/* Feedback that is given on a message's page is about that message. This adds what it does to the
 * message to the change's account, and hands the message back; on other pages it does nothing. */
static gboolean try_on_message(WfChange *change, const WfFeedback *feedback, WfDigest **message,
                               GError **error)
{
    if (!g_str_equal(change->request->page, "message"))
        return TRUE;
    *message = wf_lookup(change->mailbox, wf_form_get(change->request->query, "id"), error);
    g_autoptr(WfImpact) impact =
        *message ? wf_impact(change->mailbox, feedback, *message, error) : NULL;
    if (!impact)
        return FALSE;
    json_t *report = wf_report_impact(impact);
    for (guint i = 0; i < impact->remedies->len; i++) {
        char **terms = g_array_index(impact->remedies, WfRemedy, i).feedback.terms;
        json_object_set_new(json_array_get(json_object_get(report, "remedies"), i), "lines",
                            wf_json_take(terms ? g_strjoinv("\n", terms) : NULL));
    }
    json_object_set_new(change->account, "impact", report);
    return TRUE;
}

/* The field "words" holds text that was picked from a message, which is quoted so that it is
 * matched literally. The field "term" is typed, and may use the term language. */
static char *term_of(WfChange *change, GError **error)
{
    const char *words = wf_form_find(change->form, "words");
    const char *term = wf_form_find(change->form, "term");
    if (words) {
        g_autofree char *trimmed = g_strstrip(g_strdup(words));
        g_autofree char *quoted = wf_term_quote(trimmed);
        gboolean sender = *trimmed && g_str_equal(trimmed, wf_form_get(change->form, "sender"));
        return g_strconcat(sender ? "from:" : "", quoted, NULL);
    }
    if (!term)
        wf_fail(error, WF_ERROR_USAGE, "type a word or phrase");
    return g_strdup(term);
}

/* On a message's page, the button that counts a word against the guess names that folder itself. */
static char *folder_of_keyword(WfChange *change, GError **error)
{
    const char *guess = wf_form_find(change->form, "guess");
    return guess && change->variant == WF_KEYWORD_AGAINST ? g_strdup(guess)
                                                          : wf_change_folder(change, NULL, error);
}

static void say_keyword(WfChange *change, const WfKeywordInfo *info)
{
    wf_change_say(change, wf_json_take(wf_keyword_text(info)));
    if (info->was == info->emphasis)
        wf_change_say(change, wf_view_text("That was so already."));
    g_autoptr(WfRemarks) remarks = wf_remarks_new();
    wf_keyword_remarks(remarks, info);
    wf_change_say_remarks(change, remarks);
}

static gboolean change_keyword(WfChange *change, GError **error)
{
    WfKeywordAction action = change->variant;
    gboolean everywhere = action == WF_KEYWORD_IGNORE ||
                          (action == WF_KEYWORD_REMOVE && !wf_form_find(change->form, "folder"));
    g_autofree char *term = term_of(change, error);
    g_autofree char *folder = term && !everywhere ? folder_of_keyword(change, error) : NULL;
    g_auto(WfKeywordReport) report = {0};
    WfFeedback feedback = {WF_FEEDBACK_KEYWORD, action, folder, (char *[]){term, NULL}};
    g_autoptr(WfDigest) about = NULL;
    if (!term || (!everywhere && !folder) || !try_on_message(change, &feedback, &about, error) ||
        !wf_keywords_change(change->mailbox, action, folder, feedback.terms, &report,
                            change->preview, error))
        return FALSE;
    for (guint i = 0; i < report.keywords->len; i++)
        say_keyword(change, &g_array_index(report.keywords, WfKeywordInfo, i));
    g_autoptr(WfRemarks) remarks = wf_remarks_new();
    wf_keyword_change_remarks(remarks, &report, folder);
    say_rest(change, remarks, folder, report.near, report.held);
    return TRUE;
}

static gboolean add_rule_and_folder(WfChange *change, const WfFeedback *rule, const WfDigest *about,
                                    WfRuleReport *report, WfRemarks *remarks, GError **error)
{
    WfSource *mail = wf_mail_open(change->request, NULL);
    /* If the mail cannot be reached, the report tells the user to create the folder. */
    if (!mail)
        return wf_rule_add(change->mailbox, rule->folder, rule->terms, about, report,
                           change->preview, error);
    g_autoptr(WfRefiled) refiled = wf_rule_add_and_create(
        change->mailbox, mail, rule->folder, rule->terms, about, report, change->preview, error);
    if (refiled)
        wf_refiled_remarks(remarks, refiled, change->preview != NULL);
    report->new_folder = FALSE;
    return refiled != NULL;
}

gboolean wf_change_add_rule(WfChange *change, char **terms, GError **error)
{
    gboolean is_new = FALSE;
    g_autofree char *folder = wf_change_folder(change, &is_new, error);
    g_auto(WfRuleReport) report = {0};
    if (folder && !*terms)
        return wf_fail(error, WF_ERROR_USAGE, "type at least one condition");
    WfFeedback feedback = {WF_FEEDBACK_RULE_ADD, .folder = folder, .terms = terms};
    g_autoptr(WfDigest) about = NULL;
    if (!folder || !try_on_message(change, &feedback, &about, error))
        return FALSE;
    g_autoptr(WfRemarks) remarks = wf_remarks_new();
    if (is_new
            ? !add_rule_and_folder(change, &feedback, about, &report, remarks, error)
            : !wf_rule_add(change->mailbox, folder, terms, about, &report, change->preview, error))
        return FALSE;
    const WfRuleInfo *rule = &g_array_index(report.rules, WfRuleInfo, 0);
    wf_change_say(change, wf_json_take(wf_rule_text(rule)));
    if (report.unchanged)
        wf_change_say(change, wf_view_text("You had that rule already."));
    if (report.was)
        wf_change_say(change, wf_view_text("It replaces the same rule for %s.", report.was));
    wf_rule_remarks(remarks, rule);
    wf_rule_change_remarks(remarks, &report);
    say_rest(change, remarks, rule->folder, report.near, rule->held);
    return TRUE;
}

static gboolean add_rule(WfChange *change, GError **error)
{
    const char *draft = wf_form_find(change->form, "draft");
    g_auto(GStrv) lines =
        g_strsplit_set(draft ? draft : wf_form_get(change->form, "terms"), "\r\n", -1);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (char **line = lines; *line; line++)
        if (*g_strstrip(*line))
            g_strv_builder_add(builder, *line);
    g_auto(GStrv) terms = g_strv_builder_end(builder);
    return wf_change_add_rule(change, terms, error);
}

static gboolean remove_rule(WfChange *change, GError **error)
{
    char *numbers[] = {(char *)wf_form_get(change->form, "number"), NULL};
    g_auto(WfRuleReport) report = {0};
    if (!wf_rules_remove(change->mailbox, numbers, &report, change->preview, error))
        return FALSE;
    const WfRuleInfo *rule = &g_array_index(report.rules, WfRuleInfo, 0);
    wf_change_say(change, wf_view_text("No rule sends mail to %s just because %s.",
                                       wf_place(rule->folder), rule->condition));
    return TRUE;
}

static gboolean move_rule(WfChange *change, GError **error)
{
    g_auto(WfRuleReport) report = {0};
    if (!wf_rule_move(change->mailbox, wf_form_get(change->form, "number"),
                      wf_form_get(change->form, "place"), &report, change->preview, error))
        return FALSE;
    const WfRuleInfo *rule = &g_array_index(report.rules, WfRuleInfo, 0);
    wf_change_say(change, wf_view_text("Rule %u is: to %s if %s.", rule->number,
                                       wf_place(rule->folder), rule->condition));
    return TRUE;
}

static gboolean switch_filing(WfChange *change, GError **error)
{
    gboolean on = change->variant;
    char *folder = (char *)wf_form_find(change->form, "folder");
    if (folder) {
        wf_change_say(change, wf_view_text(on ? "Mail may be filed in %s."
                                              : "No mail is filed in %s; it stays in the inbox.",
                                           folder));
        return wf_set_folder_filing(change->mailbox, (char *[]){folder, NULL}, on, change->preview,
                                    error);
    }
    wf_change_say(change, json_string(on ? "Filing is on: new mail is moved when whyfolder is sure."
                                         : "Filing is off: all new mail stays in the inbox."));
    return wf_set_option(change->mailbox, "filing", on ? "on" : "off", change->preview, error);
}

static gboolean set_option(WfChange *change, GError **error)
{
    const WfChoosable *option = &wf_choosables[change->variant];
    const char *value = wf_form_get(change->form, option->name);
    for (const WfOptionChoice *choice = option->choices; choice->value; choice++) {
        if (!g_str_equal(choice->value, value))
            continue;
        wf_change_say(change, wf_view_text("%s: %s.", option->title, choice->label));
        wf_change_say(change, wf_json_text(choice->meaning));
        return wf_set_option(change->mailbox, option->name, value, change->preview, error);
    }
    return wf_fail(error, WF_ERROR_USAGE, "there is no such choice");
}

static gboolean undo(WfChange *change, GError **error)
{
    guint number = wf_form_number(change->form, "number");
    if (!number)
        return wf_fail(error, WF_ERROR_USAGE, "there is nothing to undo");
    g_autoptr(WfHistoryEntry) entry = wf_undo(change->mailbox, number, error);
    if (!entry)
        return FALSE;
    g_autofree char *text = wf_history_text(entry);
    wf_change_say(change, wf_view_text("Undone: %s", text));
    g_autofree char *moved = wf_history_undo_text(entry, TRUE);
    if (moved)
        wf_change_say(change, wf_json_text(moved));
    return TRUE;
}

static gboolean start_job(WfChange *change, GError **error)
{
    return wf_mail_start(change->request, change->variant) ||
           wf_fail(error, WF_ERROR_USAGE, "whyfolder does not know where your mail is");
}

const WfFormAction wf_mail_actions[] = {
    {"keyword-add", change_keyword, "term", WF_KEYWORD_ADD, FALSE},
    {"keyword-strong", change_keyword, "term", WF_KEYWORD_ADD_STRONG, FALSE},
    {"keyword-strongest", change_keyword, "term", WF_KEYWORD_ADD_STRONGEST, FALSE},
    {"keyword-stronger", change_keyword, "term", WF_KEYWORD_STRONGER, FALSE},
    {"keyword-weaker", change_keyword, "term", WF_KEYWORD_WEAKER, FALSE},
    {"keyword-against", change_keyword, "term", WF_KEYWORD_AGAINST, FALSE},
    {"keyword-ignore", change_keyword, "term", WF_KEYWORD_IGNORE, FALSE},
    {"keyword-remove", change_keyword, "term", WF_KEYWORD_REMOVE, FALSE},
    {"rule-add", add_rule, "terms", 0, FALSE},
    {"rule-remove", remove_rule, NULL, 0, FALSE},
    {"rule-move", move_rule, NULL, 0, FALSE},
    {"filing-on", switch_filing, NULL, TRUE, FALSE},
    {"filing-off", switch_filing, NULL, FALSE, FALSE},
    {"folder-on", switch_filing, NULL, TRUE, TRUE},
    {"folder-off", switch_filing, NULL, FALSE, TRUE},
    {"boldness", set_option, NULL, WF_CHOOSE_BOLDNESS, FALSE},
    {"when", set_option, NULL, WF_CHOOSE_WHEN, TRUE},
    {"summary", set_option, NULL, WF_CHOOSE_SUMMARY, TRUE},
    {"undo", undo, NULL, 0, TRUE},
    {"enrol", start_job, NULL, WF_JOB_ENROL, TRUE},
    {0},
};
