#include "learner/ops/concepts/prune.h"

#include "learner/image/records.h"
#include "learner/store/descriptions.h"
#include "learner/store/examples.h"

typedef struct {
    WfId picture;
    gint64 arrived;
} Dated;

static void add_id(GHashTable *set, const WfId *id)
{
    g_hash_table_add(set, g_memdup2(id, sizeof *id));
}

/* A new set of the WfId of every picture that is an example of a concept. */
static GHashTable *find_marked(WfTxn *txn)
{
    GHashTable *marked = g_hash_table_new_full(wf_id_hash, wf_id_equal, g_free, NULL);
    g_auto(GStrv) names = wf_concept_names(txn);
    for (char **name = names; *name; name++) {
        g_autoptr(WfTeaching) teaching = wf_teaching_get(txn, *name);
        g_autoptr(GArray) examples = teaching ? wf_teaching_examples(teaching, G_MAXUINT) : NULL;
        for (guint i = 0; examples && i < examples->len; i++)
            add_id(marked, &g_array_index(examples, WfTag, i).picture);
    }
    return marked;
}

static void move_to_message(WfTxn *txn, WfPoolPicture *picture, const WfId *message)
{
    WfDescriptor descriptor;
    WfSlice stored;
    if (!wf_picture_descriptor(txn, &picture->id, &descriptor) ||
        !wf_txn_get(txn, WF_TABLE_THUMBNAILS, WF_SLICE(picture->id), &stored))
        return;
    g_autofree void *thumbnail = g_memdup2(stored.data, stored.size);
    picture->message = *message;
    wf_picture_put(txn, picture, &descriptor, (WfSlice){thumbnail, stored.size});
}

/* The pool records only the first message that a picture came in. `orphans` maps from WfId to each
 * WfPoolPicture whose recorded message is gone. If another message in the mailbox carries the same
 * picture, we record that message instead, and take the picture out of `orphans`. */
static void adopt_orphans(WfTxn *txn, GHashTable *orphans)
{
    g_autoptr(WfCursor) cursor = wf_cursor_new(txn, WF_TABLE_DESCRIPTIONS);
    WfSlice key, value;
    WfId message;
    while (g_hash_table_size(orphans) > 0 && wf_cursor_next(cursor, &key, &value) &&
           wf_txn_unpack(txn, key, &message, sizeof message)) {
        g_autoptr(WfExample) example = value.size ? wf_example_get(txn, &message) : NULL;
        g_autoptr(WfDigest) digest =
            example && !example->left ? wf_digest_get(txn, &message) : NULL;
        for (guint i = 0; digest && i < digest->pictures->len; i++) {
            void *orphan;
            if (g_hash_table_steal_extended(
                    orphans, &g_array_index(digest->pictures, WfPicture, i).id, NULL, &orphan))
                move_to_message(txn, orphan, &message);
        }
    }
}

static int newer_first(const void *left, const void *right)
{
    const Dated *a = left, *b = right;
    return (a->arrived < b->arrived) - (a->arrived > b->arrived);
}

guint wf_pool_prune(WfTxn *txn, guint most)
{
    g_autoptr(GHashTable) marked = find_marked(txn);
    g_autoptr(GPtrArray) pictures = wf_pictures_all(txn);
    g_autoptr(GHashTable) orphans = g_hash_table_new(wf_id_hash, wf_id_equal);
    g_autoptr(GArray) kept = g_array_new(FALSE, FALSE, sizeof(Dated));
    for (guint i = 0; i < pictures->len; i++) {
        WfPoolPicture *picture = g_ptr_array_index(pictures, i);
        if (!picture->from_mail || g_hash_table_contains(marked, &picture->id))
            continue;
        g_autoptr(WfExample) example = wf_example_get(txn, &picture->message);
        if (example && example->left)
            g_hash_table_insert(orphans, &picture->id, picture);
        else if (example)
            g_array_append_vals(kept, &(Dated){picture->id, example->arrived}, 1);
    }
    adopt_orphans(txn, orphans);

    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(WfId));
    for (guint i = 0; i < pictures->len; i++) {
        const WfPoolPicture *picture = g_ptr_array_index(pictures, i);
        if (!g_hash_table_contains(orphans, &picture->id))
            continue;
        g_array_append_val(ids, picture->id);
        /* If the message is taken out of the trash again, it is examined again. */
        wf_descriptions_delete(txn, &picture->message);
    }
    g_array_sort(kept, newer_first);
    for (guint i = most; i < kept->len; i++)
        g_array_append_val(ids, g_array_index(kept, Dated, i).picture);
    if (ids->len > 0)
        wf_pictures_delete(txn, ids);
    return ids->len;
}
