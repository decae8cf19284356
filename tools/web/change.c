#include "tools/web/change.h"

#include "learner/folder-name.h"
#include "learner/history.h"
#include "tools/report/preview.h"
#include "tools/web/view.h"

/* So many messages are named for each effect. */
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

char *wf_change_folder(WfChange *change, GError **error)
{
    const char *typed = wf_form_find(change->form, "folder");
    char *folder = typed ? wf_folder_name_clean(typed, error) : NULL;
    if (!typed)
        wf_fail(error, WF_ERROR_USAGE, "choose a folder");
    /* The library goes on to refuse Trash and its like. */
    if (!folder || wf_folder_kind(change->request->site->settings, folder) == WF_FOLDER_UNLEARNED)
        change->field = "folder";
    return folder;
}

static const WfFormAction *find_action(const char *name)
{
    static const WfFormAction *const tables[] = {
        wf_mail_actions,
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

static gboolean find_last_change(WfMailbox *mailbox, guint *number, GError **error)
{
    g_autoptr(GPtrArray) entries = wf_history(mailbox, error);
    *number = entries && entries->len ? ((WfHistoryEntry *)entries->pdata[0])->number : 0;
    return entries != NULL;
}

static json_t *view_effect(const WfPreview *preview, WfEffect effect)
{
    json_t *named = json_array();
    for (guint i = 0; i < preview->affected->len && json_array_size(named) < NAMED_EACH; i++) {
        const WfAffected *one = &g_array_index(preview->affected, WfAffected, i);
        if (one->effect == effect)
            json_array_append_new(named, wf_view_dated(wf_report_affected(one), one->arrived));
    }
    int count = (int)preview->counts[effect];
    return json_pack("{si si so}", "count", count, "more", count - (int)json_array_size(named),
                     "named", named);
}

static json_t *view_trial(const WfPreview *preview)
{
    if (!preview->affected)
        return json_null();
    json_t *trial = wf_report_preview(preview);
    json_object_set_new(trial, "lists",
                        json_pack("{so so so so}", "fixed", view_effect(preview, WF_EFFECT_FIXED),
                                  "broken", view_effect(preview, WF_EFFECT_BROKEN), "better",
                                  view_effect(preview, WF_EFFECT_GUESS_FIXED), "worse",
                                  view_effect(preview, WF_EFFECT_GUESS_BROKEN)));
    return trial;
}

static json_t *fields_to_repeat(const GArray *form)
{
    static const char *const own[] = {"token", "after", "judged", "fixed", "broken", NULL};
    json_t *fields = json_array();
    for (guint i = 0; i < form->len; i++) {
        const WfFormField *field = &g_array_index(form, WfFormField, i);
        if (!g_strv_contains(own, field->name))
            json_array_append_new(fields,
                                  json_pack("{ss ss}", "name", field->name, "value", field->value));
    }
    return fields;
}

static void show_preview(const WfChange *change, guint last)
{
    WfRequest *request = change->request;
    wf_request_set_all(request,
                       json_pack("{ss sO so so si sb}", "title", "Preview", "change",
                                 change->account, "trial", view_trial(change->preview), "fields",
                                 fields_to_repeat(change->form), "last", (int)last, "stale",
                                 wf_form_find(change->form, "after") != NULL));
    wf_request_render(request, "preview");
}

static gboolean show_outcome(const WfChange *change, guint undoable)
{
    const GArray *form = change->form;
    WfRequest *request = change->request;
    json_t *notice = json_pack(
        "{si si si si}", "undo", (int)undoable, "judged", (int)wf_form_number(form, "judged"),
        "fixed", (int)wf_form_number(form, "fixed"), "broken", (int)wf_form_number(form, "broken"));
    json_object_update_new(notice, json_deep_copy(change->account));
    json_decref(request->notice);
    request->notice = notice;
    return wf_request_redirect(request, change->next ? change->next : request->here);
}

/* A preview is good only while nothing else has changed: a rule's number may have come to mean
 * another rule, and a form that is sent twice must not count twice. */
static gboolean run(WfChange *change, const WfFormAction *action, GError **error)
{
    WfRequest *request = change->request;
    gboolean agreed = wf_form_find(change->form, "after") != NULL;
    guint last;
    if (!wf_request_open(request, agreed ? WF_OPEN_CHANGE : WF_OPEN_READ, error) ||
        !find_last_change(request->mailbox, &last, error))
        return FALSE;
    change->mailbox = request->mailbox;
    if (action->at_once || (agreed && wf_form_number(change->form, "after") == last))
        change->preview = NULL;
    if (!action->run(change, error))
        return FALSE;
    if (change->preview) {
        show_preview(change, last);
        return TRUE;
    }
    guint now = last;
    if (!action->at_once && !find_last_change(request->mailbox, &now, error))
        return FALSE;
    return show_outcome(change, now == last ? 0 : now);
}

gboolean wf_change_take(WfRequest *request, gboolean *replied, GError **error)
{
    const WfFormAction *action = find_action(wf_form_get(request->form, "do"));
    *replied = TRUE;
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
    /* A form of mere buttons has no name, and no field to stand beside. */
    const char *form = change.field ? wf_form_find(request->form, "form") : NULL;
    wf_request_blame(request, form ? form : "page", form ? change.field : "top", problem->message);
    *replied = FALSE;
    return TRUE;
}
