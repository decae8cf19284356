/* A hash table from well-mixed 64-bit keys to small numbers. Every word of every message is looked
 * up in two such tables, and with GHashTable that took a third of all the time. */
#pragma once

#include <glib.h>

typedef struct {
    guint64 key;
    guint32 number; /* 0: the slot is free */
} WfKeySlot;

typedef struct {
    WfKeySlot *slots;
    gsize mask, used;
} WfKeyIndex;

void wf_key_index_init(WfKeyIndex *index, gsize expected);
void wf_key_index_clear(WfKeyIndex *index);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WfKeyIndex, wf_key_index_clear)

static inline WfKeySlot *wf_key_index_slot(const WfKeyIndex *index, guint64 key)
{
    gsize at = key & index->mask;
    while (index->slots[at].number && index->slots[at].key != key)
        at = (at + 1) & index->mask;
    return &index->slots[at];
}

/* 0 for a key that is not there. */
static inline guint32 wf_key_index_get(const WfKeyIndex *index, guint64 key)
{
    return wf_key_index_slot(index, key)->number;
}

/* `key` must be new, and `number` above 0. */
void wf_key_index_add(WfKeyIndex *index, guint64 key, guint32 number);
