#include "learner/method/filing-history.h"

/* How many entries of each kind a history keeps. Habits and blocks look further back than the
 * confidence does. Rescues are counted apart from moves, so that no number of moves ends one. */
#define RECENT_KEPT 8
#define RECENT_KEPT_FOR_HABITS 32
#define MOVES_KEPT 16
#define RESCUES_KEPT 32

#define RECENT_FADE 0.75

void wf_filing_histories_load(WfFilingHistories *histories, WfTxn *txn,
                              const WfFilingKeys *filing_keys)
{
    histories->filing_keys = *filing_keys;
    for (WfFilingKeyKind key_kind = 0; key_kind < WF_FILING_KEYS; key_kind++) {
        guint64 key = GUINT64_TO_BE(filing_keys->keys[key_kind]);
        WfSlice value;
        histories->entries[key_kind] = g_array_new(FALSE, FALSE, sizeof(WfFilingEntry));
        if (!key || !wf_txn_get(txn, WF_TABLE_FILING_HISTORY, WF_SLICE(key), &value))
            continue;
        if (value.size % sizeof(WfFilingEntry) == 0)
            g_array_append_vals(histories->entries[key_kind], value.data,
                                value.size / sizeof(WfFilingEntry));
        else
            wf_txn_damaged(txn, "the record of a sender or thread");
    }
}

void wf_filing_histories_clear(WfFilingHistories *histories)
{
    for (WfFilingKeyKind key_kind = 0; key_kind < WF_FILING_KEYS; key_kind++)
        g_clear_pointer(&histories->entries[key_kind], g_array_unref);
}

static void save(const WfFilingHistories *histories, WfTxn *txn, WfFilingKeyKind key_kind)
{
    const GArray *entries = histories->entries[key_kind];
    guint64 key = GUINT64_TO_BE(histories->filing_keys.keys[key_kind]);
    if (entries->len == 0)
        wf_txn_delete(txn, WF_TABLE_FILING_HISTORY, WF_SLICE(key));
    else
        wf_txn_put(txn, WF_TABLE_FILING_HISTORY, WF_SLICE(key),
                   (WfSlice){entries->data, entries->len * sizeof(WfFilingEntry)});
}

void wf_filing_histories_save(const WfFilingHistories *histories, WfTxn *txn)
{
    for (WfFilingKeyKind key_kind = 0; key_kind < WF_FILING_KEYS; key_kind++)
        if (histories->filing_keys.keys[key_kind])
            save(histories, txn, key_kind);
}

static void count(GArray *entries, guint32 folder, int amount)
{
    for (guint i = 0; i < entries->len; i++) {
        WfFilingEntry *entry = wf_filing_entry(entries, i);
        if (entry->kind != WF_FILING_ENTRY_TALLY || entry->folder != folder)
            continue;
        entry->number += (guint32)amount;
        if (entry->number == 0)
            g_array_remove_index(entries, i);
        return;
    }
    WfFilingEntry first = {.kind = WF_FILING_ENTRY_TALLY, .folder = folder, .number = 1};
    if (amount > 0)
        g_array_append_val(entries, first);
}

/* A replay goes by arrival, so a move may belong before ones that are already here. Recent entries
 * stay in the order of learning, in which a correction is the newest. */
static void insert(GArray *entries, WfFilingEntry entry, guint kept)
{
    guint place = entry.kind == WF_FILING_ENTRY_RECENT ? entries->len : 0;
    while (place < entries->len && (wf_filing_entry(entries, place)->kind != entry.kind ||
                                    wf_filing_entry(entries, place)->time <= entry.time))
        place++;
    g_array_insert_val(entries, place, entry);

    guint found = 0;
    for (guint i = entries->len; i-- > 0;)
        if (wf_filing_entry(entries, i)->kind == entry.kind && ++found > kept)
            g_array_remove_index(entries, i);
}

static void insert_act(GArray *entries, guint32 lesson, const WfLabel *label)
{
    WfFilingEntry move = {WF_FILING_ENTRY_MOVE, label->folder, lesson, FALSE, label->acted};
    WfFilingEntry rescue = {WF_FILING_ENTRY_RESCUE, label->taken_from, lesson, FALSE, label->acted};
    if (label->folder == WF_INBOX_ID)
        insert(entries, rescue, RESCUES_KEPT);
    else
        insert(entries, move, MOVES_KEPT);
}

void wf_filing_histories_add(WfFilingHistories *histories, WfTxn *txn, const WfLessonHead *lesson,
                             const WfLabel *label)
{
    WfFilingEntry recent = {WF_FILING_ENTRY_RECENT, lesson->folder, lesson->number,
                            lesson->neglected, lesson->arrived * G_USEC_PER_SEC};
    for (WfFilingKeyKind key_kind = 0; key_kind < WF_FILING_KEYS; key_kind++) {
        GArray *entries = histories->entries[key_kind];
        gboolean is_origin = key_kind == wf_filing_origin(histories);
        if (!histories->filing_keys.keys[key_kind] || (lesson->neglected && !is_origin))
            continue;
        if (!lesson->neglected)
            count(entries, lesson->folder, 1);
        insert(entries, recent, is_origin ? RECENT_KEPT_FOR_HABITS : RECENT_KEPT);
        if (wf_basis_is_deliberate(label->basis) && label->acted &&
            (is_origin || key_kind == WF_FILING_KEY_THREAD))
            insert_act(entries, lesson->number, label);
        save(histories, txn, key_kind);
    }
}

void wf_filing_histories_remove(WfFilingHistories *histories, WfTxn *txn,
                                const WfLessonHead *lesson)
{
    for (WfFilingKeyKind key_kind = 0; key_kind < WF_FILING_KEYS; key_kind++) {
        GArray *entries = histories->entries[key_kind];
        if (!histories->filing_keys.keys[key_kind])
            continue;
        if (!lesson->neglected)
            count(entries, lesson->folder, -1);
        for (guint i = entries->len; i-- > 0;)
            if (wf_filing_entry(entries, i)->kind != WF_FILING_ENTRY_TALLY &&
                wf_filing_entry(entries, i)->number == lesson->number)
                g_array_remove_index(entries, i);
        save(histories, txn, key_kind);
    }
}

GPtrArray *wf_filing_history_lessons(WfTxn *txn, const GArray *entries, WfFilingEntryKind kind,
                                     guint32 folder, guint most)
{
    GPtrArray *lessons = g_ptr_array_new_with_free_func((GDestroyNotify)wf_lesson_free);
    for (guint i = entries->len; i-- > 0 && lessons->len < most;) {
        const WfFilingEntry *entry = wf_filing_entry(entries, i);
        WfLesson *lesson = entry->kind == kind && entry->folder == folder
                               ? wf_lesson_numbered(txn, entry->number)
                               : NULL;
        if (lesson)
            g_ptr_array_add(lessons, lesson);
    }
    return lessons;
}

WfSplit wf_filing_history_tally(const GArray *entries, guint32 folder)
{
    WfSplit split = {0};
    for (guint i = 0; i < entries->len; i++) {
        const WfFilingEntry *entry = wf_filing_entry(entries, i);
        if (entry->kind == WF_FILING_ENTRY_TALLY)
            *(entry->folder == folder ? &split.here : &split.elsewhere) += entry->number;
    }
    return split;
}

WfSplit wf_filing_history_lately(const GArray *entries, guint32 folder)
{
    WfSplit split = {0};
    double weight = 1;
    for (guint i = entries->len; i-- > 0;) {
        const WfFilingEntry *entry = wf_filing_entry(entries, i);
        if (entry->kind != WF_FILING_ENTRY_RECENT || entry->neglected)
            continue;
        *(entry->folder == folder ? &split.here : &split.elsewhere) += weight;
        weight *= RECENT_FADE;
    }
    return split;
}

WfSplit wf_filing_history_recent(const GArray *entries, guint32 folder, gint64 since)
{
    WfSplit split = {0};
    for (guint i = 0; i < entries->len; i++) {
        const WfFilingEntry *entry = wf_filing_entry(entries, i);
        if (entry->kind != WF_FILING_ENTRY_RECENT || entry->time < since)
            continue;
        split.here += entry->folder == folder;
        split.elsewhere += entry->folder == WF_INBOX_ID;
    }
    return split;
}
