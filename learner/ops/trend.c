#include "learner/trend.h"

#include "learner/core/snapshot.h"
#include "learner/ops/confusions.h"
#include "learner/ops/would-file.h"
#include "learner/track-record.h"

#define WEEK_SECONDS ((gint64)7 * 24 * 60 * 60)

/* Weeks suit a mailbox that gets at least this many messages in each. */
#define WEEKLY_LEAST 30

void wf_trend_free(WfTrend *trend)
{
    if (!trend)
        return;
    g_array_unref(trend->periods);
    g_array_unref(trend->confusions);
    g_free(trend);
}

static gint64 start_of_period(WfPeriodKind kind, gint64 time)
{
    GDate date;
    g_date_clear(&date, 1);
    g_date_set_time_t(&date, (time_t)time);
    g_date_subtract_days(&date, kind == WF_BY_WEEK
                                    ? (guint)g_date_get_weekday(&date) - G_DATE_MONDAY
                                    : g_date_get_day(&date) - 1U);
    g_autoptr(GDateTime) start = g_date_time_new_local(
        g_date_get_year(&date), g_date_get_month(&date), g_date_get_day(&date), 0, 0, 0);
    return start ? g_date_time_to_unix(start) : time;
}

/* Where delivery put a message that came with a verdict, or suggested to put it. */
static guint32 delivered_to(const WfSnapshot *snapshot, const WfExample *example)
{
    if (example->delivered_status == WF_STATUS_INBOX)
        return WF_INBOX_ID;
    /* Mail for a folder that no import has seen stayed in the inbox. */
    const WfFolder *folder = wf_folders_get(snapshot->folders, example->delivered_folder);
    gboolean missing =
        folder && folder->source == 0 && wf_places_hold(example->places, WF_INBOX_ID);
    return missing && example->delivered_status == WF_STATUS_FILE ? WF_INBOX_ID
                                                                  : example->delivered_folder;
}

static void count_delivered(WfFiling *filing, WfConfusions *confusions, const WfExample *example,
                            guint32 filed)
{
    const WfLabel *label = &example->label;
    filing->messages++;
    if (filed == WF_INBOX_ID)
        return;
    filing->filed++;
    filing->untouched += label->basis == WF_BASIS_FILED;
    /* A suggestion that the user never acted on is not one that they corrected. */
    if (label->basis >= WF_BASIS_MOVED && label->folder != filed) {
        filing->corrected++;
        wf_confusions_add(confusions, label->folder, filed, TRUE);
    }
}

static void count_tried(WfFiling *filing, WfConfusions *confusions, const WfTried *one)
{
    gboolean filed = one->folder != WF_INBOX_ID;
    filing->messages++;
    filing->filed += filed;
    filing->corrected += filed && one->folder != one->lesson.folder;
    wf_confusions_add(confusions, one->lesson.folder, one->guess, filed);
}

/* Of these examples, those that came with no verdict but can be tried, as a new array of WfTried.
 */
static GArray *try_examples(WfSnapshot *snapshot, WfExample **examples, guint count, GError **error)
{
    g_autoptr(GArray) tried = g_array_new(FALSE, FALSE, sizeof(WfTried));
    for (guint i = 0; i < count; i++) {
        g_autoptr(WfLesson) lesson = wf_example_has_verdict(examples[i])
                                         ? NULL
                                         : wf_lesson_get(snapshot->txn, &examples[i]->id);
        if (lesson && wf_lesson_was_tried(&lesson->head))
            g_array_append_vals(tried, &(WfTried){.lesson = lesson->head}, 1);
    }
    return wf_would_file(snapshot, tried, error) ? g_steal_pointer(&tried) : NULL;
}

/* Makes the trend's periods, still empty, and returns the place of the first example in them. */
static guint make_periods(WfTrend *trend, const GPtrArray *examples, guint most)
{
    WfExample **example = (WfExample **)examples->pdata;
    guint first = examples->len;
    gint64 last = first ? example[first - 1]->arrived : 0;
    while (first > 0 && trend->periods->len < most) {
        WfPeriod period = {.start = start_of_period(trend->kind, last)};
        while (first > 0 && example[first - 1]->arrived >= period.start)
            first--;
        g_array_prepend_val(trend->periods, period);
        last = period.start - 1;
    }
    return first;
}

/* The period of a message that is to be counted, which the trend's dates then take in. */
static WfPeriod *enter_period(WfTrend *trend, gint64 arrived)
{
    WfPeriod *periods = (WfPeriod *)trend->periods->data;
    guint i = trend->periods->len - 1;
    while (i > 0 && periods[i].start > arrived)
        i--;
    wf_dates_add(&trend->dates, arrived);
    return &periods[i];
}

static gboolean count_periods(WfSnapshot *snapshot, WfTrend *trend, guint most,
                              WfConfusions *confusions, GError **error)
{
    g_autoptr(GPtrArray) all = wf_examples_load(snapshot->txn);
    g_ptr_array_remove_range(all, 0, make_periods(trend, all, most));
    WfExample **examples = (WfExample **)all->pdata;
    for (guint i = 0; i < all->len; i++)
        if (wf_example_has_verdict(examples[i]))
            count_delivered(&enter_period(trend, examples[i]->arrived)->delivered, confusions,
                            examples[i], delivered_to(snapshot, examples[i]));
    g_autoptr(GArray) tried = try_examples(snapshot, examples, all->len, error);
    for (guint i = 0; tried && i < tried->len; i++) {
        const WfTried *one = &g_array_index(tried, WfTried, i);
        count_tried(&enter_period(trend, one->lesson.arrived)->tried, confusions, one);
    }
    return tried != NULL;
}

static gboolean is_empty(const WfPeriod *period)
{
    return period->delivered.messages + period->tried.messages == 0;
}

WfTrend *wf_trend(WfMailbox *mailbox, WfPeriodKind kind, guint periods, GError **error)
{
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(mailbox, WF_TXN_READ, error);
    if (!snapshot)
        return NULL;
    g_autoptr(WfConfusions) confusions = wf_confusions_new();
    g_autoptr(WfTrend) trend = g_new0(WfTrend, 1);
    trend->kind = kind;
    trend->periods = g_array_new(FALSE, FALSE, sizeof(WfPeriod));
    gboolean counted =
        count_periods(snapshot, trend, MIN(periods, WF_TREND_PERIODS_MAX), confusions, error);
    trend->confusions = wf_confusions_list(confusions, snapshot->folders);
    if (!counted)
        return NULL;
    while (trend->periods->len > 0 && is_empty(&g_array_index(trend->periods, WfPeriod, 0)))
        g_array_remove_index(trend->periods, 0);
    return wf_txn_check(snapshot->txn, error) ? g_steal_pointer(&trend) : NULL;
}

gboolean wf_trend_choose_kind(WfMailbox *mailbox, guint weeks, WfPeriodKind *kind, GError **error)
{
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(mailbox, WF_TXN_READ, error);
    if (!snapshot)
        return FALSE;
    /* The newest lessons are enough to tell, so this reads few of a large mailbox's. */
    g_autoptr(WfCursor) cursor = wf_cursor_new(snapshot->txn, WF_TABLE_LESSONS);
    gint64 newest = wf_folders_newest(snapshot->folders);
    gint64 span = 0;
    guint messages = 0;
    for (guint i = 0; i < WEEKLY_LEAST * weeks; i++) {
        g_autoptr(WfLesson) lesson = wf_lesson_next(snapshot->txn, cursor);
        if (!lesson)
            break;
        gint64 age = (newest - lesson->head.arrived) / WEEK_SECONDS;
        messages += age < weeks;
        span = MAX(span, MIN(age + 1, weeks));
    }
    *kind = span > weeks / 2 && messages < WEEKLY_LEAST * span ? WF_BY_MONTH : WF_BY_WEEK;
    return wf_txn_check(snapshot->txn, error);
}

void wf_folder_records_free(WfFolderRecords *records)
{
    if (records)
        g_hash_table_unref(records->by_name);
    g_free(records);
}

static WfFolderRecord *record_of(WfFolderRecords *records, const WfSnapshot *snapshot,
                                 guint32 folder)
{
    const char *known = wf_folders_name(snapshot->folders, folder);
    const char *name = known ? known : "";
    if (!g_hash_table_contains(records->by_name, name))
        g_hash_table_insert(records->by_name, g_strdup(name), g_new0(WfFolderRecord, 1));
    return g_hash_table_lookup(records->by_name, name);
}

static void add_to_records(WfFolderRecords *records, const WfSnapshot *snapshot, guint32 belongs,
                           guint32 filed)
{
    record_of(records, snapshot, belongs)->kept++;
    if (filed == belongs)
        record_of(records, snapshot, filed)->right++;
    else
        record_of(records, snapshot, filed)->wrong++;
}

static void add_delivered(WfFolderRecords *records, const WfSnapshot *snapshot,
                          const WfExample *example)
{
    const WfLabel *label = &example->label;
    wf_dates_add(&records->dates, example->arrived);
    if (label->basis == WF_BASIS_FILED)
        record_of(records, snapshot, label->folder)->untouched++;
    /* Mail that merely lies in the inbox may be a suggestion that the user never acted on. */
    else if (label->basis >= (label->folder == WF_INBOX_ID ? WF_BASIS_MOVED : WF_BASIS_LYING))
        add_to_records(records, snapshot, label->folder, delivered_to(snapshot, example));
}

WfFolderRecords *wf_folder_records(WfMailbox *mailbox, GError **error)
{
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(mailbox, WF_TXN_READ, error);
    if (!snapshot)
        return NULL;
    g_autoptr(WfFolderRecords) records = g_new0(WfFolderRecords, 1);
    records->by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GPtrArray) all = wf_examples_load(snapshot->txn);
    g_ptr_array_remove_range(all, 0, all->len - MIN(all->len, WF_TRACK_RECORD_MESSAGES));
    WfExample **examples = (WfExample **)all->pdata;
    for (guint i = 0; i < all->len; i++)
        if (wf_example_has_verdict(examples[i]))
            add_delivered(records, snapshot, examples[i]);
    g_autoptr(GArray) tried = try_examples(snapshot, examples, all->len, error);
    for (guint i = 0; tried && i < tried->len; i++) {
        const WfTried *one = &g_array_index(tried, WfTried, i);
        wf_dates_add(&records->dates, one->lesson.arrived);
        add_to_records(records, snapshot, one->lesson.folder, one->folder);
    }
    return tried ? g_steal_pointer(&records) : NULL;
}
