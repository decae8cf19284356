/* All the folders, the switches for filing, and the keywords and rules that are not about one
 * folder. */
#include "learner/keywords.h"
#include "learner/trend.h"
#include "tools/web/choosables.h"
#include "tools/web/pages.h"
#include "tools/web/view.h"

static json_t *view_setting(const WfChoosable *option, const char *current)
{
    json_t *choices = json_array();
    gboolean offered = FALSE;
    for (const WfOptionChoice *choice = option->choices; choice->value; choice++) {
        gboolean chosen = g_strcmp0(current, choice->value) == 0;
        offered |= chosen;
        json_array_append_new(choices, json_pack("{ss ss ss sb}", "value", choice->value, "label",
                                                 choice->label, "meaning", choice->meaning,
                                                 "chosen", chosen));
    }
    return json_pack("{ss ss so ss?}", "name", option->name, "heading", option->title, "choices",
                     choices, "own", offered ? NULL : current);
}

static json_t *view_settings(const WfMailboxStatus *status)
{
    json_t *list = json_array();
    for (guint i = 0; i < WF_CHOOSABLES; i++) {
        for (guint k = 0; k < status->options->len; k++) {
            const WfOptionStatus *option = &g_array_index(status->options, WfOptionStatus, k);
            if (g_str_equal(option->name, wf_choosables[i].name))
                json_array_append_new(list, view_setting(&wf_choosables[i], option->value));
        }
    }
    return list;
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
                                 status->enrolled, "filing", status->filing, "settings",
                                 view_settings(status), "folders", view_folders(status, records)));
    return wf_request_render(request, "folders");
}
