/* What the forms about keywords do. */
#include "learner/quote.h"
#include "tools/report/feedback.h"
#include "tools/web/feedback.h"
#include "tools/web/view.h"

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
    if (!term || (!everywhere && !folder) ||
        !wf_feedback_try_on_message(change, &feedback, &about, error) ||
        !wf_keywords_change(change->mailbox, action, folder, feedback.terms, &report,
                            change->preview, error))
        return FALSE;
    for (guint i = 0; i < report.keywords->len; i++)
        say_keyword(change, &g_array_index(report.keywords, WfKeywordInfo, i));
    g_autoptr(WfRemarks) remarks = wf_remarks_new();
    wf_keyword_change_remarks(remarks, &report, folder);
    wf_feedback_say_rest(change, remarks, folder, report.near, report.held);
    return TRUE;
}

const WfFormAction wf_keyword_actions[] = {
    {"keyword-add", change_keyword, "term", WF_KEYWORD_ADD, FALSE},
    {"keyword-strong", change_keyword, "term", WF_KEYWORD_ADD_STRONG, FALSE},
    {"keyword-strongest", change_keyword, "term", WF_KEYWORD_ADD_STRONGEST, FALSE},
    {"keyword-stronger", change_keyword, "term", WF_KEYWORD_STRONGER, FALSE},
    {"keyword-weaker", change_keyword, "term", WF_KEYWORD_WEAKER, FALSE},
    {"keyword-against", change_keyword, "term", WF_KEYWORD_AGAINST, FALSE},
    {"keyword-ignore", change_keyword, "term", WF_KEYWORD_IGNORE, FALSE},
    {"keyword-remove", change_keyword, "term", WF_KEYWORD_REMOVE, FALSE},
    {0},
};
