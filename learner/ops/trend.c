#include "learner/trend.h"

#include "learner/core/snapshot.h"
#include "learner/ops/confusions.h"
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

static void count_delivered(WfFiling *filing, WfConfusions *confusions, const WfExample *example)
{
    const WfLabel *label = &example->label;
    filing->messages++;
    if (example->delivered_status == WF_STATUS_INBOX)
        return;
    filing->filed++;
    filing->untouched += label->basis == WF_BASIS_FILED;
    /* A suggestion that the user never acted on is not one that they corrected. */
    if (label->basis >= WF_BASIS_MOVED && label->folder != example->delivered_folder) {
        filing->corrected++;
        wf_confusions_add(confusions, label->folder, example->delivered_folder, TRUE);
    }
}

/* Whether the lesson was judged, and tells where its message belongs. */
static gboolean was_tried(const WfLesson *lesson)
{
    return lesson && lesson->head.basis != WF_BASIS_GUESSED && !lesson->head.neglected &&
           lesson->head.confidence != 0;
}

static gboolean was_sure(const WfSnapshot *snapshot, const WfLessonHead *head)
{
    return head->guess != WF_INBOX_ID && head->confidence >= snapshot->options.threshold;
}

static void count_tried(WfFiling *filing, WfConfusions *confusions, const WfSnapshot *snapshot,
                        const WfExample *example)
{
    g_autoptr(WfLesson) lesson = wf_lesson_get(snapshot->txn, &example->id);
    if (!was_tried(lesson))
        return;
    const WfLessonHead *head = &lesson->head;
    gboolean sure = was_sure(snapshot, head);
    filing->messages++;
    filing->filed += sure;
    filing->corrected += sure && head->guess != head->folder;
    wf_confusions_add(confusions, head->folder, head->guess, sure);
}

static GArray *count_periods(const WfSnapshot *snapshot, WfPeriodKind kind, guint most,
                             WfConfusions *confusions)
{
    GArray *periods = g_array_new(FALSE, FALSE, sizeof(WfPeriod));
    g_autoptr(GPtrArray) examples = wf_examples_load(snapshot->txn);
    guint left = examples->len;
    gint64 last = left ? ((WfExample *)g_ptr_array_index(examples, left - 1))->arrived : 0;
    while (left > 0 && periods->len < most) {
        WfPeriod period = {.start = start_of_period(kind, last)};
        for (; left > 0; left--) {
            const WfExample *example = g_ptr_array_index(examples, left - 1);
            if (example->arrived < period.start)
                break;
            if (wf_example_has_verdict(example))
                count_delivered(&period.delivered, confusions, example);
            else
                count_tried(&period.tried, confusions, snapshot, example);
        }
        g_array_prepend_val(periods, period);
        last = period.start - 1;
    }
    return periods;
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
    g_autoptr(WfTrend) trend = g_new(WfTrend, 1);
    trend->kind = kind;
    trend->periods = count_periods(snapshot, kind, MIN(periods, WF_TREND_PERIODS_MAX), confusions);
    trend->confusions = wf_confusions_list(confusions, snapshot->folders);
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

static WfFolderRecord *record_of(GHashTable *records, const WfSnapshot *snapshot, guint32 folder)
{
    const char *known = wf_folders_name(snapshot->folders, folder);
    const char *name = known ? known : "";
    if (!g_hash_table_contains(records, name))
        g_hash_table_insert(records, g_strdup(name), g_new0(WfFolderRecord, 1));
    return g_hash_table_lookup(records, name);
}

static void count_for_folders(GHashTable *records, const WfSnapshot *snapshot,
                              const WfExample *example)
{
    const WfLabel *label = &example->label;
    guint32 filed = WF_INBOX_ID;
    if (wf_example_has_verdict(example)) {
        if (example->delivered_status != WF_STATUS_INBOX)
            filed = example->delivered_folder;
        if (label->basis == WF_BASIS_FILED)
            record_of(records, snapshot, label->folder)->untouched++;
        if (label->basis <= WF_BASIS_FILED ||
            (label->basis < WF_BASIS_MOVED && label->folder == WF_INBOX_ID))
            return;
    } else {
        g_autoptr(WfLesson) lesson = wf_lesson_get(snapshot->txn, &example->id);
        if (!was_tried(lesson))
            return;
        filed = was_sure(snapshot, &lesson->head) ? lesson->head.guess : WF_INBOX_ID;
    }
    record_of(records, snapshot, label->folder)->kept++;
    if (filed == label->folder)
        record_of(records, snapshot, filed)->right++;
    else
        record_of(records, snapshot, filed)->wrong++;
}

GHashTable *wf_folder_records(WfMailbox *mailbox, GError **error)
{
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(mailbox, WF_TXN_READ, error);
    if (!snapshot)
        return NULL;
    g_autoptr(GHashTable) records = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GPtrArray) examples = wf_examples_load(snapshot->txn);
    for (guint i = examples->len - MIN(examples->len, WF_TRACK_RECORD_MESSAGES); i < examples->len;
         i++)
        count_for_folders(records, snapshot, g_ptr_array_index(examples, i));
    return wf_txn_check(snapshot->txn, error) ? g_steal_pointer(&records) : NULL;
}
