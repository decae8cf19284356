#include "tools/web/preview.h"

#include "tools/report/preview.h"
#include "tools/web/notice.h"
#include "tools/web/view.h"

/* At most this many messages of each list are named. */
#define NAMED_EACH 8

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

/* The fields of the form that was previewed, less those that the preview writes for itself. */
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

/* The key of the draft that holds what the user typed, in a new string that can stand in a link.
 * A remedy that was tried from a preview has a draft of its own, which names that one. */
static char *first_draft(const WfChange *change)
{
    const char *named = wf_form_find(change->form, "first_draft");
    return g_uri_escape_string(named ? named : change->request->draft_key, NULL, FALSE);
}

gboolean wf_preview_show(const WfChange *change, guint last)
{
    WfRequest *request = change->request;
    json_auto_t *notice = g_steal_pointer(&request->notice);
    g_autofree char *typed = first_draft(change);
    wf_request_set_all(request,
                       json_pack("{ss sO so so si}", "title", "Preview", "change", change->account,
                                 "trial", view_trial(change->preview), "fields",
                                 fields_to_repeat(change->form), "last", (int)last));
    wf_request_set_all(
        request, json_pack("{sb sO* ss so}", "stale", wf_notice_is_of_stale_preview(notice),
                           "unsent", json_object_get(notice, "unsent"), "first_draft", typed,
                           "cancel", wf_json_take(wf_request_link_with(request, "typed", typed))));
    return wf_request_render(request, "preview");
}
