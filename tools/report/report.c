#include "tools/report/report.h"

static void clear_remark(void *remark)
{
    g_free(((WfRemark *)remark)->text);
}

WfRemarks *wf_remarks_new(void)
{
    GArray *remarks = g_array_new(FALSE, FALSE, sizeof(WfRemark));
    g_array_set_clear_func(remarks, clear_remark);
    return remarks;
}

void wf_remark(WfRemarks *remarks, const char *hint, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    WfRemark remark = {g_strdup_vprintf(format, args), hint};
    va_end(args);
    g_array_append_val(remarks, remark);
}

json_t *wf_json_remarks(const WfRemarks *remarks)
{
    json_t *texts = json_array();
    for (guint i = 0; i < remarks->len; i++)
        json_array_append_new(texts, wf_json_text(g_array_index(remarks, WfRemark, i).text));
    return texts;
}

json_t *wf_json_text(const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid ? json_string_nocheck(valid) : json_null();
}

json_t *wf_json_texts(char *const *texts)
{
    json_t *array = json_array();
    for (; texts && *texts; texts++)
        json_array_append_new(array, wf_json_text(*texts));
    return array;
}

json_t *wf_json_take(char *text)
{
    json_t *value = wf_json_text(text);
    g_free(text);
    return value;
}

const char *wf_subject_text(const char *subject)
{
    return *subject ? subject : "(no subject)";
}

static char *local_time(gint64 time, const char *format)
{
    g_autoptr(GDateTime) local = g_date_time_new_from_unix_local(time);
    return local ? g_date_time_format(local, format) : g_strdup("?");
}

char *wf_time_text(gint64 time)
{
    return local_time(time, "%Y-%m-%d %H:%M");
}

char *wf_date_text(gint64 time)
{
    return local_time(time, "%Y-%m-%d");
}
