#include "learner/rules.h"
#include "tools/about.h"
#include "tools/commands.h"
#include "tools/dry-run.h"
#include "tools/mail-access.h"
#include "tools/paste.h"

#define SUGGESTIONS 10

static const GOptionEntry change_options[] = {WF_ABOUT_OPTION, G_OPTION_ENTRY_NULL};

static char *command_to_add(const WfCall *call, const WfRuleInfo *rule)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, rule->folder);
    g_strv_builder_addv(builder, (const char **)rule->terms);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    return wf_paste_command(call, "rule add", (const char *const *)arguments);
}

static void print_json(const WfCall *call, const WfRuleInfo *rule)
{
    json_t *report = wf_report_rule(rule);
    json_object_set_new(report, "command", wf_json_take(command_to_add(call, rule)));
    wf_print_json(report);
}

static void print_text(const WfCall *call, const WfRuleInfo *rule)
{
    g_autofree char *text = wf_rule_text(rule);
    g_autoptr(WfRemarks) remarks = wf_remarks_new();
    wf_rule_remarks(remarks, rule);
    if (rule->id)
        wf_say("%2u. %s  [%s]", rule->number, text, rule->id);
    else
        wf_say("%s", text);
    wf_say_remarks("    ", remarks);
    if (!rule->number) {
        g_autofree char *command = command_to_add(call, rule);
        wf_say("    %s", command);
    }
}

static void print_rules(const WfCall *call, const GArray *rules)
{
    for (guint i = 0; i < rules->len; i++) {
        if (!call->json)
            print_text(call, &g_array_index(rules, WfRuleInfo, i));
        else if (!call->preview)
            print_json(call, &g_array_index(rules, WfRuleInfo, i));
    }
}

static void print_report(const WfCall *call, const WfRuleReport *report, const char *done)
{
    if (!call->json && report->unchanged)
        wf_say("No change:");
    else if (!call->json)
        wf_say("%s %s %s:", report->rules->len > 1 ? "These rules" : "This rule",
               call->preview            ? "would be"
               : report->rules->len > 1 ? "were"
                                        : "was",
               report->was ? "changed" : done);
    print_rules(call, report->rules);
    g_autoptr(WfRemarks) remarks = wf_remarks_new();
    wf_rule_change_remarks(remarks, report);
    if (!call->json)
        wf_say_remarks("", remarks);
    wf_warn_near(call, call->args[0], report->near);
}

static gboolean create;

/* With --create, `refiled` receives what was done to the mail. */
static gboolean add(WfCall *call, WfMailAccess *access, const WfDigest *about, WfRuleReport *report,
                    WfRefiled **refiled, GError **error)
{
    const char *folder = call->args[0];
    if (!access)
        return wf_rule_add(call->mailbox, folder, call->args + 1, about, report, call->preview,
                           error);
    WfSource *source = wf_mail_access_open(access, NULL, error);
    *refiled = source ? wf_rule_add_and_create(call->mailbox, source, folder, call->args + 1, about,
                                               report, call->preview, error)
                      : NULL;
    report->new_folder = FALSE;
    return *refiled != NULL;
}

static gboolean run_add(WfCall *call, GError **error)
{
    g_autoptr(WfMailAccess) access = NULL;
    if (create ? !(access = wf_mail_access_new(call, WF_NEEDS_ENROL, error))
               : !wf_call_prepare(call, WF_NEEDS_ENROL, error))
        return FALSE;
    WfFeedback feedback = {WF_FEEDBACK_RULE_ADD, .folder = call->args[0], .terms = call->args + 1};
    g_auto(WfAbout) about = {0};
    g_auto(WfRuleReport) report = {0};
    g_autoptr(WfRefiled) refiled = NULL;
    if (!wf_about_try(call, &feedback, &about, error) ||
        !add(call, access, about.message, &report, &refiled, error))
        return FALSE;
    print_report(call, &report, "added");
    gboolean done = !refiled || wf_say_refiled(call, refiled, error);
    wf_print_impact(call, about.impact);
    return done;
}

static const GOptionEntry add_options[] = {
    WF_ABOUT_OPTION,
    {"create", 0, 0, G_OPTION_ARG_NONE, &create, "Create the folder if your mail lacks it", NULL},
    G_OPTION_ENTRY_NULL,
};

const WfCommand wf_command_rule_add = {
    .name = "rule add",
    .arguments = "FOLDER TERM...",
    .summary = "Always send mail that matches all the terms to a folder",
    .details = "A TERM is a word, a phrase in quotes, from:ADDRESS, not:WORD and so on, as\n"
               "\"man whyfolder-terms\" tells. A rule beats all that was learned. The first rule\n"
               "that matches decides. A new one comes last, unless an earlier one would hide\n"
               "it. INBOX means: leave it alone.",
    .example = "whyfolder rule add Bills from:example.com invoice not:reminder",
    .options = add_options,
    .least = 2,
    .most = WF_ANY_NUMBER,
    .json = TRUE,
    .dry_run = TRUE,
    .needs = WF_NEEDS_NOTHING,
    .run = run_add,
};

static gboolean run_remove(WfCall *call, GError **error)
{
    WfFeedback feedback = {WF_FEEDBACK_RULE_REMOVE, .terms = call->args};
    g_auto(WfAbout) about = {0};
    g_auto(WfRuleReport) report = {0};
    if (!wf_about_try(call, &feedback, &about, error) ||
        !wf_rules_remove(call->mailbox, call->args, &report, call->preview, error))
        return FALSE;
    print_report(call, &report, "removed");
    wf_print_impact(call, about.impact);
    return TRUE;
}

const WfCommand wf_command_rule_remove = {
    .name = "rule remove",
    .arguments = "NUMBER|ID...",
    .summary = "Remove rules",
    .details = "\"whyfolder rule list\" shows both. Numbers change as rules come and go, so a\n"
               "script should use the id.",
    .example = "whyfolder rule remove 2",
    .options = change_options,
    .least = 1,
    .most = WF_ANY_NUMBER,
    .json = TRUE,
    .dry_run = TRUE,
    .needs = WF_NEEDS_CHANGE,
    .run = run_remove,
};

static gboolean run_move(WfCall *call, GError **error)
{
    g_auto(WfRuleReport) report = {0};
    if (!wf_rule_move(call->mailbox, call->args[0], call->args[1], &report, call->preview, error))
        return FALSE;
    print_report(call, &report, "moved");
    return TRUE;
}

const WfCommand wf_command_rule_move = {
    .name = "rule move",
    .arguments = "NUMBER|ID NEW-NUMBER",
    .summary = "Change the order of rules",
    .details = "The first rule that matches a message decides.",
    .example = "whyfolder rule move 3 1",
    .least = 2,
    .most = 2,
    .json = TRUE,
    .dry_run = TRUE,
    .needs = WF_NEEDS_CHANGE,
    .run = run_move,
};

static gboolean run_list(WfCall *call, GError **error)
{
    g_autoptr(GArray) rules = wf_rules_list(call->mailbox, error);
    if (!rules)
        return FALSE;
    if (!call->json && rules->len == 0)
        wf_say("You have no rules yet; \"whyfolder rule suggest\" offers some.");
    if (!call->json && rules->len > 1)
        wf_say("The first rule that matches a message decides.");
    print_rules(call, rules);
    return TRUE;
}

const WfCommand wf_command_rule_list = {
    .name = "rule list",
    .summary = "List your rules in order, and how your mail bears them out",
    .example = "whyfolder rule list",
    .json = TRUE,
    .needs = WF_NEEDS_READ,
    .run = run_list,
};

static gboolean run_suggest(WfCall *call, GError **error)
{
    g_autoptr(GArray) rules = wf_rules_suggest(call->mailbox, call->args[0], SUGGESTIONS, error);
    if (!rules)
        return FALSE;
    if (!call->json)
        wf_say("%s", rules->len ? "Your sorted mail follows these patterns. To make one a rule, "
                                  "paste its command or edit it first."
                                : "No further pattern in your mail is safe enough for a rule.");
    print_rules(call, rules);
    return TRUE;
}

const WfCommand wf_command_rule_suggest = {
    .name = "rule suggest",
    .arguments = "[FOLDER]",
    .summary = "Offer rules that your sorted mail already follows",
    .example = "whyfolder rule suggest Bills",
    .most = 1,
    .json = TRUE,
    .needs = WF_NEEDS_READ,
    .run = run_suggest,
};
