#include "tools/web/change.h"

#include "learner/history.h"
#include "tools/web/notice.h"
#include "tools/web/preview.h"
#include "tools/web/problem.h"

void wf_change_say(WfChange *change, json_t *sentence)
{
    if (json_object_get(change->account, "what"))
        json_array_append_new(json_object_get(change->account, "notes"), sentence);
    else
        json_object_set_new(change->account, "what", sentence);
}

void wf_change_say_remarks(WfChange *change, const WfRemarks *remarks)
{
    for (guint i = 0; i < remarks->len; i++)
        wf_change_say(change, wf_json_text(g_array_index(remarks, WfRemark, i).text));
}

static const WfFormAction *find_action(const char *name)
{
    static const WfFormAction *const tables[] = {
        wf_keyword_actions, wf_rule_actions, wf_option_actions, wf_history_actions,
        wf_inbox_actions,   wf_sort_actions, wf_start_actions,  wf_habit_actions,
#ifdef WF_WITH_CONCEPTS
        wf_concept_actions,
#endif
    };
    for (guint i = 0; i < G_N_ELEMENTS(tables); i++)
        for (const WfFormAction *action = tables[i]; action->name; action++)
            if (g_str_equal(action->name, name))
                return action;
    return NULL;
}

gboolean wf_change_needs_preview(const GArray *form)
{
    const WfFormAction *action = find_action(wf_form_get(form, "do"));
    return action && !action->at_once && !wf_form_find(form, "after");
}

gboolean wf_change_find_last(WfMailbox *mailbox, guint *number, GError **error)
{
    g_autoptr(GPtrArray) entries = wf_history(mailbox, error);
    *number = entries && entries->len ? ((WfHistoryEntry *)entries->pdata[0])->number : 0;
    return entries != NULL;
}

static gboolean preview_again(WfRequest *request, GError **error)
{
    if (!request->previewing)
        return wf_fail(error, WF_ERROR_USAGE,
                       "nothing was done, because something else has changed meanwhile");
    return wf_notice_report_stale_preview(request);
}

static gboolean show_outcome(const WfChange *change, guint undoable)
{
    const GArray *form = change->form;
    WfRequest *request = change->request;
    json_t *account = json_pack("{si si si}", "judged", (int)wf_form_number(form, "judged"),
                                "filed", (int)wf_form_number(form, "filed"), "misfiled",
                                (int)wf_form_number(form, "misfiled"));
    json_object_update(account, change->account);
    return wf_notice_report_change(request, account, undoable,
                                   change->next ? change->next : request->here);
}

/* A preview holds only while nothing else has changed. Its form therefore carries the number of the
 * newest change, which shows that reliably because such numbers are never reused. */
static gboolean run(WfChange *change, const WfFormAction *action, GError **error)
{
    WfRequest *request = change->request;
    gboolean meant = request->http.posted;
    guint last = 0;
    if (!wf_request_open(request, WF_OPEN_READ, error) ||
        !wf_change_find_last(request->mailbox, &last, error))
        return FALSE;
    if (meant && !action->at_once && wf_form_number(change->form, "after") != last)
        return preview_again(request, error);
    /* Somebody who is not enrolled has no store yet. All that they can do at once is start the job
     * that enrols them, which needs none. */
    if (meant && (!action->at_once || wf_mailbox_is_enrolled(request->mailbox)) &&
        !wf_request_open(request, WF_OPEN_CHANGE, error))
        return FALSE;
    change->mailbox = request->mailbox;
    if (meant)
        change->preview = NULL;
    if (!action->run(change, error))
        return FALSE;
    if (!meant)
        return wf_preview_show(change, last);
    guint now = 0;
    return wf_change_find_last(request->mailbox, &now, error) &&
           show_outcome(change, now > last ? now : 0);
}

/* That a mailbox cannot be changed, as an mbox cannot, is said with its path. On a server, paths
 * are for the administrator alone. */
static gboolean is_for_the_form(const WfRequest *request, const GError *problem)
{
    return g_error_matches(problem, WF_ERROR, WF_ERROR_USAGE) ||
           g_error_matches(problem, WF_ERROR, WF_ERROR_NO_INPUT) ||
           (g_error_matches(problem, WF_ERROR, WF_ERROR_DATA) && request->site->owner);
}

gboolean wf_change_take(WfRequest *request, GError **error)
{
    const WfFormAction *action = find_action(wf_form_get(request->form, "do"));
    if (!action)
        return wf_request_refuse(request, WF_HTTP_BAD_REQUEST, "That request cannot be read",
                                 "The form does not say what to do.");
    g_auto(WfPreview) preview = {0};
    json_auto_t *account = json_pack("{s[]}", "notes");
    WfChange change = {request,  NULL,    request->form, action->variant,
                       &preview, account, action->field, NULL};
    g_autoptr(GError) problem = NULL;
    gboolean ok = run(&change, action, &problem);
    g_free(change.next);
    if (ok)
        return TRUE;
    if (!is_for_the_form(request, problem)) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return FALSE;
    }
    /* A form that has only buttons has no field to show the error beside, so the error goes at the
     * top of the page. */
    const char *form = change.field ? wf_form_find(request->form, "form") : NULL;
    wf_request_blame(request, form ? form : "page", form ? change.field : "top", problem->message);
    return wf_notice_report_problem(request);
}
