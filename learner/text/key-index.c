#include "learner/text/key-index.h"

void wf_key_index_init(WfKeyIndex *index, gsize expected)
{
    gsize size = (gsize)1 << g_bit_storage(2 * expected + 8);
    *index = (WfKeyIndex){g_new0(WfKeySlot, size), size - 1, 0};
}

void wf_key_index_clear(WfKeyIndex *index)
{
    g_clear_pointer(&index->slots, g_free);
}

static void grow(WfKeyIndex *index)
{
    WfKeyIndex larger;
    wf_key_index_init(&larger, index->used);
    for (gsize i = 0; i <= index->mask; i++)
        if (index->slots[i].number)
            *wf_key_index_slot(&larger, index->slots[i].key) = index->slots[i];
    larger.used = index->used;
    wf_key_index_clear(index);
    *index = larger;
}

void wf_key_index_add(WfKeyIndex *index, guint64 key, guint32 number)
{
    if (2 * index->used > index->mask)
        grow(index);
    *wf_key_index_slot(index, key) = (WfKeySlot){key, number};
    index->used++;
}
