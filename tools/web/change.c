#include "tools/web/change.h"

#include "learner/folder-name.h"
#include "learner/history.h"
#include "learner/similar.h"
#include "tools/report/preview.h"
#include "tools/web/notice.h"
#include "tools/web/view.h"

/* At most this many messages of each list are named in a preview. */
#define NAMED_EACH 8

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

/* `folder` comes from wf_folder_name_clean(). If it differs from the name of an existing folder
 * only in case, it is replaced by that name. */
static gboolean find_folder(WfMailbox *mailbox, char **folder, gboolean *is_new, GError **error)
{
    g_autoptr(WfMailboxStatus) status = wf_status(mailbox, error);
    if (!status)
        return FALSE;
    g_autofree const char **names = g_new0(const char *, status->folders->len + 1);
    for (guint i = 0; i < status->folders->len; i++)
        names[i] = g_array_index(status->folders, WfFolderStatus, i).name;
    if (g_strv_contains(names, *folder) || g_str_equal(*folder, WF_INBOX))
        return TRUE;
    g_autofree char *folded = g_utf8_casefold(*folder, -1);
    for (const char **name = names; *name; name++) {
        /* The page calls INBOX "the inbox", so users may type that too. */
        g_autofree char *spelling = g_utf8_casefold(wf_place(*name), -1);
        if (g_str_equal(folded, spelling)) {
            g_free(*folder);
            *folder = g_strdup(*name);
            return TRUE;
        }
    }
    if (is_new)
        return *is_new = TRUE;
    const char *meant = wf_similar_name(*folder, names);
    return meant ? wf_fail(error, WF_ERROR_USAGE, "there is no folder %s; did you mean %s?",
                           *folder, wf_place(meant))
                 : wf_fail(error, WF_ERROR_USAGE, "there is no folder %s", *folder);
}

char *wf_change_folder(WfChange *change, gboolean *is_new, GError **error)
{
    const char *typed = wf_form_find(change->form, "folder");
    g_autofree char *folder = typed ? wf_folder_name_clean(typed, error) : NULL;
    if (!typed)
        wf_fail(error, WF_ERROR_USAGE, "choose a folder");
    /* The library refuses Trash and its like, and says why. */
    gboolean special =
        folder && wf_folder_kind(change->request->site->settings, folder) == WF_FOLDER_UNLEARNED;
    gboolean found = special || (folder && find_folder(change->mailbox, &folder, is_new, error));
    if (special || !found)
        change->field = "folder";
    return found ? g_steal_pointer(&folder) : NULL;
}

static const WfFormAction *find_action(const char *name)
{
    static const WfFormAction *const tables[] = {
        wf_mail_actions,    wf_sort_actions, wf_start_actions, wf_habit_actions,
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

static json_t *view_list(const WfPreview *preview, WfPreviewList list)
{
    guint length = wf_preview_list_length(preview, list);
    if (length == 0)
        return json_null();
    json_t *named = json_array();
    for (guint i = 0; i < preview->affected->len && json_array_size(named) < NAMED_EACH; i++) {
        const WfAffected *one = &g_array_index(preview->affected, WfAffected, i);
        if (wf_preview_list_of(one) == list)
            json_array_append_new(named, wf_view_dated(wf_report_affected(one), one->arrived));
    }
    int more = (int)(length - json_array_size(named));
    return json_pack("{so so si}", "heading", wf_json_take(wf_preview_list_heading(preview, list)),
                     "named", named, "more", more);
}

static json_t *view_trial(const WfPreview *preview)
{
    static const char *const names[WF_PREVIEW_LISTS] = {"misfiled", "fixed", "unfiled", "worse",
                                                        "better"};
    if (!preview->affected)
        return json_null();
    json_t *lists = json_object();
    for (WfPreviewList list = 0; list < WF_PREVIEW_LISTS; list++)
        json_object_set_new(lists, names[list], view_list(preview, list));
    json_t *trial = wf_report_preview(preview);
    json_object_set_new(trial, "lists", lists);
    return trial;
}

static json_t *fields_to_repeat(const GArray *form)
{
    static const char *const own[] = {"token", "once",     "after", "judged",
                                      "filed", "misfiled", NULL};
    json_t *fields = json_array();
    for (guint i = 0; i < form->len; i++) {
        const WfFormField *field = &g_array_index(form, WfFormField, i);
        if (!g_strv_contains(own, field->name))
            json_array_append_new(fields,
                                  json_pack("{ss ss}", "name", field->name, "value", field->value));
    }
    return fields;
}

static gboolean show_preview(const WfChange *change, guint last)
{
    WfRequest *request = change->request;
    json_auto_t *notice = g_steal_pointer(&request->notice);
    wf_request_set_all(
        request,
        json_pack("{ss sO so so si sb so}", "title", "Preview", "change", change->account, "trial",
                  view_trial(change->preview), "fields", fields_to_repeat(change->form), "last",
                  (int)last, "stale", json_object_get(notice, "stale") != NULL, "cancel",
                  wf_json_take(wf_request_link_with(request, "typed", request->draft_key))));
    return wf_request_render(request, "preview");
}

static gboolean preview_again(WfRequest *request, GError **error)
{
    if (!request->previewing)
        return wf_fail(error, WF_ERROR_USAGE,
                       "nothing was done, because something else has changed meanwhile");
    g_autofree char *link = wf_request_link_with(request, "preview", request->draft_key);
    request->notice = json_pack("{sb}", "stale", TRUE);
    return wf_request_redirect(request, link);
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
    /* Somebody who is not enrolled has no store to change, and can only start the job that does. */
    if (meant && (!action->at_once || wf_mailbox_is_enrolled(request->mailbox)) &&
        !wf_request_open(request, WF_OPEN_CHANGE, error))
        return FALSE;
    change->mailbox = request->mailbox;
    if (meant)
        change->preview = NULL;
    if (!action->run(change, error))
        return FALSE;
    if (!meant)
        return show_preview(change, last);
    guint now = 0;
    return wf_change_find_last(request->mailbox, &now, error) &&
           show_outcome(change, now > last ? now : 0);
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
    if (!g_error_matches(problem, WF_ERROR, WF_ERROR_USAGE) &&
        !g_error_matches(problem, WF_ERROR, WF_ERROR_NO_INPUT)) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return FALSE;
    }
    /* A form that has only buttons has no field to show the error beside, so the error goes at the
     * top of the page. */
    const char *form = change.field ? wf_form_find(request->form, "form") : NULL;
    wf_request_blame(request, form ? form : "page", form ? change.field : "top", problem->message);
    return wf_notice_report_problem(request);
}
