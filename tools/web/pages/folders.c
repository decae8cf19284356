/* All the folders, the switches for filing, and the keywords and rules that concerns no one folder.
 */
#include "learner/keywords.h"
#include "learner/trend.h"
#include "tools/web/pages.h"
#include "tools/web/view.h"

static json_t *view_boldness(const WfMailboxStatus *status)
{
    static const char *const levels[][3] = {
        {"careful", "Careful", "Files less, and is very seldom wrong."},
        {"normal", "Normal", "Files mail when it is quite sure."},
        {"bold", "Bold", "Files more, and is wrong more often."},
    };
    const char *current = NULL;
    for (guint i = 0; i < status->options->len; i++)
        if (g_str_equal(g_array_index(status->options, WfOptionStatus, i).name, "boldness"))
            current = g_array_index(status->options, WfOptionStatus, i).value;
    json_t *list = json_array();
    for (guint i = 0; i < G_N_ELEMENTS(levels); i++)
        json_array_append_new(list, json_pack("{ss ss ss sb}", "name", levels[i][0], "label",
                                              levels[i][1], "meaning", levels[i][2], "chosen",
                                              g_strcmp0(current, levels[i][0]) == 0));
    return json_pack("{so ss?}", "levels", list, "own",
                     current && !g_ascii_isalpha(*current) ? current : NULL);
}

static json_t *view_folders(const WfMailboxStatus *status, const WfFolderRecords *records)
{
    json_t *list = json_array();
    for (guint i = 0; i < status->folders->len; i++) {
        const WfFolderStatus *folder = &g_array_index(status->folders, WfFolderStatus, i);
        json_array_append_new(list, wf_view_folder(folder, records));
    }
    return list;
}

static json_t *view_ignored(const GArray *keywords)
{
    json_t *terms = json_array();
    for (guint i = 0; i < keywords->len; i++)
        if (!g_array_index(keywords, WfKeywordInfo, i).folder)
            json_array_append_new(terms,
                                  json_string(g_array_index(keywords, WfKeywordInfo, i).term));
    return terms;
}

gboolean wf_page_folders(WfRequest *request, GError **error)
{
    g_autoptr(WfMailboxStatus) status = wf_status(request->mailbox, error);
    g_autoptr(WfFolderRecords) records = status ? wf_folder_records(request->mailbox, error) : NULL;
    if (!records)
        return FALSE;
    if (wf_request_wants(request, "teaching")) {
        g_autoptr(GArray) rules = wf_rules_list(request->mailbox, error);
        g_autoptr(GArray) keywords = rules ? wf_keywords_list(request->mailbox, NULL, error) : NULL;
        if (!keywords)
            return FALSE;
        wf_request_set(request, "teaching",
                       json_pack("{so so}", "rules", wf_view_rules(rules, NULL), "ignored",
                                 view_ignored(keywords)));
    }
    wf_request_set(request, "dates", wf_report_dates(&records->dates));
    wf_request_set_all(request,
                       json_pack("{ss sb sb so so}", "title", "Folders", "enrolled",
                                 status->enrolled, "filing", status->filing, "boldness",
                                 view_boldness(status), "folders", view_folders(status, records)));
    return wf_request_render(request, "folders");
}
