#include "tools/web/why.h"

#include "learner/folder-name.h"
#include "tools/report/explanation.h"
#include "tools/web/view.h"

#include <math.h>

static json_t *view_pieces(const GArray *pieces)
{
    static const char *const tones[] = {[WF_TONE_CHOSEN] = "chosen", [WF_TONE_OTHER] = "other"};
    json_t *list = json_array();
    for (guint i = 0; i < pieces->len; i++) {
        const WfPiece *piece = &g_array_index(pieces, WfPiece, i);
        json_array_append_new(list, json_pack("{so ss?}", "text", wf_json_text(piece->text), "tone",
                                              tones[piece->tone]));
    }
    return list;
}

static json_t *view_marked(const WfMarked *marked)
{
    return json_pack("{ss? so so so so so}", "id", marked->id, "date",
                     wf_view_date(marked->arrived), "from", view_pieces(marked->from), "subject",
                     view_pieces(marked->subject), "body", view_pieces(marked->text), "excerpt",
                     view_pieces(marked->excerpt));
}

/* `part` is the side's share of all the evidence, so that the clues of two sides have one scale. */
static void lay_out_clues(json_t *clues, const WfFolderExplanation *side, double part, double most)
{
    for (guint i = 0; i < side->clues->len; i++) {
        const WfClue *clue = &g_array_index(side->clues, WfClue, i);
        json_object_update_new(json_array_get(clues, i),
                               json_pack("{si si}", "hundredths",
                                         (int)lround(100 * part * clue->fraction), "percent",
                                         wf_percent(clue->share / most)));
    }
}

/* A learned rule that does not fit explains nothing, unless it is the nearest that there is. */
static void lay_out_rules(json_t *rules, const WfFolderExplanation *side)
{
    for (guint i = side->rules->len; i-- > 0;) {
        const WfRuleShown *rule = &g_array_index(side->rules, WfRuleShown, i);
        if (rule->lacks && !rule->number && i > 0)
            json_array_remove(rules, i);
        else
            wf_view_add_lines(json_array_get(rules, i), rule->terms);
    }
}

static double strongest_clue(const WfFolderExplanation *side)
{
    return side && side->clues->len ? g_array_index(side->clues, WfClue, 0).share : 0;
}

/* Adds to the report on one folder what the template needs to lay it out. */
static void lay_out_side(json_t *report, const WfExplanation *explanation,
                         const WfFolderExplanation *side)
{
    double balance = wf_explanation_balance(explanation);
    double part = side == explanation->chosen ? balance : 1 - balance;
    lay_out_clues(json_object_get(report, "clues"), side, balance < 0 ? 1 : part,
                  fmax(strongest_clue(explanation->chosen), strongest_clue(explanation->other)));
    lay_out_rules(json_object_get(report, "rules"), side);
    if (side->similar)
        json_object_update_new(json_object_get(report, "similar"),
                               view_marked(side->similar->message));
    json_object_set_new(report, "place", json_string(wf_place(side->folder)));
}

static void add_side(json_t *sides, json_t *report, const char *name,
                     const WfExplanation *explanation, const WfFolderExplanation *side)
{
    if (!side)
        return;
    json_t *view = json_object_get(report, name);
    lay_out_side(view, explanation, side);
    json_object_set_new(view, "side", json_string(name));
    json_array_append(sides, view);
}

static json_t *view_tabs(WfStyle chosen)
{
    static const char *const labels[WF_STYLES] = {"Words", "Rules", "Similar mail"};
    json_t *tabs = json_array();
    for (WfStyle style = 0; style < WF_STYLES; style++)
        json_array_append_new(tabs, json_pack("{ss ss sb}", "name", wf_style_name(style), "label",
                                              labels[style], "chosen", style == chosen));
    return tabs;
}

void wf_why_show(WfRequest *request, const WfExplanation *explanation, WfStyle style)
{
    json_t *report = wf_report_explanation(explanation, style);
    json_t *sides = json_array();
    add_side(sides, report, "chosen", explanation, explanation->chosen);
    add_side(sides, report, "other", explanation, explanation->other);
    /* While nothing has been learned, the only note advises a command, which is of no use here. */
    if (explanation->chosen)
        wf_request_set(request, "notes", wf_json_texts(explanation->notes));
    wf_request_set_all(request, json_pack("{so ss so so so}", "tabs", view_tabs(style), "style",
                                          wf_style_name(style), "why", report, "sides", sides,
                                          "message", view_marked(explanation->message)));
}
