/* One message: why it goes where it does, and the ways to correct that. */
#include "learner/draft.h"
#include "learner/folder-name.h"
#include "learner/lookup.h"
#include "learner/quote.h"
#include "learner/waiting.h"
#include "tools/report/recent.h"
#include "tools/web/pages.h"
#include "tools/web/pictures.h"
#include "tools/web/view.h"
#include "tools/web/why.h"

static json_t *view_attachments(const WfDigest *digest)
{
    json_t *names = json_array();
    for (guint i = 0; i < digest->attachments->len; i++) {
        const WfAttachment *part = &g_array_index(digest->attachments, WfAttachment, i);
        json_array_append_new(names, wf_json_text(*part->name ? part->name : part->type));
    }
    return names;
}

/* `then` asks for the verdict that the message got before it was learned from, which is the one
 * that the list of recent mail shows. */
static void show_verdict(WfRequest *request, const WfExplanation *explanation,
                         const WfRecentMessage *listed, gboolean then)
{
    /* The verdict on a message that was filed may have changed since. To open with "It stays in the
     * inbox" would then be untrue, so today's verdict is left to the explanation below. */
    gboolean outdated = listed->standing == WF_STANDING_UNTOUCHED &&
                        g_strcmp0(listed->folder, explanation->verdict->folder) != 0;
    gboolean as_listed = then || outdated;
    g_autofree char *verdict = wf_recent_verdict_text(listed);
    g_autofree char *standing = wf_recent_standing_text(listed);
    wf_request_set(request, "verdict",
                   as_listed ? wf_view_text("%s.", verdict) : wf_json_text(explanation->summary));
    wf_request_set(request, "reason",
                   wf_json_text(as_listed ? listed->reason : explanation->verdict->reason));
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
    wf_why_show(request, explanation, question.style);
    gboolean in_folder = listed->belongs && !g_str_equal(listed->belongs, WF_INBOX);
    fill_in_forms(request, digest, status,
                  question.instead || !in_folder ? question.instead : listed->belongs);
    wf_request_set_all(
        request, json_pack("{ss ss so so ss? sb so}", "title", wf_subject_text(digest->subject),
                           "sender", digest->from, "recipients", wf_json_texts(digest->recipients),
                           "attachments", view_attachments(digest), "instead", question.instead,
                           "then", then, "folder_names", wf_view_folder_names(status)));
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
