/* One message: why it goes where it does, and the ways to correct that. */
#include "learner/draft.h"
#include "learner/explanation.h"
#include "learner/lookup.h"
#include "tools/output.h"
#include "tools/web/pages.h"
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

static json_t *view_clues(const GArray *clues)
{
    json_t *list = json_array();
    for (guint i = 0; i < clues->len; i++) {
        const WfClue *clue = &g_array_index(clues, WfClue, i);
        double strongest = g_array_index(clues, WfClue, 0).fraction;
        json_array_append_new(
            list, json_pack("{ss ss si si}", "text", clue->text, "term", clue->term, "share",
                            (int)lround(100 * clue->fraction), "percent",
                            strongest > 0 ? wf_view_percent(clue->fraction / strongest) : 0));
    }
    return list;
}

static json_t *view_rules(const GArray *rules)
{
    json_t *list = json_array();
    for (guint i = 0; i < rules->len; i++) {
        const WfRuleShown *rule = &g_array_index(rules, WfRuleShown, i);
        g_autofree char *terms = g_strjoinv("\n", rule->terms);
        json_array_append_new(
            list, json_pack("{si ss ss ss? sb si si}", "number", (int)rule->number, "terms", terms,
                            "condition", rule->condition, "lacks", rule->lacks, "fired",
                            rule->fired, "matched", (int)rule->matched, "right", (int)rule->right));
    }
    return list;
}

static json_t *view_similar(const WfSimilar *similar)
{
    if (!similar)
        return json_null();
    json_t *view = view_marked(similar->message);
    json_object_update_new(view, json_pack("{so sb}", "words", wf_json_texts(similar->words),
                                           "same_sender", similar->same_sender));
    return view;
}

static void add_side(json_t *sides, const WfFolderExplanation *side, const char *style)
{
    if (side)
        json_array_append_new(
            sides,
            json_pack("{ss ss ss ss so so si so}", "side", style, "folder", side->folder, "place",
                      wf_view_place(side->folder), "heading", side->heading, "clues",
                      view_clues(side->clues), "rules", view_rules(side->rules), "omitted",
                      (int)side->rules_omitted, "similar", view_similar(side->similar)));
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

static json_t *view_attachments(const WfDigest *digest)
{
    json_t *names = json_array();
    for (guint i = 0; i < digest->attachments->len; i++) {
        const WfAttachment *part = &g_array_index(digest->attachments, WfAttachment, i);
        json_array_append_new(names, wf_json_text(*part->name ? part->name : part->type));
    }
    return names;
}

static void show_explanation(WfRequest *request, const WfExplanation *explanation)
{
    const WfVerdict *verdict = explanation->verdict;
    json_t *sides = json_array();
    add_side(sides, explanation->chosen, "chosen");
    add_side(sides, explanation->other, "other");
    wf_request_set_all(
        request, json_pack("{so ss ss so sb si so}", "message", view_marked(explanation->message),
                           "summary", explanation->summary, "reason", verdict->reason, "remarks",
                           wf_json_texts(explanation->notes), "filed", verdict->folder != NULL,
                           "percent", wf_view_percent(verdict->confidence), "sides", sides));
}

static void fill_in_forms(WfRequest *request, const WfDigest *digest, const char *folder)
{
    g_autofree char *draft = wf_rule_draft(digest);
    wf_request_fill_in(request, "rule", "terms", draft);
    wf_request_fill_in(request, "rule", "folder", folder);
    wf_request_fill_in(request, "keyword", "folder", folder);
}

gboolean wf_page_message(WfRequest *request, GError **error)
{
    const char *style = wf_form_find(request->query, "style");
    WfQuestion question = {WF_STYLE_KEYWORDS, wf_form_find(request->query, "instead"), NULL};
    if (style && !wf_style_parse(style, &question.style, error))
        return FALSE;
    g_autoptr(WfDigest) digest =
        wf_lookup(request->mailbox, wf_form_get(request->query, "id"), error);
    g_autoptr(WfExplanation) explanation =
        digest ? wf_explain_kept(request->mailbox, digest, &question, error) : NULL;
    g_autoptr(WfMailboxStatus) status = explanation ? wf_status(request->mailbox, error) : NULL;
    if (!status)
        return FALSE;

    show_explanation(request, explanation);
    fill_in_forms(request, digest,
                  question.instead ? question.instead : explanation->verdict->guess);
    wf_request_set_all(request,
                       json_pack("{ss so so so ss ss? so}", "title",
                                 *digest->subject ? digest->subject : "(no subject)", "recipients",
                                 wf_json_texts(digest->recipients), "attachments",
                                 view_attachments(digest), "tabs", view_tabs(question.style),
                                 "style", wf_style_name(question.style), "instead",
                                 question.instead, "folder_names", wf_view_folder_names(status)));
    return wf_request_render(request, "message");
}
