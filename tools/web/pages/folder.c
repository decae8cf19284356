/* One folder: its record, its words and its rules. */
#include "learner/folder-name.h"
#include "learner/quote.h"
#include "tools/report/feedback.h"
#include "tools/web/pages.h"
#include "tools/web/view.h"

#define TELLING_WORDS 12
#define SUGGESTED_RULES 4

static json_t *view_telling(const GArray *words)
{
    json_t *list = json_array();
    for (guint i = 0; i < words->len; i++) {
        const WfTellingWord *word = &g_array_index(words, WfTellingWord, i);
        json_t *view = wf_report_telling_word(word);
        json_object_set_new(view, "percent", json_integer(wf_percent(word->weight)));
        json_array_append_new(list, view);
    }
    return list;
}

static json_t *view_keywords(const GArray *keywords)
{
    json_t *list = json_array();
    for (guint i = 0; i < keywords->len; i++) {
        const WfKeywordInfo *info = &g_array_index(keywords, WfKeywordInfo, i);
        json_t *view = wf_report_keyword(info);
        json_object_set_new(view, "percent",
                            json_integer(100 * ((int)info->emphasis - WF_EMPHASIS_AGAINST) /
                                         (WF_EMPHASIS_STRONGEST - WF_EMPHASIS_AGAINST)));
        json_array_append_new(list, view);
    }
    return list;
}

static gboolean show_keywords_and_rules(WfRequest *request, const char *name, GError **error)
{
    g_autoptr(GArray) keywords = wf_keywords_list(request->mailbox, name, error);
    g_autoptr(GArray) rules = keywords ? wf_rules_list(request->mailbox, error) : NULL;
    if (rules)
        wf_request_set(request, "teaching",
                       json_pack("{so so}", "keywords", view_keywords(keywords), "rules",
                                 wf_view_rules(rules, name)));
    return rules != NULL;
}

static gboolean show_telling(WfRequest *request, const char *name, GError **error)
{
    /* What is typed in the search box is quoted, so that it is not read as the term language. */
    const char *typed = wf_form_find(request->query, "like");
    g_autofree char *like = typed ? wf_term_quote(typed) : NULL;
    g_autoptr(GArray) words =
        wf_keywords_suggest(request->mailbox, name, like, TELLING_WORDS, error);
    if (words)
        wf_request_set(request, "telling", json_pack("{so}", "words", view_telling(words)));
    return words != NULL;
}

static gboolean show_suggested(WfRequest *request, const char *name, GError **error)
{
    g_autoptr(GArray) rules = wf_rules_suggest(request->mailbox, name, SUGGESTED_RULES, error);
    if (rules)
        wf_request_set(request, "suggested",
                       json_pack("{so}", "rules", wf_view_rules(rules, NULL)));
    return rules != NULL;
}

static gboolean show_record(WfRequest *request, const WfFolderStatus *folder, GError **error)
{
    g_autoptr(WfFolderRecords) records = wf_folder_records(request->mailbox, error);
    if (!records)
        return FALSE;
    wf_request_set(request, "dates", wf_report_dates(&records->dates));
    wf_request_set_all(request, wf_view_folder(folder, records));
    return TRUE;
}

gboolean wf_page_folder(WfRequest *request, GError **error)
{
    const char *name = wf_form_get(request->query, "name");
    g_autoptr(WfMailboxStatus) status = wf_status(request->mailbox, error);
    if (!status)
        return FALSE;
    const WfFolderStatus *folder = NULL;
    for (guint i = 0; i < status->folders->len; i++)
        if (g_str_equal(g_array_index(status->folders, WfFolderStatus, i).name, name))
            folder = &g_array_index(status->folders, WfFolderStatus, i);
    if (!folder)
        return wf_fail(error, WF_ERROR_NO_INPUT, "there is no folder \"%s\"", name);

    if ((wf_request_wants(request, "teaching") && !show_keywords_and_rules(request, name, error)) ||
        (wf_request_wants(request, "telling") && !show_telling(request, name, error)) ||
        (wf_request_wants(request, "suggested") && !show_suggested(request, name, error)))
        return FALSE;
    /* The script takes only the part that it asked for, so the record would be worked out in
     * vain. */
    if (!wf_form_find(request->query, "part") && !show_record(request, folder, error))
        return FALSE;
    wf_request_set_all(request, json_pack("{ss ss ss sb ss?}", "title", name, "folder", name,
                                          "place", wf_place(name), "filing", status->filing, "like",
                                          wf_form_find(request->query, "like")));
    return wf_request_render(request, "folder");
}
