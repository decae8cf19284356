#include "tools/commands.h"
#include "tools/figures.h"

#define PERIODS_BY_DEFAULT 12
#define CONFUSIONS_SHOWN 5

static gboolean weekly;
static int count = PERIODS_BY_DEFAULT;

static const WfFiling *filing_at(const WfTrend *trend, guint i, gboolean delivered)
{
    const WfPeriod *period = &g_array_index(trend->periods, WfPeriod, i);
    return delivered ? &period->delivered : &period->tried;
}

/* Returns FALSE, and prints nothing, if there is no such mail. */
static gboolean print_table(const WfTrend *trend, gboolean delivered, gboolean after_another)
{
    guint first = 0;
    guint end = trend->periods->len;
    while (first < end && filing_at(trend, first, delivered)->messages == 0)
        first++;
    while (first < end && filing_at(trend, end - 1, delivered)->messages == 0)
        end--;
    if (first == end)
        return FALSE;

    if (after_another)
        wf_say("%s", "");
    wf_say(
        "%s",
        delivered
            ? "Mail that whyfolder judged on delivery:"
            : "Mail that you sorted without it, tried with your switches and rules as they are:");
    WfColumns *columns = wf_columns_new(delivered ? "lrrrr" : "lrrr");
    wf_columns_add(columns, "%s", weekly ? "Week of" : "Month");
    wf_columns_add(columns, "Messages");
    wf_columns_add(columns, "%s", delivered ? "Filed or suggested" : "Would be filed");
    wf_columns_add(columns, "%s", delivered ? "Of those, corrected" : "Of those, wrong");
    if (delivered)
        wf_columns_add(columns, "Not confirmed");
    for (guint i = first; i < end; i++) {
        const WfFiling *filing = filing_at(trend, i, delivered);
        g_autofree char *name = wf_period_name(trend, &g_array_index(trend->periods, WfPeriod, i));
        wf_columns_add(columns, "%s", name);
        wf_columns_add(columns, "%u", filing->messages);
        wf_columns_add_share(columns, filing->filed, filing->messages);
        wf_columns_add_share(columns, filing->corrected, filing->filed);
        if (delivered)
            wf_columns_add_share(columns, filing->untouched, filing->filed);
    }
    wf_columns_print(columns);
    return TRUE;
}

static void print_text(const WfTrend *trend)
{
    gboolean tried = print_table(trend, FALSE, FALSE);
    if (!print_table(trend, TRUE, tried) && !tried)
        wf_say("There is too little mail to tell yet.");
    g_autofree char *dates = wf_dates_text(&trend->dates);
    g_autofree char *heading = g_strdup_printf("What it mixed up most %s:", dates);
    wf_print_confusions(heading, trend->confusions, CONFUSIONS_SHOWN);
}

static gboolean run(WfCall *call, GError **error)
{
    if (count < 1 || count > (int)WF_TREND_PERIODS_MAX)
        return wf_fail(error, WF_ERROR_USAGE, "--count must be from 1 to %u", WF_TREND_PERIODS_MAX);
    g_autoptr(WfTrend) trend =
        wf_trend(call->mailbox, weekly ? WF_BY_WEEK : WF_BY_MONTH, (guint)count, error);
    if (trend && call->json)
        wf_print_json(wf_report_trend(trend));
    else if (trend)
        print_text(trend);
    return trend != NULL;
}

static const GOptionEntry options[] = {
    {"weekly", 0, 0, G_OPTION_ARG_NONE, &weekly, "By week, not by month", NULL},
    {"count", 0, 0, G_OPTION_ARG_INT, &count, "How many months or weeks (12)", "N"},
    G_OPTION_ENTRY_NULL,
};

const WfCommand wf_command_trend = {
    .name = "trend",
    .arguments = "[--weekly] [--count N]",
    .summary = "Show how much was filed and corrected, month by month",
    .example = "whyfolder trend --weekly",
    .options = options,
    .json = TRUE,
    .needs = WF_NEEDS_READ,
    .run = run,
};
