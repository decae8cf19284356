/* One message: why it goes where it does, and the ways to correct that. */
#include "learner/draft.h"
#include "learner/folder-name.h"
#include "learner/lookup.h"
#include "learner/quote.h"
#include "learner/waiting.h"
#include "tools/report/explanation.h"
#include "tools/report/recent.h"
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
            json_object_set_new(json_array_get(rules, i), "lines",
                                wf_json_take(g_strjoinv("\n", rule->terms)));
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
    add_side(sides, report, "chosen", explanation, explanation->chosen);
    add_side(sides, report, "other", explanation, explanation->other);
    /* While nothing has been learned, the only note advises a command, which is of no use here. */
    if (explanation->chosen)
        wf_request_set(request, "notes", wf_json_texts(explanation->notes));
    wf_request_set_all(request, json_pack("{so so so}", "why", report, "sides", sides, "message",
                                          view_marked(explanation->message)));
}

/* With `then`, the verdict is the one that the list of recent mail shows. */
static void show_verdict(WfRequest *request, const WfExplanation *explanation,
                         const WfRecentMessage *listed, gboolean then)
{
    g_autofree char *act = wf_recent_act_text(listed);
    g_autofree char *standing = wf_recent_standing_text(listed);
    if (then && listed->folder)
        wf_request_set(request, "verdict",
                       wf_view_text("%s (%d%% sure).", act, wf_percent(listed->confidence)));
    else
        wf_request_set(request, "verdict",
                       then ? wf_view_text("%s.", act) : wf_json_text(explanation->summary));
    wf_request_set(request, "reason",
                   wf_json_text(then ? listed->reason : explanation->verdict->reason));
    if (then && standing) {
        *standing = g_ascii_toupper(*standing);
        wf_request_set(request, "whereabouts", wf_view_text("%s.", standing));
    } else if (listed->lies_in && !g_str_equal(listed->lies_in, WF_INBOX)) {
        wf_request_set(request, "whereabouts", wf_view_text("It lies in %s.", listed->lies_in));
    }
}

static gboolean show_buttons(WfRequest *request, const WfDigest *digest, const WfVerdict *verdict,
                             const WfRecentMessage *listed, GError **error)
{
    g_auto(WfWaitingPlace) place = {0};
    if (!wf_waiting_place(request->mailbox, digest, &place, error))
        return FALSE;
    gboolean sure =
        place.waits && verdict->folder && g_strcmp0(*place.choices, verdict->folder) == 0;
    const char *onward = place.older ? place.older : "inbox";
    const char *here = listed->lies_in ? listed->lies_in : listed->belongs;
    wf_request_set_all(request,
                       json_pack("{sb so ss? ss? ss? ss}", "waits", place.waits, "choices",
                                 wf_view_choices(place.choices, sure), "newer", place.newer,
                                 "older", place.older, "onward", place.waits ? onward : NULL,
                                 "lies_in", here ? here : WF_INBOX));
    return TRUE;
}

/* A form's list of folders, in which what was typed, or else `proposed`, is selected. */
static void show_folder_options(WfRequest *request, const char *form, const WfMailboxStatus *status,
                                const char *proposed)
{
    const json_t *typed = json_object_get(json_object_get(request->data, "typed"), form);
    const char *selected = typed ? json_string_value(json_object_get(typed, "folder")) : proposed;
    json_t *options = json_array();
    for (guint i = 0; i < status->folders->len; i++) {
        const char *name = g_array_index(status->folders, WfFolderStatus, i).name;
        json_array_append_new(options, json_pack("{ss sb}", "name", name, "selected",
                                                 g_strcmp0(name, selected) == 0));
    }
    wf_request_set(request, form, json_pack("{so}", "folders", options));
}

static void add_draft(json_t *drafts, const char *field, const char *opening, const char *source)
{
    g_autofree char *quoted = wf_term_quote(source);
    if (*source)
        json_array_append_new(
            drafts, json_pack("{so so}", "label", wf_view_text("%s %s", opening, source), "terms",
                              wf_view_text("%s%s + " WF_TERM_NOT_URGENT, field, quoted)));
}

/* The guess is never proposed, since whoever teaches here is most often correcting it. */
static void fill_in_forms(WfRequest *request, const WfDigest *digest, const WfMailboxStatus *status,
                          const char *proposed)
{
    show_folder_options(request, "keyword", status, proposed);
    show_folder_options(request, "rule", status, proposed);
    g_autofree char *draft = wf_rule_draft(digest);
    wf_request_fill_in(request, "rule", "terms", draft);
    json_t *drafts = json_array();
    add_draft(drafts, "list:", "All from the list", digest->list);
    add_draft(drafts, "from:", "All from", digest->from);
    wf_request_set(request, "drafts", drafts);
}

static gboolean show_message(WfRequest *request, const WfDigest *digest,
                             const WfRecentMessage *listed, GError **error)
{
    const char *style = wf_form_find(request->query, "style");
    gboolean then = wf_form_find(request->query, "then") && listed->standing >= WF_STANDING_AGREED;
    WfQuestion question = {.instead = wf_form_find(request->query, "instead"), .as_it_came = then};
    if (style && !wf_style_parse(style, &question.style, error))
        return FALSE;
    if (!question.instead && then && listed->standing == WF_STANDING_DIFFERED)
        question.instead = listed->belongs;
    g_autoptr(WfExplanation) explanation =
        wf_explain_kept(request->mailbox, digest, &question, error);
    g_autoptr(WfMailboxStatus) status = explanation ? wf_status(request->mailbox, error) : NULL;
    if (!status || !show_buttons(request, digest, explanation->verdict, listed, error))
        return FALSE;
#ifdef WF_WITH_CONCEPTS
    if (!wf_pictures_show_of_message(request, digest, error))
        return FALSE;
#endif
    show_verdict(request, explanation, listed, then);
    show_explanation(request, explanation, question.style);
    gboolean in_folder = listed->belongs && !g_str_equal(listed->belongs, WF_INBOX);
    fill_in_forms(request, digest, status,
                  question.instead || !in_folder ? question.instead : listed->belongs);
    wf_request_set_all(request,
                       json_pack("{ss ss so so so ss ss? sb so}", "title",
                                 *digest->subject ? digest->subject : "(no subject)", "sender",
                                 digest->from, "recipients", wf_json_texts(digest->recipients),
                                 "attachments", view_attachments(digest), "tabs",
                                 view_tabs(question.style), "style", wf_style_name(question.style),
                                 "instead", question.instead, "then", then, "folder_names",
                                 wf_view_folder_names(status)));
    return wf_request_render(request, "message");
}

gboolean wf_page_message(WfRequest *request, GError **error)
{
    g_autoptr(WfDigest) digest =
        wf_lookup(request->mailbox, wf_form_get(request->query, "id"), error);
    g_autoptr(WfRecent) recent =
        digest ? wf_recent_one(request->mailbox, &digest->id, error) : NULL;
    if (!recent)
        return FALSE;
    if (recent->messages->len == 0)
        return wf_fail(error, WF_ERROR_NO_INPUT, "that message is no longer kept");
    return show_message(request, digest, recent->messages->pdata[0], error);
}
