#include "learner/store/fingerprints.h"

#include <math.h>

/* The filing keys, the traits, the features' keys and their strengths. */
#define FINGERPRINT_TYPE "(atuatad)"

void wf_fingerprint_clear(WfFingerprint *fingerprint)
{
    g_clear_pointer(&fingerprint->features, g_array_unref);
}

gboolean wf_fingerprint_get(WfTxn *txn, const WfId *id, WfFingerprint *fingerprint)
{
    g_autoptr(GVariant) record =
        wf_txn_get_record(txn, WF_TABLE_FINGERPRINTS, WF_SLICE(*id), FINGERPRINT_TYPE);
    if (!record)
        return FALSE;
    g_autoptr(GVariantIter) filing_keys = NULL;
    g_autoptr(GVariant) key_list = NULL;
    g_autoptr(GVariant) strength_list = NULL;
    *fingerprint = (WfFingerprint){.features = g_array_new(FALSE, FALSE, sizeof(WfFeature))};
    g_variant_get(record, "(atu@at@ad)", &filing_keys, &fingerprint->traits, &key_list,
                  &strength_list);
    for (WfFilingKeyKind kind = 0; kind < WF_FILING_KEYS; kind++)
        g_variant_iter_next(filing_keys, "t", &fingerprint->filing_keys.keys[kind]);

    gsize key_count;
    gsize strength_count;
    const guint64 *keys = g_variant_get_fixed_array(key_list, &key_count, sizeof *keys);
    const double *strengths =
        g_variant_get_fixed_array(strength_list, &strength_count, sizeof *strengths);
    for (gsize i = 0; i < MIN(key_count, strength_count); i++) {
        WfFeature feature = {.key = keys[i], .strength = (float)fmin(strengths[i], G_MAXINT16)};
        if (feature.strength > 0)
            g_array_append_val(fingerprint->features, feature);
    }
    return TRUE;
}

static int compare_features(const void *a, const void *b)
{
    guint64 first = ((const WfFeature *)a)->key;
    guint64 second = ((const WfFeature *)b)->key;
    return (first > second) - (first < second);
}

void wf_fingerprint_put(WfTxn *txn, const WfId *id, WfFingerprint *fingerprint)
{
    GArray *features = fingerprint->features;
    g_array_sort(features, compare_features);
    g_autofree guint64 *keys = g_new(guint64, features->len);
    g_autofree double *strengths = g_new(double, features->len);
    for (guint i = 0; i < features->len; i++) {
        keys[i] = g_array_index(features, WfFeature, i).key;
        strengths[i] = g_array_index(features, WfFeature, i).strength;
    }
    wf_txn_put_record(
        txn, WF_TABLE_FINGERPRINTS, WF_SLICE(*id),
        g_variant_new(
            "(@atu@at@ad)",
            g_variant_new_fixed_array(G_VARIANT_TYPE_UINT64, fingerprint->filing_keys.keys,
                                      WF_FILING_KEYS, sizeof(guint64)),
            fingerprint->traits,
            g_variant_new_fixed_array(G_VARIANT_TYPE_UINT64, keys, features->len, sizeof *keys),
            g_variant_new_fixed_array(G_VARIANT_TYPE_DOUBLE, strengths, features->len,
                                      sizeof *strengths)));
}
