/* What the forms about rules do. */
#include "learner/folder-name.h"
#include "learner/refile.h"
#include "tools/report/feedback.h"
#include "tools/report/refiled.h"
#include "tools/web/feedback.h"
#include "tools/web/mail.h"
#include "tools/web/view.h"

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

/* The rule has just been worded as "it goes to Bills", which is not yet so while filing is off. */
static void say_if_filing_is_off(WfChange *change, const char *folder)
{
    g_autoptr(WfMailboxStatus) status = wf_status(change->mailbox, NULL);
    if (status && !status->filing && !g_str_equal(folder, WF_INBOX))
        wf_change_say(change,
                      wf_view_text("It moves no mail until you switch filing on, under Folders."));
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
    if (!folder || !wf_feedback_try_on_message(change, &feedback, &about, error))
        return FALSE;
    g_autoptr(WfRemarks) remarks = wf_remarks_new();
    if (is_new
            ? !add_rule_and_folder(change, &feedback, about, &report, remarks, error)
            : !wf_rule_add(change->mailbox, folder, terms, about, &report, change->preview, error))
        return FALSE;
    const WfRuleInfo *rule = &g_array_index(report.rules, WfRuleInfo, 0);
    wf_change_say(change, wf_json_take(wf_rule_text(rule)));
    wf_rule_change_remarks(remarks, &report);
    wf_rule_remarks(remarks, rule);
    wf_feedback_say_rest(change, remarks, rule->folder, report.near, rule->held);
    say_if_filing_is_off(change, rule->folder);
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

/* The page's buttons name a rule by its id, which the user never sees. The library's complaint
 * about an unknown id would only puzzle them, so it is replaced. Takes `problem`. */
static gboolean fail_over_rule(const WfChange *change, GError *problem, GError **error)
{
    gboolean by_id = wf_form_number(change->form, "number") == 0;
    if (!by_id || !g_error_matches(problem, WF_ERROR, WF_ERROR_USAGE)) {
        g_propagate_error(error, problem);
        return FALSE;
    }
    g_error_free(problem);
    return wf_fail(error, WF_ERROR_USAGE,
                   "nothing was done, because a rule has been removed meanwhile");
}

static gboolean remove_rule(WfChange *change, GError **error)
{
    char *numbers[] = {(char *)wf_form_get(change->form, "number"), NULL};
    g_auto(WfRuleReport) report = {0};
    GError *problem = NULL;
    if (!wf_rules_remove(change->mailbox, numbers, &report, change->preview, &problem))
        return fail_over_rule(change, problem, error);
    const WfRuleInfo *rule = &g_array_index(report.rules, WfRuleInfo, 0);
    wf_change_say(change, wf_view_text("No rule sends mail to %s just because %s.",
                                       wf_place(rule->folder), rule->condition));
    return TRUE;
}

static gboolean move_rule(WfChange *change, GError **error)
{
    g_auto(WfRuleReport) report = {0};
    GError *problem = NULL;
    if (!wf_rule_move(change->mailbox, wf_form_get(change->form, "number"),
                      wf_form_get(change->form, "place"), &report, change->preview, &problem))
        return fail_over_rule(change, problem, error);
    const WfRuleInfo *rule = &g_array_index(report.rules, WfRuleInfo, 0);
    wf_change_say(change, wf_view_text("Rule %u is: to %s if %s.", rule->number,
                                       wf_place(rule->folder), rule->condition));
    return TRUE;
}

const WfFormAction wf_rule_actions[] = {
    {"rule-add", add_rule, "terms", 0, FALSE},
    {"rule-remove", remove_rule, NULL, 0, FALSE},
    {"rule-move", move_rule, NULL, 0, FALSE},
    {0},
};
