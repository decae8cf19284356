/* What the user has changed, and Undo. */
#include "tools/web/pages.h"
#include "tools/web/view.h"

char *wf_history_text(const WfHistoryEntry *entry)
{
    /* An entry is worded as its command, which means little to someone without a shell. */
    static const char *const wordings[][2] = {
        {"learn ", "Belongs in "},
        {"keyword add ", "Keyword for "},
        {"keyword stronger ", "Counts more for "},
        {"keyword weaker ", "Counts less for "},
        {"keyword against ", "Counts against "},
        {"keyword ignore ", "Ignore "},
        {"keyword remove ", "Took back the keyword "},
        {"rule add ", "Rule for "},
        {"rule remove ", "Removed the rule for "},
        {"rule move ", "Reordered the rules: "},
        {"set filing ", "Switched filing "},
        {"set boldness ", "Made filing "},
        {"filing on ", "Switched on filing into "},
        {"filing off ", "Switched off filing into "},
        {"concept teach ", "Taught the concept "},
        {"concept strictness ", "Set the strictness of "},
        {"concept back ", "Went back to a step of "},
        {"concept delete ", "Deleted the concept "},
        {"concept pool add", "Collected pictures"},
    };
    g_autoptr(GString) text = g_string_new(entry->description);
    for (guint i = 0; i < G_N_ELEMENTS(wordings); i++)
        if (g_str_has_prefix(entry->description, wordings[i][0]))
            g_string_replace(text, wordings[i][0], wordings[i][1], 1);
    if (entry->subject)
        g_string_append_printf(text, ": “%s”", entry->subject);
    return g_strdup(text->str);
}

gboolean wf_page_history(WfRequest *request, GError **error)
{
    g_autoptr(GPtrArray) entries = wf_history(request->mailbox, error);
    if (!entries)
        return FALSE;
    json_t *list = json_array();
    for (guint i = 0; i < entries->len; i++) {
        const WfHistoryEntry *entry = g_ptr_array_index(entries, i);
        g_autofree char *text = wf_history_text(entry);
        json_array_append_new(list,
                              json_pack("{si so ss sb}", "number", (int)entry->number, "date",
                                        wf_view_date(entry->time), "text", text, "newest", i == 0));
    }
    wf_request_set_all(request, json_pack("{ss so}", "title", "History", "entries", list));
    return wf_request_render(request, "history");
}
