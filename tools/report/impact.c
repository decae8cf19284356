#include "tools/report/impact.h"

#include "learner/folder-name.h"
#include "tools/report/explanation.h"
#include "tools/report/feedback.h"
#include "tools/report/figures.h"

char *wf_impact_side_text(const WfVerdict *verdict)
{
    int percent = wf_percent(verdict->confidence);
    if (verdict->folder && percent == 100)
        return g_strdup_printf("goes to %s", verdict->folder);
    if (verdict->folder)
        return g_strdup_printf("goes to %s (%d%% sure)", verdict->folder, percent);
    if (!verdict->guess || g_str_equal(verdict->guess, WF_INBOX))
        return g_strdup("stays in the inbox");
    return g_strdup_printf("stays in the inbox (best guess %s, %d%% sure)", verdict->guess,
                           percent);
}

void wf_impact_remarks(WfRemarks *remarks, const WfImpact *impact)
{
    if (impact->enough)
        return;
    if (impact->away)
        wf_remark(remarks, NULL, "That is not enough to turn it away from %s.",
                  wf_place(impact->folder));
    else if (g_str_equal(impact->folder, WF_INBOX))
        wf_remark(remarks, NULL, "That is not enough to keep it in the inbox.");
    else
        wf_remark(remarks, NULL, "That is not enough to send it to %s.", impact->folder);
    wf_remark(remarks, NULL, "%s",
              impact->unmatched ? "The message does not match what you gave."
                                : impact->after->reason);
}

static const char *remedy_name(const WfFeedback *feedback)
{
    if (feedback->kind == WF_FEEDBACK_FILING_ON)
        return "filing-on";
    if (feedback->kind == WF_FEEDBACK_RULE_ADD)
        return "rule-add";
    if (feedback->action == WF_KEYWORD_AGAINST)
        return "keyword-against";
    return feedback->action == WF_KEYWORD_ADD_STRONG ? "keyword-strong" : "keyword-strongest";
}

static char *remedy_opening(const WfFeedback *feedback)
{
    g_autofree char *term = wf_term_in_quotes(feedback->terms[0]);
    const char *place = wf_place(feedback->folder);
    if (feedback->kind == WF_FEEDBACK_RULE_ADD)
        return g_strdup_printf("A rule would be enough: mail that matches %s always goes to %s%s.",
                               term, place, feedback->terms[1] ? ", unless it is urgent" : "");
    if (feedback->action == WF_KEYWORD_AGAINST)
        return g_strdup_printf("It would be enough to count %s against %s.", term, place);
    if (feedback->action == WF_KEYWORD_ADD_STRONG)
        return g_strdup_printf("It would be enough to make %s a strong keyword for %s.", term,
                               place);
    return g_strdup_printf("It would be enough to make %s a deciding keyword for %s, which "
                           "overrules all that was learned.",
                           term, place);
}

char *wf_remedy_text(const WfRemedy *remedy)
{
    const WfFeedback *feedback = &remedy->feedback;
    if (feedback->kind == WF_FEEDBACK_FILING_ON)
        return g_strdup_printf("It would be enough to switch on filing into %s.", feedback->folder);
    g_autofree char *opening = remedy_opening(feedback);
    g_autofree char *record = wf_track_record_text(&remedy->record, feedback->folder);
    gboolean reaches_far = feedback->action != WF_KEYWORD_AGAINST &&
                           remedy->record.matched > 2 * remedy->record.there + 1;
    return g_strjoin(" ", opening, record,
                     reaches_far ? "So take care: most such mail belongs elsewhere." : NULL, NULL);
}

static json_t *report_side(const WfVerdict *verdict)
{
    json_t *report = wf_report_verdict(verdict);
    json_object_set_new(report, "text", wf_json_take(wf_impact_side_text(verdict)));
    return report;
}

json_t *wf_report_impact(const WfImpact *impact)
{
    json_t *remedies = json_array();
    for (guint i = 0; i < impact->remedies->len; i++) {
        const WfRemedy *remedy = &g_array_index(impact->remedies, WfRemedy, i);
        json_array_append_new(remedies,
                              json_pack("{ss ss so so}", "action", remedy_name(&remedy->feedback),
                                        "folder", remedy->feedback.folder, "terms",
                                        wf_json_texts(remedy->feedback.terms), "text",
                                        wf_json_take(wf_remedy_text(remedy))));
    }
    g_autoptr(WfRemarks) remarks = wf_remarks_new();
    wf_impact_remarks(remarks, impact);
    return json_pack("{so so so sb so so}", "subject", wf_json_text(impact->subject), "before",
                     report_side(impact->before), "after", report_side(impact->after), "enough",
                     impact->enough, "remarks", wf_json_remarks(remarks), "remedies", remedies);
}
