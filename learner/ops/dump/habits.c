/* The lines of a dump that keep habits and deleted mail's lessons as they are. */
#include "learner/ops/dump/section.h"

#include "learner/error.h"
#include "learner/store/fingerprints.h"
#include "learner/store/habits.h"

static json_t *dump_correspondent(G_GNUC_UNUSED WfSnapshot *snapshot, G_GNUC_UNUSED WfSlice key,
                                  WfSlice value)
{
    return json_pack("{ss%}", "address", value.data, value.size);
}

static gboolean restore_correspondent(WfSnapshot *snapshot, json_t *line, GError **error)
{
    const char *address;
    if (!wf_dump_unpack(line, error, "{ss}", "address", &address))
        return FALSE;
    wf_correspondent_add(snapshot->txn, wf_filing_key_of_sender(address), address);
    return TRUE;
}

const WfSection wf_section_correspondent = {"correspondent", WF_TABLE_CORRESPONDENTS,
                                            dump_correspondent, restore_correspondent};

static json_t *dump_lifted(WfSnapshot *snapshot, WfSlice key, G_GNUC_UNUSED WfSlice value)
{
    guint64 id;
    if (!wf_txn_unpack(snapshot->txn, key, &id, sizeof id))
        return NULL;
    id = GUINT64_FROM_BE(id);
    return json_pack("{so sI}", "id", wf_dump_hash(id), "time",
                     (json_int_t)wf_lifted_at(snapshot->txn, id));
}

static gboolean restore_lifted(WfSnapshot *snapshot, json_t *line, GError **error)
{
    json_t *hex;
    json_int_t time;
    guint64 id;
    if (!wf_dump_unpack(line, error, "{so sI}", "id", &hex, "time", &time) ||
        !wf_restore_hash(hex, &id, error))
        return FALSE;
    wf_lifted_put(snapshot->txn, id, time);
    return TRUE;
}

const WfSection wf_section_lifted = {"lifted", WF_TABLE_LIFTED, dump_lifted, restore_lifted};

static json_t *dump_fingerprint(WfSnapshot *snapshot, WfSlice key, G_GNUC_UNUSED WfSlice value)
{
    WfId id;
    g_auto(WfFingerprint) fingerprint = {0};
    if (!wf_txn_unpack(snapshot->txn, key, &id, sizeof id) ||
        !wf_fingerprint_get(snapshot->txn, &id, &fingerprint))
        return NULL;
    json_t *keys = json_array();
    for (WfFilingKeyKind kind = 0; kind < WF_FILING_KEYS; kind++)
        json_array_append_new(keys, wf_dump_hash(fingerprint.filing_keys.keys[kind]));
    json_t *features = json_array();
    for (guint i = 0; i < fingerprint.features->len; i++) {
        const WfFeature *feature = &g_array_index(fingerprint.features, WfFeature, i);
        json_array_append_new(
            features, json_pack("[of]", wf_dump_hash(feature->key), (double)feature->strength));
    }
    return json_pack("{so so sI so}", "id", wf_dump_id(&id), "keys", keys, "traits",
                     (json_int_t)fingerprint.traits, "features", features);
}

static gboolean restore_features(json_t *array, GArray *features, GError **error)
{
    for (gsize i = 0; i < json_array_size(array); i++) {
        WfFeature feature = {0};
        json_t *key;
        double strength;
        if (!wf_dump_unpack(json_array_get(array, i), error, "[oF]", &key, &strength) ||
            !wf_restore_hash(key, &feature.key, error))
            return FALSE;
        feature.strength = (float)CLAMP(strength, 0, G_MAXINT16);
        g_array_append_val(features, feature);
    }
    return TRUE;
}

static gboolean restore_fingerprint(WfSnapshot *snapshot, json_t *line, GError **error)
{
    g_auto(WfFingerprint) fingerprint = {.features = g_array_new(FALSE, FALSE, sizeof(WfFeature))};
    const char *hex;
    json_t *keys;
    json_int_t traits;
    json_t *features;
    WfId id;
    if (!wf_dump_unpack(line, error, "{ss so sI so}", "id", &hex, "keys", &keys, "traits", &traits,
                        "features", &features) ||
        !wf_restore_id(hex, &id, error) || !restore_features(features, fingerprint.features, error))
        return FALSE;
    for (WfFilingKeyKind kind = 0; kind < WF_FILING_KEYS && kind < json_array_size(keys); kind++)
        if (!wf_restore_hash(json_array_get(keys, kind), &fingerprint.filing_keys.keys[kind],
                             error))
            return FALSE;
    fingerprint.traits = (guint32)traits;
    /* A message that has been forgotten since the dump was made has not been restored. */
    if (wf_txn_get(snapshot->txn, WF_TABLE_EXAMPLES, WF_SLICE(id), NULL))
        wf_fingerprint_put(snapshot->txn, &id, &fingerprint);
    return TRUE;
}

const WfSection wf_section_fingerprint = {"fingerprint", WF_TABLE_FINGERPRINTS, dump_fingerprint,
                                          restore_fingerprint};
