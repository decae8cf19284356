#include "tools/about.h"

#include "tools/input.h"
#include "tools/output.h"
#include "tools/paste.h"
#include "tools/report/impact.h"

char *wf_about_option;

gboolean wf_about_try(const WfCall *call, const WfFeedback *feedback, WfAbout *about,
                      GError **error)
{
    g_autofree char *name = g_steal_pointer(&wf_about_option);
    if (!name)
        return TRUE;
    about->message = wf_input_message(call->mailbox, name, error);
    about->impact =
        about->message ? wf_impact(call->mailbox, feedback, about->message, error) : NULL;
    return about->impact != NULL;
}

void wf_about_clear(WfAbout *about)
{
    g_clear_pointer(&about->message, wf_digest_free);
    g_clear_pointer(&about->impact, wf_impact_free);
}

static const char *command_name(const WfFeedback *feedback)
{
    if (feedback->kind == WF_FEEDBACK_FILING_ON)
        return "filing on";
    if (feedback->kind == WF_FEEDBACK_RULE_ADD)
        return "rule add";
    if (feedback->action == WF_KEYWORD_AGAINST)
        return "keyword against";
    return feedback->action == WF_KEYWORD_ADD_STRONG ? "keyword add --strong"
                                                     : "keyword add --strongest";
}

static char *command_for(const WfCall *call, const WfRemedy *remedy)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, remedy->feedback.folder);
    if (remedy->feedback.terms)
        g_strv_builder_addv(builder, (const char **)remedy->feedback.terms);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    return wf_paste_command(call, command_name(&remedy->feedback), (const char *const *)arguments);
}

static void print_json(const WfCall *call, const WfImpact *impact)
{
    json_t *report = wf_report_impact(impact);
    for (guint i = 0; i < impact->remedies->len; i++)
        json_object_set_new(
            json_array_get(json_object_get(report, "remedies"), i), "command",
            wf_json_take(command_for(call, &g_array_index(impact->remedies, WfRemedy, i))));
    wf_print_json(json_pack("{so}", "about", report));
}

static void print_text(const WfCall *call, const WfImpact *impact)
{
    g_autofree char *before = wf_impact_side_text(impact->before);
    g_autofree char *after = wf_impact_side_text(impact->after);
    wf_say("If \"%s\" arrived now:", wf_subject_text(impact->subject));
    wf_say("  Before: it %s.", before);
    wf_say("  After:  it %s.", after);
    g_autoptr(WfRemarks) remarks = wf_remarks_new();
    wf_impact_remarks(remarks, impact);
    wf_say_remarks("", remarks);
    for (guint i = 0; i < impact->remedies->len; i++) {
        const WfRemedy *remedy = &g_array_index(impact->remedies, WfRemedy, i);
        g_autofree char *text = wf_remedy_text(remedy);
        g_autofree char *command = command_for(call, remedy);
        wf_say_wrapped("", "%s", text);
        wf_say("  %s", command);
    }
}

void wf_print_impact(const WfCall *call, const WfImpact *impact)
{
    if (impact)
        (call->json ? print_json : print_text)(call, impact);
}
