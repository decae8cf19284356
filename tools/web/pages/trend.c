/* How it is doing: the shares filed and corrected over time, and the commonest confusions. */
#include "learner/trend.h"
#include "tools/web/chart.h"
#include "tools/web/pages.h"
#include "tools/web/view.h"

#define WEEKS 26
#define MONTHS 24
/* With fewer messages than this in a week, one mistake makes a spike, so months are shown first. */
#define WEEKLY_LEAST 30
#define CONFUSIONS_SHOWN 8U

static void add_filing(WfFiling *sum, const WfFiling *part)
{
    sum->messages += part->messages;
    sum->filed += part->filed;
    sum->corrected += part->corrected;
    sum->untouched += part->untouched;
}

static WfFiling filing_in(const WfTrend *trend, guint period)
{
    WfFiling filing = g_array_index(trend->periods, WfPeriod, period).delivered;
    add_filing(&filing, &g_array_index(trend->periods, WfPeriod, period).tried);
    return filing;
}

static char *name_of(const WfTrend *trend, guint period, WfPeriodKind kind)
{
    g_autoptr(GDateTime) start =
        g_date_time_new_from_unix_local(g_array_index(trend->periods, WfPeriod, period).start);
    return start ? g_date_time_format(start, kind == WF_BY_WEEK ? "%-d %b" : "%b %Y")
                 : g_strdup("");
}

static void add_line(json_t *chart, const WfTrend *trend, WfPeriodKind kind, gboolean corrected)
{
    wf_chart_add_line(chart, corrected ? "other" : "chosen",
                      corrected ? "Corrected, of what was filed" : "Filed, of all mail");
    for (guint i = 0; i < trend->periods->len; i++) {
        WfFiling filing = filing_in(trend, i);
        guint part = corrected ? filing.corrected : filing.filed;
        guint whole = corrected ? filing.filed : filing.messages;
        g_autofree char *name = name_of(trend, i, kind);
        if (whole)
            wf_chart_add_point(chart, i, (double)part / whole,
                               wf_view_text("%s: %u of %u", name, part, whole));
        if (!corrected)
            wf_chart_label(chart, i, json_string(name));
    }
}

static json_t *view_filing(const WfFiling *filing, const char *name)
{
    return json_pack("{ss si si si si so so}", "name", name, "messages", (int)filing->messages,
                     "filed", (int)filing->filed, "corrected", (int)filing->corrected, "untouched",
                     (int)filing->untouched, "filed_share",
                     wf_view_share(filing->filed, filing->messages), "corrected_share",
                     wf_view_share(filing->corrected, filing->filed));
}

static void show_periods(WfRequest *request, const WfTrend *trend, WfPeriodKind kind)
{
    json_t *chart = wf_chart_new("The shares of mail filed and corrected. A table follows.",
                                 trend->periods->len, 0);
    add_line(chart, trend, kind, FALSE);
    add_line(chart, trend, kind, TRUE);
    json_t *periods = json_array();
    WfFiling all = {0};
    guint tried = 0;
    for (guint i = trend->periods->len; i-- > 0;) {
        WfFiling filing = filing_in(trend, i);
        g_autofree char *name = name_of(trend, i, kind);
        json_array_append_new(periods, view_filing(&filing, name));
        add_filing(&all, &filing);
        tried += g_array_index(trend->periods, WfPeriod, i).tried.messages;
    }
    wf_request_set_all(request, json_pack("{so so so si}", "chart", chart, "periods", periods,
                                          "all", view_filing(&all, ""), "tried", (int)tried));
}

static json_t *view_confusions(const GArray *confusions)
{
    json_t *list = json_array();
    for (guint i = 0; i < MIN(confusions->len, CONFUSIONS_SHOWN); i++) {
        const WfConfusion *one = &g_array_index(confusions, WfConfusion, i);
        guint most = g_array_index(confusions, WfConfusion, 0).count;
        json_array_append_new(list, json_pack("{ss ss si si si}", "belongs", one->belongs,
                                              "taken_for", one->taken_for, "count", (int)one->count,
                                              "filed", (int)one->filed, "percent",
                                              wf_view_percent((double)one->count / most)));
    }
    return list;
}

static gboolean is_thin(const WfTrend *weeks)
{
    guint messages = 0;
    for (guint i = 0; i < weeks->periods->len; i++)
        messages += filing_in(weeks, i).messages;
    return weeks->periods->len > WEEKS / 2 && messages < WEEKLY_LEAST * weeks->periods->len;
}

gboolean wf_page_trend(WfRequest *request, GError **error)
{
    const char *by = wf_form_get(request->query, "by");
    g_autoptr(WfTrend) trend = wf_trend(request->mailbox, WF_BY_WEEK, WEEKS, error);
    gboolean monthly = trend && (*by ? g_str_equal(by, "month") : is_thin(trend));
    if (monthly) {
        wf_trend_free(trend);
        trend = wf_trend(request->mailbox, WF_BY_MONTH, MONTHS, error);
    }
    if (!trend)
        return FALSE;
    WfPeriodKind kind = monthly ? WF_BY_MONTH : WF_BY_WEEK;
    show_periods(request, trend, kind);
    wf_request_set_all(request,
                       json_pack("{ss sb so}", "title", "How it is doing", "monthly", monthly,
                                 "confusions", view_confusions(trend->confusions)));
    return wf_request_render(request, "trend");
}
