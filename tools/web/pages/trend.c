/* Results: the shares filed and corrected over time, and the commonest confusions. */
#include "tools/report/figures.h"
#include "tools/web/chart.h"
#include "tools/web/pages.h"
#include "tools/web/view.h"

#define WEEKS 26
#define MONTHS 24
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
    return start ? g_date_time_format(start, kind == WF_BY_WEEK ? "%-d %b %Y" : "%b %Y")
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
    json_t *view = wf_report_filing(filing);
    json_object_update_new(view, json_pack("{ss so so}", "name", name, "filed_share",
                                           wf_view_share(filing->filed, filing->messages),
                                           "corrected_share",
                                           wf_view_share(filing->corrected, filing->filed)));
    return view;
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

static json_t *view_confusions(GArray *confusions)
{
    g_array_set_size(confusions, MIN(confusions->len, CONFUSIONS_SHOWN));
    json_t *list = wf_report_confusions(confusions);
    wf_view_add_bars(list, "count");
    return list;
}

/* Having no figures need not mean that nothing was learned: every folder may be idle. */
static gboolean show_examples(WfRequest *request, GError **error)
{
    g_autoptr(WfMailboxStatus) status = wf_status(request->mailbox, error);
    if (status)
        wf_request_set(request, "examples", json_integer(status->examples));
    return status != NULL;
}

gboolean wf_page_trend(WfRequest *request, GError **error)
{
    const char *by = wf_form_get(request->query, "by");
    WfPeriodKind kind = g_str_equal(by, "month") ? WF_BY_MONTH : WF_BY_WEEK;
    if (!*by && !wf_trend_choose_kind(request->mailbox, WEEKS, &kind, error))
        return FALSE;
    g_autoptr(WfTrend) trend =
        wf_trend(request->mailbox, kind, kind == WF_BY_WEEK ? WEEKS : MONTHS, error);
    if (!trend)
        return FALSE;
    if (trend->periods->len == 0 && !show_examples(request, error))
        return FALSE;
    show_periods(request, trend, kind);
    wf_request_set(request, "dates", wf_report_dates(&trend->dates));
    wf_request_set_all(request,
                       json_pack("{ss sb so}", "title", "Results", "monthly", kind == WF_BY_MONTH,
                                 "confusions", view_confusions(trend->confusions)));
    return wf_request_render(request, "trend");
}
