#include "learner/store/migrate.h"

#include "learner/store/fingerprints.h"
#include "learner/store/private.h"

#include <math.h>

#define FORMAT_KEY "format"

/* A lesson of format 1 is this head, then a 64-bit key for each feature, then a 16-bit value for
 * each. A value is the feature's strength times its rarity. */
typedef struct {
    WfId id;
    guint64 filing_keys[5];
    guint8 rest[64];
} LessonHead1;

#define RARITY_FLOOR_1 0.3

/* How many examples had the feature. Its row starts with that number. */
static guint32 examples_having(WfTxn *txn, guint64 feature)
{
    guint64 key = GUINT64_TO_BE(feature);
    guint32 examples = 0;
    WfSlice row;
    if (wf_txn_get(txn, WF_TABLE_FEATURES, WF_SLICE(key), &row))
        memcpy(&examples, row.data, MIN(row.size, sizeof examples));
    return examples;
}

static void fingerprint_lesson(WfTxn *txn, const LessonHead1 *head, WfSlice lesson, guint lessons)
{
    gsize count = (lesson.size - sizeof *head) / (sizeof(guint64) + sizeof(guint16));
    const guint8 *keys = (const guint8 *)lesson.data + sizeof *head;
    const guint8 *values = keys + count * sizeof(guint64);
    g_auto(WfFingerprint) fingerprint = {.features = g_array_new(FALSE, FALSE, sizeof(WfFeature))};
    memcpy(fingerprint.filing_keys.keys, head->filing_keys, sizeof head->filing_keys);
    for (gsize i = 0; i < count; i++) {
        WfFeature feature = {0};
        guint16 value;
        memcpy(&feature.key, keys + i * sizeof feature.key, sizeof feature.key);
        memcpy(&value, values + i * sizeof value, sizeof value);
        guint32 examples = examples_having(txn, feature.key);
        feature.strength =
            (float)(value / log((lessons + 2.0) / (examples + 1.0) + RARITY_FLOOR_1));
        /* As in core/expiry.c, what no other message has is not kept. */
        if (examples > 1)
            g_array_append_val(fingerprint.features, feature);
    }
    if (fingerprint.features->len > 0)
        wf_fingerprint_put(txn, &head->id, &fingerprint);
}

/* In format 1, what an expired message taught is only in its lesson, which is about to be dropped
 * with the rest of the old model. */
static void keep_expired_lessons(WfTxn *txn)
{
    guint lessons = wf_txn_count(txn, WF_TABLE_LESSON_OF);
    g_autoptr(WfCursor) cursor = wf_cursor_new(txn, WF_TABLE_LESSONS);
    WfSlice lesson;
    LessonHead1 head;
    while (wf_cursor_next(cursor, NULL, &lesson) && lesson.size >= sizeof head) {
        memcpy(&head, lesson.data, sizeof head);
        g_autoptr(WfExample) example = wf_example_get(txn, &head.id);
        if (example && example->expired)
            fingerprint_lesson(txn, &head, lesson, lessons);
    }
}

/* New tables, and new fields that an older record is read as lacking, need no step here. The higher
 * number is enough: it keeps an earlier release, which would drop them, from opening the store. */
static void migrate_from(WfTxn *txn, guint32 format)
{
    if (format < 2)
        keep_expired_lessons(txn);
    guint32 current = WF_STORE_FORMAT;
    wf_txn_put(txn, WF_TABLE_META, wf_slice_text(FORMAT_KEY), WF_SLICE(current));
}

gboolean wf_migrate(WfTxn *txn)
{
    WfSlice value;
    guint32 format;
    if (!wf_txn_get(txn, WF_TABLE_META, wf_slice_text(FORMAT_KEY), &value) ||
        !wf_txn_unpack(txn, value, &format, sizeof format) || format >= WF_STORE_FORMAT)
        return FALSE;
    migrate_from(txn, format);
    return TRUE;
}

void wf_txn_swap_changes(WfTxn *from, WfTxn *to)
{
    WfTxn was = *to;
    to->pending = from->pending;
    memcpy(to->cleared, from->cleared, sizeof to->cleared);
    from->pending = was.pending;
    memcpy(from->cleared, was.cleared, sizeof from->cleared);
}
