/* What the user has changed, and Undo. */
#include "tools/report/feedback.h"
#include "tools/web/pages.h"
#include "tools/web/view.h"

gboolean wf_page_history(WfRequest *request, GError **error)
{
    g_autoptr(GPtrArray) entries = wf_history(request->mailbox, error);
    if (!entries)
        return FALSE;
    json_t *list = json_array();
    for (guint i = 0; i < entries->len; i++) {
        const WfHistoryEntry *entry = g_ptr_array_index(entries, i);
        json_t *view = wf_view_dated(wf_report_history_entry(entry), entry->time);
        json_object_set_new(view, "newest", json_boolean(i == 0));
        json_object_set_new(view, "moves", wf_json_take(wf_history_undo_text(entry, FALSE)));
        json_array_append_new(list, view);
    }
    wf_request_set_all(request, json_pack("{ss so}", "title", "History", "entries", list));
    return wf_request_render(request, "history");
}
