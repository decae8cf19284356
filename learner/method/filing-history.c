#include "learner/method/filing-history.h"

#define RECENT_KEPT 8
#define ACTS_KEPT 32
#define RECENT_FADE 0.75

static WfFilingEntry *entry_at(const GArray *entries, guint place)
{
    return &g_array_index(entries, WfFilingEntry, place);
}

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

static void count(GArray *entries, guint32 folder, int amount)
{
    for (guint i = 0; i < entries->len; i++) {
        WfFilingEntry *entry = entry_at(entries, i);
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

/* A replay goes by arrival, so an act may belong before ones that are already here. */
static void insert(GArray *entries, WfFilingEntry entry, guint kept)
{
    guint place = 0;
    while (place < entries->len && (entry_at(entries, place)->kind != entry.kind ||
                                    entry_at(entries, place)->acted <= entry.acted))
        place++;
    g_array_insert_val(entries, place, entry);

    guint found = 0;
    for (guint i = entries->len; i-- > 0;)
        if (entry_at(entries, i)->kind == entry.kind && ++found > kept)
            g_array_remove_index(entries, i);
}

void wf_filing_histories_add(WfFilingHistories *histories, WfTxn *txn, guint32 lesson,
                             const WfLabel *label)
{
    WfFilingEntry recent = {
        .kind = WF_FILING_ENTRY_RECENT, .folder = label->folder, .number = lesson};
    WfFilingEntry act = {WF_FILING_ENTRY_ACT, label->folder, lesson, label->taken_from,
                         label->acted};
    for (WfFilingKeyKind key_kind = 0; key_kind < WF_FILING_KEYS; key_kind++) {
        if (!histories->filing_keys.keys[key_kind])
            continue;
        count(histories->entries[key_kind], label->folder, 1);
        insert(histories->entries[key_kind], recent, RECENT_KEPT);
        if (wf_basis_is_deliberate(label->basis) && label->acted &&
            key_kind != WF_FILING_KEY_PEOPLE && key_kind != WF_FILING_KEY_SUBJECT)
            insert(histories->entries[key_kind], act, ACTS_KEPT);
        save(histories, txn, key_kind);
    }
}

void wf_filing_histories_remove(WfFilingHistories *histories, WfTxn *txn, guint32 lesson,
                                guint32 folder)
{
    for (WfFilingKeyKind key_kind = 0; key_kind < WF_FILING_KEYS; key_kind++) {
        GArray *entries = histories->entries[key_kind];
        if (!histories->filing_keys.keys[key_kind])
            continue;
        count(entries, folder, -1);
        for (guint i = entries->len; i-- > 0;)
            if (entry_at(entries, i)->kind != WF_FILING_ENTRY_TALLY &&
                entry_at(entries, i)->number == lesson)
                g_array_remove_index(entries, i);
        save(histories, txn, key_kind);
    }
}

WfSplit wf_filing_history_tally(const GArray *entries, guint32 folder)
{
    WfSplit split = {0};
    for (guint i = 0; i < entries->len; i++) {
        const WfFilingEntry *entry = entry_at(entries, i);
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
        const WfFilingEntry *entry = entry_at(entries, i);
        if (entry->kind != WF_FILING_ENTRY_RECENT)
            continue;
        *(entry->folder == folder ? &split.here : &split.elsewhere) += weight;
        weight *= RECENT_FADE;
    }
    return split;
}
