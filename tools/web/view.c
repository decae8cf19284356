#include "tools/web/view.h"

#include "learner/folder-name.h"
#include "tools/report/feedback.h"

#define ROWS_AT_FIRST 40U
#define ROWS_MOST 640U

json_t *wf_view_text(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    return wf_json_text(text);
}

json_t *wf_view_date(gint64 time)
{
    g_autoptr(GDateTime) then = time > 0 ? g_date_time_new_from_unix_local(time) : NULL;
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    if (!then)
        return json_null();
    gboolean this_year = g_date_time_get_year(then) == g_date_time_get_year(now);
    gboolean today =
        this_year && g_date_time_get_day_of_year(then) == g_date_time_get_day_of_year(now);
    g_autofree char *text =
        g_date_time_format(then, today ? "%H:%M" : (this_year ? "%-d %b" : "%-d %b %Y"));
    return wf_json_text(text);
}

json_t *wf_view_dated(json_t *report, gint64 time)
{
    json_object_set_new(report, "date", wf_view_date(time));
    return report;
}

void wf_view_add_bars(json_t *list, const char *field)
{
    double most = json_number_value(json_object_get(json_array_get(list, 0), field));
    for (gsize i = 0; i < json_array_size(list); i++) {
        json_t *item = json_array_get(list, i);
        double value = json_number_value(json_object_get(item, field));
        json_object_set_new(item, "percent", json_integer(most > 0 ? wf_percent(value / most) : 0));
    }
}

void wf_view_add_lines(json_t *report, char **terms)
{
    json_object_set_new(report, "lines", wf_json_take(terms ? g_strjoinv("\n", terms) : NULL));
}

json_t *wf_view_share(guint part, guint whole)
{
    g_autofree char *text = wf_share_text(part, whole);
    return wf_json_text(whole ? text : "–");
}

json_t *wf_view_rules(const GArray *rules, const char *folder)
{
    json_t *list = json_array();
    for (guint i = 0; i < rules->len; i++) {
        const WfRuleInfo *rule = &g_array_index(rules, WfRuleInfo, i);
        if (folder && !g_str_equal(folder, rule->folder))
            continue;
        json_t *view = wf_report_rule(rule);
        json_object_set_new(
            view, "earlier",
            wf_json_text(i > 0 && rule[-1].number + 1 == rule->number ? rule[-1].id : NULL));
        wf_view_add_lines(view, rule->terms);
        json_array_append_new(list, view);
    }
    return list;
}

json_t *wf_view_choices(char *const *folders, gboolean sure)
{
    json_t *list = json_array();
    for (int i = 0; folders && folders[i]; i++) {
        const char *name = folders[i];
        const char *slash = strrchr(name, '/');
        json_array_append_new(
            list, json_pack("{ss so ss si sb}", "folder", name, "parent",
                            wf_json_take(slash ? g_strndup(name, slash - name) : NULL), "leaf",
                            slash ? slash + 1 : name, "key", i + 1, "sure", sure && i == 0));
    }
    return list;
}

guint wf_view_rows(const WfRequest *request)
{
    return CLAMP(wf_form_number(request->query, "count"), ROWS_AT_FIRST, ROWS_MOST);
}

void wf_view_offer_more(WfRequest *request, guint rows)
{
    if (rows < ROWS_MOST)
        wf_request_set(request, "more", json_integer(MIN(2 * rows, ROWS_MOST)));
    else
        wf_request_set(request, "rows_most", json_integer(ROWS_MOST));
}

json_t *wf_view_folder_names(const WfMailboxStatus *status)
{
    json_t *names = json_array();
    for (guint i = 0; i < status->folders->len; i++)
        json_array_append_new(names,
                              wf_json_text(g_array_index(status->folders, WfFolderStatus, i).name));
    return names;
}

json_t *wf_view_folder(const WfFolderStatus *folder, const WfFolderRecords *records)
{
    const WfFolderRecord *found = g_hash_table_lookup(records->by_name, folder->name);
    WfFolderRecord record = found ? *found : (WfFolderRecord){0};
    guint known = record.right + record.wrong;
    return json_pack("{ss ss sb si ss? sb s{si si si si so so}}", "folder", folder->name, "place",
                     wf_place(folder->name), "inbox", g_str_equal(folder->name, WF_INBOX),
                     "examples", (int)folder->examples, "why", folder->why, "by_rules",
                     folder->by_rules, "score", "kept", (int)record.kept, "known", (int)known,
                     "right", (int)record.right, "untouched", (int)record.untouched, "caught",
                     wf_view_share(record.right, record.kept), "precision",
                     wf_view_share(record.right, known));
}
