/* Bringing each example's places, and so its label, up to date. */
#include "learner/ops/import/scan.h"

#include "learner/core/expiry.h"
#include "learner/ops/import/backlog.h"
#include "learner/ops/import/labels.h"

/* A message's text is dropped from the store this long after it has left the mailbox. */
#define KEPT_SECONDS (30 * WF_DAY_SECONDS)

/* Moving filed mail to the archive is a correction only where at least this many filed messages
 * stay in the folder for each one that goes. */
#define STAYING_FOR_EACH_ARCHIVED 2

/* What became of the mail that we filed into one folder. */
typedef struct {
    guint staying, archived;
} Filed;

typedef struct {
    WfScan *scan;
    WfSnapshot *snapshot;
    GHashTable *unlisted; /* ids of folders that could not be looked into */
    Filed *filed;         /* by folder id */
    gboolean filing_works;
    gboolean absence_counts;
    gboolean clock_is_sound;
    gint64 last_rescue, now; /* in microseconds */
} Update;

static guint find_place(const GArray *places, WfPlace place)
{
    guint i = 0;
    while (i < places->len && (g_array_index(places, WfPlace, i).source != place.source ||
                               g_array_index(places, WfPlace, i).folder != place.folder))
        i++;
    return i;
}

static gboolean same_places(const GArray *a, const GArray *b)
{
    for (guint i = 0; i < a->len; i++)
        if (find_place(b, g_array_index(a, WfPlace, i)) == b->len)
            return FALSE;
    return a->len == b->len;
}

static GArray *present_places(const Update *update, const GArray *before, const GPtrArray *copies)
{
    GArray *places = g_array_new(FALSE, FALSE, sizeof(WfPlace));
    for (guint i = 0; i < before->len; i++) {
        WfPlace place = g_array_index(before, WfPlace, i);
        if (!wf_scan_covers(update->scan, place.source) ||
            g_hash_table_contains(update->unlisted, GUINT_TO_POINTER(place.folder)))
            g_array_append_val(places, place);
    }
    for (guint i = 0; copies && i < copies->len; i++) {
        const WfScanFolder *folder = ((WfCopy *)g_ptr_array_index(copies, i))->folder;
        WfPlace place = {folder->source_id, folder->id};
        if (find_place(places, place) == places->len)
            g_array_append_val(places, place);
    }
    return places;
}

static WfReading present_reading(const Update *update, const WfExample *example,
                                 const GPtrArray *copies)
{
    if (!copies)
        return g_hash_table_contains(update->scan->read_and_deleted, &example->id)
                   ? WF_READING_READ
                   : example->reading;
    for (guint i = 0; i < copies->len; i++)
        if (((WfCopy *)g_ptr_array_index(copies, i))->message->seen)
            return WF_READING_READ;
    return WF_READING_UNREAD;
}

static void note_activity(WfFolders *folders, const WfExample *example, gboolean just_moved)
{
    for (guint i = 0; i < example->places->len; i++) {
        WfFolder *folder =
            wf_folders_get(folders, g_array_index(example->places, WfPlace, i).folder);
        if (folder)
            folder->newest = MAX(folder->newest, example->arrived);
    }
    WfFolder *chosen = just_moved ? wf_folders_get(folders, example->label.folder) : NULL;
    if (chosen)
        chosen->newest = wf_folders_newest(folders);
}

static WfLabel resolve(const Update *update, const WfExample *example, const GArray *before)
{
    const WfFolders *folders = update->snapshot->folders;
    Filed filed = wf_folders_get(folders, example->delivered_folder)
                      ? update->filed[example->delivered_folder]
                      : (Filed){0};
    WfWhereabouts whereabouts = {
        .before = before,
        .filing_works = update->filing_works,
        .absence_counts = update->absence_counts,
        .clears_folder = filed.archived * STAYING_FOR_EACH_ARCHIVED > filed.staying,
        .last_rescue = update->last_rescue,
        .now = update->now,
    };
    WfLabel label = wf_label_resolve(example, &whereabouts, folders);
    /* A move that was noted under a fast clock would outrank every later one. */
    if (update->clock_is_sound &&
        wf_time_is_future(label.acted / G_USEC_PER_SEC, update->now / G_USEC_PER_SEC))
        label.acted = update->now;
    return label;
}

static void update_example(const Update *update, WfExample *example, const GPtrArray *copies)
{
    WfSnapshot *snapshot = update->snapshot;
    gint64 seconds = update->now / G_USEC_PER_SEC;
    const WfExample old = *example;
    g_autoptr(GArray) before = example->places;
    example->places = present_places(update, before, copies);
    example->reading = present_reading(update, example, copies);
    if (example->places->len > 0)
        example->left = 0;
    else if (before->len > 0 || (update->clock_is_sound && wf_time_is_future(old.left, seconds)))
        example->left = seconds;

    WfLabel label = resolve(update, example, before);
    example->copied_to = wf_label_copied_to(example, before, snapshot->folders);
    /* Mail that had been read before it was filed has not been seen in its folder. */
    if (label.basis == WF_BASIS_FILED && !example->accepted && old.reading != WF_READING_READ &&
        example->reading == WF_READING_READ && wf_places_hold(example->places, label.folder)) {
        example->accepted = TRUE;
        g_array_append_val(snapshot->relabelled, example->id);
    }

    gboolean relabelled = label.folder != old.label.folder || label.basis != old.label.basis;
    gboolean just_moved = relabelled && label.basis == WF_BASIS_MOVED;
    if (relabelled || label.acted != old.label.acted || example->reading != old.reading ||
        example->left != old.left || !same_places(before, example->places))
        wf_snapshot_relabel(snapshot, example, label);
    update->scan->report->moved += just_moved;
    note_activity(snapshot->folders, example, just_moved);

    if (example->left && !example->expired && example->left < seconds - KEPT_SECONDS)
        wf_expire(snapshot, example);
}

static gboolean has_copy_in(const GPtrArray *copies, guint32 folder)
{
    for (guint i = 0; copies && i < copies->len; i++)
        if (((WfCopy *)g_ptr_array_index(copies, i))->folder->id == folder)
            return TRUE;
    return FALSE;
}

/* Without a filing script all mail stays in the inbox, and none of it was moved back there. So
 * filing is taken to work only once some mail has been found where it was meant to go. */
static void count_filed(Update *update, const GPtrArray *examples, GHashTable *by_message)
{
    for (guint i = 0; i < examples->len; i++) {
        const WfExample *example = g_ptr_array_index(examples, i);
        if (example->delivered_status != WF_STATUS_FILE ||
            !wf_folders_get(update->snapshot->folders, example->delivered_folder))
            continue;
        const GPtrArray *copies = g_hash_table_lookup(by_message, &example->id);
        Filed *filed = &update->filed[example->delivered_folder];
        if (has_copy_in(copies, example->delivered_folder)) {
            filed->staying++;
            update->filing_works |= example->label.basis <= WF_BASIS_FILED;
        } else if (copies && copies->len == 1 && has_copy_in(copies, WF_ARCHIVE_PLACE)) {
            filed->archived++;
        }
    }
}

static gboolean most_has_vanished(const WfScan *scan, const GPtrArray *examples,
                                  GHashTable *by_message)
{
    guint expected = 0;
    guint missing = 0;
    for (guint i = 0; i < examples->len; i++) {
        const WfExample *example = g_ptr_array_index(examples, i);
        if (!wf_scan_expects(scan, example))
            continue;
        expected++;
        missing += !g_hash_table_contains(by_message, &example->id);
    }
    return missing >= WF_SCAN_SUSPECT_LOSS && 2 * missing > expected;
}

static gint64 find_last_rescue(const WfScan *scan, const GPtrArray *examples, gint64 now)
{
    gint64 last = 0;
    for (guint i = 0; i < examples->len; i++) {
        const WfExample *example = g_ptr_array_index(examples, i);
        const WfLabel *label = &example->label;
        if (label->basis == WF_BASIS_MOVED && label->folder == WF_INBOX_ID && label->acted < now &&
            wf_scan_expects(scan, example))
            last = MAX(last, label->acted);
    }
    return last;
}

/* A clock that puts most of the mail in the future is slow. */
static gboolean is_clock_sound(const GPtrArray *examples, gint64 now)
{
    const WfExample *middle = examples->len ? examples->pdata[examples->len / 2] : NULL;
    return !middle || !wf_time_is_future(middle->arrived, now);
}

static void settle_inbox(WfSnapshot *snapshot, const GPtrArray *examples, gint64 now)
{
    gint64 start = wf_backlog_start(examples, now);
    for (guint i = 0; i < examples->len; i++) {
        WfExample *example = g_ptr_array_index(examples, i);
        WfLabel label = wf_backlog_label(example, start);
        if (label.basis != example->label.basis)
            wf_snapshot_relabel(snapshot, example, label);
    }
}

void wf_scan_update_places(WfScan *scan, WfSnapshot *snapshot, const GPtrArray *examples,
                           GHashTable *copies)
{
    g_autoptr(GHashTable) unlisted = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < scan->folders->len; i++) {
        const WfScanFolder *folder = g_ptr_array_index(scan->folders, i);
        if (folder->report->unreadable)
            g_hash_table_add(unlisted, GUINT_TO_POINTER(folder->id));
    }
    gint64 now = g_get_real_time();
    g_autofree Filed *filed = g_new0(Filed, wf_folders_limit(snapshot->folders));
    Update update = {
        .scan = scan,
        .snapshot = snapshot,
        .unlisted = unlisted,
        .filed = filed,
        .absence_counts = !most_has_vanished(scan, examples, copies),
        .clock_is_sound = is_clock_sound(examples, now / G_USEC_PER_SEC),
        .last_rescue = find_last_rescue(scan, examples, now),
        .now = now,
    };
    count_filed(&update, examples, copies);
    for (guint i = 0; i < examples->len; i++) {
        WfExample *example = g_ptr_array_index(examples, i);
        update_example(&update, example, g_hash_table_lookup(copies, &example->id));
    }
    settle_inbox(snapshot, examples, now / G_USEC_PER_SEC);
}
