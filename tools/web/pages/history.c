/* What the user has changed and what was last filed for them, and the forms that undo either. */
#include "tools/report/history.h"
#include "tools/web/change.h"
#include "tools/web/pages.h"
#include "tools/web/view.h"

static json_t *view_entry(const WfHistoryEntry *entry, gboolean newest)
{
    json_t *view = wf_view_dated(wf_report_history_entry(entry), entry->time);
    json_object_update_new(view,
                           json_pack("{sb so so}", "newest", newest, "moves",
                                     wf_json_take(wf_history_undo_text(entry, FALSE)), "filing",
                                     wf_view_text("%" G_GINT64_FORMAT, entry->filing)));
    return view;
}

gboolean wf_page_history(WfRequest *request, GError **error)
{
    g_autoptr(GPtrArray) entries = wf_history(request->mailbox, error);
    if (!entries)
        return FALSE;
    json_t *list = json_array();
    for (guint i = 0; i < entries->len; i++)
        json_array_append_new(list, view_entry(g_ptr_array_index(entries, i), i == 0));
    g_autoptr(WfHistoryEntry) filing = wf_last_filing(request->mailbox);
    wf_request_set_all(request, json_pack("{ss so so?}", "title", "History", "entries", list,
                                          "last_filing", filing ? view_entry(filing, TRUE) : NULL));
    return wf_request_render(request, "history");
}

/* Takes the entry, which is NULL if undoing failed. */
static gboolean say_undone(WfChange *change, WfHistoryEntry *entry)
{
    if (!entry)
        return FALSE;
    g_autofree char *text = wf_history_text(entry);
    wf_change_say(change, wf_view_text("Undone: %s", text));
    g_autofree char *moved = wf_history_undo_text(entry, TRUE);
    if (moved)
        wf_change_say(change, wf_json_text(moved));
    wf_history_entry_free(entry);
    return TRUE;
}

/* Both forms name what they undo, so that a page that was shown a while ago undoes nothing else. */
static gboolean undo_change(WfChange *change, GError **error)
{
    guint number = wf_form_number(change->form, "number");
    if (!number)
        return wf_fail(error, WF_ERROR_USAGE, "there is nothing to undo");
    return say_undone(change, wf_undo(change->mailbox, number, error));
}

static gboolean undo_filing(WfChange *change, GError **error)
{
    gint64 filing;
    if (!g_ascii_string_to_signed(wf_form_get(change->form, "filing"), 10, 1, G_MAXINT64, &filing,
                                  NULL))
        return wf_fail(error, WF_ERROR_USAGE, "there is nothing to undo");
    return say_undone(change, wf_undo_filing(change->mailbox, filing, error));
}

const WfFormAction wf_history_actions[] = {
    {"undo", undo_change, NULL, 0, TRUE},
    {"undo-filing", undo_filing, NULL, 0, TRUE},
    {0},
};
