#include "tools/report/figures.h"

#include <math.h>

char *wf_share_text(guint part, guint whole)
{
    if (whole == 0)
        return g_strdup("-");
    long percent = lround(100.0 * part / whole);
    return g_strdup_printf("%ld%%", CLAMP(percent, part > 0, 100 - (part < whole)));
}

json_t *wf_json_share(guint part, guint whole)
{
    return whole ? json_real((double)part / whole) : json_null();
}

int wf_percent(double confidence)
{
    return (int)(100 * confidence);
}

char *wf_dates_text(const WfDates *dates)
{
    g_autofree char *first = wf_date_text(dates->first);
    g_autofree char *last = wf_date_text(dates->last);
    return g_str_equal(first, last) ? g_strconcat("on ", first, NULL)
                                    : g_strdup_printf("from %s to %s", first, last);
}

json_t *wf_report_dates(const WfDates *dates)
{
    if (!dates->last)
        return json_null();
    return json_pack("{sI sI so}", "first", (json_int_t)dates->first, "last",
                     (json_int_t)dates->last, "text", wf_json_take(wf_dates_text(dates)));
}

char *wf_confusion_text(const WfConfusion *confusion)
{
    g_autofree char *filed =
        confusion->filed ? g_strdup_printf("and was sure enough to file %u", confusion->filed)
                         : g_strdup("but would not have filed any");
    return g_strdup_printf("For %u message%s of %s it guessed %s, %s.", confusion->count,
                           wf_plural(confusion->count), confusion->belongs, confusion->taken_for,
                           filed);
}

json_t *wf_report_confusions(const GArray *confusions)
{
    json_t *list = json_array();
    for (guint i = 0; i < confusions->len; i++) {
        const WfConfusion *confusion = &g_array_index(confusions, WfConfusion, i);
        json_array_append_new(
            list, json_pack("{so so si si}", "belongs", wf_json_text(confusion->belongs),
                            "taken_for", wf_json_text(confusion->taken_for), "count",
                            (int)confusion->count, "filed", (int)confusion->filed));
    }
    return list;
}

char *wf_period_name(const WfTrend *trend, const WfPeriod *period)
{
    g_autofree char *date = wf_date_text(period->start);
    return g_strndup(date, strlen(trend->kind == WF_BY_WEEK ? "2024-03-04" : "2024-03"));
}

json_t *wf_report_filing(const WfFiling *filing)
{
    return json_pack("{si si si si}", "messages", (int)filing->messages, "filed",
                     (int)filing->filed, "corrected", (int)filing->corrected, "untouched",
                     (int)filing->untouched);
}

json_t *wf_report_trend(const WfTrend *trend)
{
    json_t *periods = json_array();
    for (guint i = 0; i < trend->periods->len; i++) {
        const WfPeriod *period = &g_array_index(trend->periods, WfPeriod, i);
        json_array_append_new(periods, json_pack("{so so so}", "start",
                                                 wf_json_take(wf_period_name(trend, period)),
                                                 "delivered", wf_report_filing(&period->delivered),
                                                 "tried", wf_report_filing(&period->tried)));
    }
    return json_pack("{so so so}", "dates", wf_report_dates(&trend->dates), "periods", periods,
                     "confusions", wf_report_confusions(trend->confusions));
}
