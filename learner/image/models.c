#include "learner/image/models.h"

#include "learner/concept/protocol.h"
#include "learner/error.h"
#include "learner/helper.h"
#include "learner/image/match.h"
#include "learner/store/journal.h"

#define TRAINER_PROGRAM "whyfolder-trainer"

/* A record is this hash of what was trained on, and then the trainer's reply. */
typedef struct {
    guint8 bytes[16];
} Fingerprint;

WfConcept *wf_models_gather(WfTxn *txn, WfScorer scorer, const GArray *examples,
                            const GArray *avoided, guint sample)
{
    WfConcept *given = wf_concept_new(examples->len + sample);
    given->scorer = scorer;
    for (guint i = 0; i < examples->len; i++) {
        const WfTag *tag = &g_array_index(examples, WfTag, i);
        given->references[i].side = tag->side;
        wf_picture_descriptor(txn, &tag->picture, &given->references[i].descriptor);
    }
    /* Ids are hashes, so the first few are a random sample that hardly moves as the pool grows. */
    g_autoptr(WfCursor) cursor = wf_cursor_new(txn, WF_TABLE_PICTURES);
    guint count = examples->len;
    WfSlice key;
    WfId id;
    while (count < given->count && wf_cursor_next(cursor, &key, NULL) &&
           wf_txn_unpack(txn, key, &id, sizeof id)) {
        if (wf_tags_find(examples, &id) < examples->len ||
            wf_tags_find(avoided, &id) < avoided->len)
            continue;
        given->references[count].side = WF_SIDE_UNKNOWN;
        wf_picture_descriptor(txn, &id, &given->references[count++].descriptor);
    }
    given->count = count;
    return given;
}

/* We use MD5 because it is fast, and every concept is hashed at every change. The hash only detects
 * changes, so it need not resist an attacker. */
static Fingerprint fingerprint_of(const WfConcept *given)
{
    Fingerprint fingerprint = {0};
    gsize size = sizeof fingerprint;
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
    g_checksum_update(checksum, (const guint8 *)given, (gssize)wf_concept_size(given));
    g_checksum_get_digest(checksum, fingerprint.bytes, &size);
    return fingerprint;
}

static gboolean train(WfTxn *txn, const char *name, const WfConcept *given, GError **error)
{
    Fingerprint fingerprint = fingerprint_of(given);
    WfSlice key = wf_slice_text(name);
    WfSlice stored;
    if (wf_txn_get(txn, WF_TABLE_CONCEPT_MODELS, key, &stored) &&
        stored.size > sizeof fingerprint &&
        memcmp(stored.data, &fingerprint, sizeof fingerprint) == 0)
        return TRUE;
    wf_txn_delete(txn, WF_TABLE_CONCEPT_MODELS, key);

    g_autofree char *program = wf_helper_path(TRAINER_PROGRAM);
    g_autoptr(GBytes) request = g_bytes_new_static(given, wf_concept_size(given));
    GBytes *trained = wf_process_ask(&(WfProcess){0}, program, WF_REQUEST_TRAINING, request, error);
    if (!trained) {
        g_prefix_error(error, "cannot train the concept \"%s\": ", name);
        return FALSE;
    }
    g_autoptr(GByteArray) value = g_bytes_unref_to_array(trained);
    g_byte_array_prepend(value, fingerprint.bytes, sizeof fingerprint);
    wf_txn_put(txn, WF_TABLE_CONCEPT_MODELS, key, (WfSlice){value->data, value->len});
    return TRUE;
}

static gboolean catch_up(WfTxn *txn, const WfTeaching *teaching, GError **error)
{
    g_autoptr(GArray) examples = wf_teaching_examples(teaching, G_MAXUINT);
    if (!wf_tags_count(examples, WF_SIDE_YES) || !wf_tags_count(examples, WF_SIDE_NO)) {
        wf_txn_delete(txn, WF_TABLE_CONCEPT_MODELS, wf_slice_text(teaching->name));
        return TRUE;
    }
    g_autofree WfConcept *given =
        wf_models_gather(txn, teaching->scorer, examples, examples, WF_POOL_SAMPLE);
    return train(txn, teaching->name, given, error);
}

static void drop_orphans(WfTxn *txn)
{
    g_autoptr(WfCursor) cursor = wf_cursor_new(txn, WF_TABLE_CONCEPT_MODELS);
    WfSlice key;
    while (wf_cursor_next(cursor, &key, NULL))
        if (!wf_txn_get(txn, WF_TABLE_CONCEPTS, key, NULL))
            wf_txn_delete(txn, WF_TABLE_CONCEPT_MODELS, key);
}

gboolean wf_models_catch_up(WfTxn *txn, GError **error)
{
    drop_orphans(txn);
    gboolean trained = TRUE;
    g_auto(GStrv) names = wf_concept_names(txn);
    for (char **name = names; *name; name++) {
        g_autoptr(WfTeaching) teaching = wf_teaching_get(txn, *name);
        if (teaching && !catch_up(txn, teaching, trained ? error : NULL))
            trained = FALSE;
    }
    return trained;
}

static WfReadiness readiness_of(WfSlice record)
{
    guint32 readiness = WF_READY;
    if (record.size == sizeof(Fingerprint) + sizeof readiness)
        memcpy(&readiness, (const Fingerprint *)record.data + 1, sizeof readiness);
    return MIN(readiness, WF_UNREADY_UNTRAINED);
}

WfReadiness wf_models_readiness(WfTxn *txn, const WfTeaching *teaching)
{
    WfSlice stored;
    if (wf_txn_get(txn, WF_TABLE_CONCEPT_MODELS, wf_slice_text(teaching->name), &stored))
        return readiness_of(stored);
    g_autoptr(GArray) examples = wf_teaching_examples(teaching, G_MAXUINT);
    if (!wf_tags_count(examples, WF_SIDE_YES))
        return WF_UNREADY_WITHOUT_YES;
    return wf_tags_count(examples, WF_SIDE_NO) ? WF_UNREADY_UNTRAINED : WF_UNREADY_WITHOUT_NO;
}

gboolean wf_concepts_are_in_force(WfTxn *txn)
{
    g_autoptr(WfCursor) cursor = wf_cursor_new(txn, WF_TABLE_CONCEPT_MODELS);
    WfSlice stored;
    while (wf_cursor_next(cursor, NULL, &stored))
        if (readiness_of(stored) == WF_READY)
            return TRUE;
    return FALSE;
}

WfConcept *wf_models_get(WfTxn *txn, const char *name)
{
    WfSlice stored;
    if (!wf_txn_get(txn, WF_TABLE_CONCEPT_MODELS, wf_slice_text(name), &stored) ||
        readiness_of(stored) != WF_READY)
        return NULL;
    gsize skipped = MIN(stored.size, sizeof(Fingerprint));
    WfConcept *model = wf_concept_read((const char *)stored.data + skipped, stored.size - skipped);
    if (!model)
        wf_txn_damaged(txn, "a concept");
    return model;
}

void wf_models_rename(WfTxn *txn, const char *name, const char *new_name)
{
    static const WfTable tables[] = {WF_TABLE_CONCEPTS, WF_TABLE_CONCEPT_MODELS, WF_TABLE_SHEETS};
    for (gsize i = 0; i < G_N_ELEMENTS(tables); i++) {
        WfSlice value;
        if (new_name && wf_txn_get(txn, tables[i], wf_slice_text(name), &value))
            wf_txn_put(txn, tables[i], wf_slice_text(new_name), value);
        wf_txn_delete(txn, tables[i], wf_slice_text(name));
    }
}

typedef struct {
    WfTxn *txn;
    GHashTable *messages;
    gboolean found;
} Forgetting;

static gboolean is_forgotten(const Forgetting *forgetting, const WfPoolPicture *picture)
{
    return picture && picture->from_mail &&
           g_hash_table_contains(forgetting->messages, &picture->message);
}

static gboolean find_in_history(WfTable table, WfSlice key, const WfSlice *before, void *data)
{
    Forgetting *forgetting = data;
    if (table == WF_TABLE_PICTURES && before) {
        g_autoptr(WfPoolPicture) picture = wf_picture_decode(forgetting->txn, key, *before);
        forgetting->found |= is_forgotten(forgetting, picture);
    }
    return TRUE;
}

void wf_pictures_forget(WfTxn *txn, const GArray *messages)
{
    g_autoptr(GHashTable) set = g_hash_table_new(wf_id_hash, wf_id_equal);
    for (guint i = 0; i < messages->len; i++)
        g_hash_table_add(set, &g_array_index(messages, WfId, i));
    Forgetting forgetting = {txn, set, FALSE};

    /* A picture that was removed from the pool earlier is still in the journal, from where `undo`
     * could bring it back. In that case the journal has to go too. */
    wf_journal_each_given(txn, find_in_history, &forgetting);
    if (forgetting.found)
        wf_journal_clear(txn);

    g_autoptr(GPtrArray) pictures = wf_pictures_all(txn);
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(WfId));
    for (guint i = 0; i < pictures->len; i++) {
        const WfPoolPicture *picture = g_ptr_array_index(pictures, i);
        if (is_forgotten(&forgetting, picture))
            g_array_append_val(ids, picture->id);
    }
    if (ids->len == 0)
        return;
    wf_pictures_delete(txn, ids);
    wf_models_catch_up(txn, NULL);
}
