/* One message: why it goes where it does, and the ways to correct that. */
#include "learner/draft.h"
#include "learner/lookup.h"
#include "tools/report/explanation.h"
#include "tools/web/pages.h"
#include "tools/web/pictures.h"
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

/* Adds to the report on one folder what the template needs to lay it out. */
static void lay_out_side(json_t *report, const WfFolderExplanation *side)
{
    json_t *clues = json_object_get(report, "clues");
    wf_view_add_bars(clues, "fraction");
    for (guint i = 0; i < side->clues->len; i++)
        json_object_set_new(
            json_array_get(clues, i), "hundredths",
            json_integer(lround(100 * g_array_index(side->clues, WfClue, i).fraction)));
    for (guint i = 0; i < side->rules->len; i++)
        json_object_set_new(
            json_array_get(json_object_get(report, "rules"), i), "lines",
            wf_json_take(g_strjoinv("\n", g_array_index(side->rules, WfRuleShown, i).terms)));
    if (side->similar)
        json_object_update_new(json_object_get(report, "similar"),
                               view_marked(side->similar->message));
    json_object_set_new(report, "place", json_string(wf_place(side->folder)));
}

static void add_side(json_t *sides, json_t *report, const char *name,
                     const WfFolderExplanation *side)
{
    if (!side)
        return;
    json_t *view = json_object_get(report, name);
    lay_out_side(view, side);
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

static json_t *view_attachments(const WfDigest *digest)
{
    json_t *names = json_array();
    for (guint i = 0; i < digest->attachments->len; i++) {
        const WfAttachment *part = &g_array_index(digest->attachments, WfAttachment, i);
        json_array_append_new(names, wf_json_text(*part->name ? part->name : part->type));
    }
    return names;
}

static void show_explanation(WfRequest *request, const WfExplanation *explanation, WfStyle style)
{
    json_t *report = wf_report_explanation(explanation, style);
    json_t *sides = json_array();
    add_side(sides, report, "chosen", explanation->chosen);
    add_side(sides, report, "other", explanation->other);
    wf_request_set_all(request, json_pack("{so so so}", "why", report, "sides", sides, "message",
                                          view_marked(explanation->message)));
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

#ifdef WF_WITH_CONCEPTS
    if (!wf_pictures_show_of_message(request, digest, error))
        return FALSE;
#endif
    show_explanation(request, explanation, question.style);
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
