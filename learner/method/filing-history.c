#include "learner/method/filing-history.h"

#define RECENT_KEPT 8
#define ACTS_KEPT 32
#define RECENT_FADE 0.75

static WfMark *mark_at(const GArray *marks, guint place)
{
    return &g_array_index(marks, WfMark, place);
}

void wf_trails_load(WfTrails *trails, WfTxn *txn, const WfTies *ties)
{
    trails->ties = *ties;
    for (WfTie tie = 0; tie < WF_TIES; tie++) {
        guint64 key = GUINT64_TO_BE(ties->keys[tie]);
        WfSlice value;
        trails->marks[tie] = g_array_new(FALSE, FALSE, sizeof(WfMark));
        if (!key || !wf_txn_get(txn, WF_TABLE_TRAILS, WF_SLICE(key), &value))
            continue;
        if (value.size % sizeof(WfMark) == 0)
            g_array_append_vals(trails->marks[tie], value.data, value.size / sizeof(WfMark));
        else
            wf_txn_damaged(txn, "the record of a sender or thread");
    }
}

void wf_trails_clear(WfTrails *trails)
{
    for (WfTie tie = 0; tie < WF_TIES; tie++)
        g_clear_pointer(&trails->marks[tie], g_array_unref);
}

static void save(const WfTrails *trails, WfTxn *txn, WfTie tie)
{
    const GArray *marks = trails->marks[tie];
    guint64 key = GUINT64_TO_BE(trails->ties.keys[tie]);
    if (marks->len == 0)
        wf_txn_delete(txn, WF_TABLE_TRAILS, WF_SLICE(key));
    else
        wf_txn_put(txn, WF_TABLE_TRAILS, WF_SLICE(key),
                   (WfSlice){marks->data, marks->len * sizeof(WfMark)});
}

static void count(GArray *marks, guint32 folder, int amount)
{
    for (guint i = 0; i < marks->len; i++) {
        WfMark *mark = mark_at(marks, i);
        if (mark->kind != WF_MARK_TALLY || mark->folder != folder)
            continue;
        mark->number += (guint32)amount;
        if (mark->number == 0)
            g_array_remove_index(marks, i);
        return;
    }
    WfMark first = {.kind = WF_MARK_TALLY, .folder = folder, .number = 1};
    if (amount > 0)
        g_array_append_val(marks, first);
}

/* A replay goes by arrival, so an act may belong before ones that are already here. */
static void insert(GArray *marks, WfMark mark, guint kept)
{
    guint place = 0;
    while (place < marks->len &&
           (mark_at(marks, place)->kind != mark.kind || mark_at(marks, place)->acted <= mark.acted))
        place++;
    g_array_insert_val(marks, place, mark);

    guint found = 0;
    for (guint i = marks->len; i-- > 0;)
        if (mark_at(marks, i)->kind == mark.kind && ++found > kept)
            g_array_remove_index(marks, i);
}

void wf_trails_add(WfTrails *trails, WfTxn *txn, guint32 lesson, const WfLabel *label)
{
    WfMark recent = {.kind = WF_MARK_RECENT, .folder = label->folder, .number = lesson};
    WfMark act = {WF_MARK_ACT, label->folder, lesson, label->taken_from, label->acted};
    for (WfTie tie = 0; tie < WF_TIES; tie++) {
        if (!trails->ties.keys[tie])
            continue;
        count(trails->marks[tie], label->folder, 1);
        insert(trails->marks[tie], recent, RECENT_KEPT);
        if (wf_basis_is_deliberate(label->basis) && label->acted && tie != WF_TIE_PEOPLE &&
            tie != WF_TIE_SUBJECT)
            insert(trails->marks[tie], act, ACTS_KEPT);
        save(trails, txn, tie);
    }
}

void wf_trails_remove(WfTrails *trails, WfTxn *txn, guint32 lesson, guint32 folder)
{
    for (WfTie tie = 0; tie < WF_TIES; tie++) {
        GArray *marks = trails->marks[tie];
        if (!trails->ties.keys[tie])
            continue;
        count(marks, folder, -1);
        for (guint i = marks->len; i-- > 0;)
            if (mark_at(marks, i)->kind != WF_MARK_TALLY && mark_at(marks, i)->number == lesson)
                g_array_remove_index(marks, i);
        save(trails, txn, tie);
    }
}

WfSplit wf_trail_tally(const GArray *marks, guint32 folder)
{
    WfSplit split = {0};
    for (guint i = 0; i < marks->len; i++) {
        const WfMark *mark = mark_at(marks, i);
        if (mark->kind == WF_MARK_TALLY)
            *(mark->folder == folder ? &split.here : &split.elsewhere) += mark->number;
    }
    return split;
}

WfSplit wf_trail_lately(const GArray *marks, guint32 folder)
{
    WfSplit split = {0};
    double weight = 1;
    for (guint i = marks->len; i-- > 0;) {
        const WfMark *mark = mark_at(marks, i);
        if (mark->kind != WF_MARK_RECENT)
            continue;
        *(mark->folder == folder ? &split.here : &split.elsewhere) += weight;
        weight *= RECENT_FADE;
    }
    return split;
}
