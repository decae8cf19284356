/* All the folders, the switches for filing, and the keywords and rules that are not about one
 * folder. */
#include "learner/keywords.h"
#include "learner/trend.h"
#include "tools/report/status.h"
#include "tools/web/options.h"
#include "tools/web/pages.h"
#include "tools/web/view.h"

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
    wf_request_set(request, "filing_text", wf_json_take(wf_filing_text(status, status->filing)));
    wf_request_set(request, "dates", wf_report_dates(&records->dates));
    wf_request_set_all(request, json_pack("{ss sb sb so so}", "title", "Folders", "enrolled",
                                          status->enrolled, "filing", status->filing, "settings",
                                          wf_view_options(status), "folders",
                                          view_folders(status, records)));
    return wf_request_render(request, "folders");
}
