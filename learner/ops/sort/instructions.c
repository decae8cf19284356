#include "learner/ops/sort/instructions.h"

#include "learner/core/intake.h"
#include "learner/core/targets.h"
#include "learner/core/user-rules.h"

GVariant *wf_instructions_pack(const WfRefiling *refiling)
{
    GVariantBuilder rules;
    g_variant_builder_init(&rules, G_VARIANT_TYPE("a(ayaay)"));
    for (guint i = 0; i < refiling->rule_count; i++)
        g_variant_builder_add(&rules, "(^ay^aay)", refiling->rules[i].folder,
                              refiling->rules[i].terms);
    const GArray *kept = refiling->kept;
    GVariant *ids = g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, kept ? kept->data : NULL,
                                              kept ? kept->len * sizeof(WfId) : 0, 1);
    return g_variant_ref_sink(
        g_variant_new("(a(ayaay)@ayb)", &rules, ids, refiling->starts_filing));
}

static guint place_of(const GArray *records, char **terms)
{
    guint place = 0;
    while (place < records->len &&
           !g_strv_equal((const char **)g_array_index(records, WfUserRuleRecord, place).terms,
                         (const char **)terms))
        place++;
    return place;
}

/* wf_rule_add() reads much mail to place each rule, which is too slow for a hundred of them. */
static gboolean append_rules(WfSnapshot *snapshot, GVariantIter *rules, GError **error)
{
    g_autoptr(GArray) records = wf_user_rule_records_load(snapshot->txn, WF_TABLE_RULES);
    for (;;) {
        const char *name;
        g_auto(GStrv) texts = NULL;
        if (!g_variant_iter_next(rules, "(^&ay^aay)", &name, &texts))
            break;
        const WfFolder *folder = wf_target_ensure_for_rule(snapshot, name, error);
        g_autoptr(GPtrArray) terms = folder ? wf_user_rules_parse(snapshot, texts, error) : NULL;
        if (!terms)
            return FALSE;
        g_auto(GStrv) tidy = wf_terms_texts(terms);
        guint place = place_of(records, tidy);
        if (place == records->len)
            g_array_append_vals(records, &(WfUserRuleRecord){.terms = g_steal_pointer(&tidy)}, 1);
        g_array_index(records, WfUserRuleRecord, place).folder = folder->id;
    }
    return wf_user_rule_records_save(snapshot->txn, WF_TABLE_RULES, records, error) &&
           wf_user_rules_reload(snapshot, error);
}

static void keep_in_inbox(WfSnapshot *snapshot, GVariant *ids)
{
    WfFolder *inbox = wf_folders_get(snapshot->folders, WF_INBOX_ID);
    const WfId *id = g_variant_get_data(ids);
    for (gsize i = 0; i < g_variant_get_size(ids) / sizeof *id; i++) {
        g_autoptr(WfExample) example = wf_example_get(snapshot->txn, &id[i]);
        if (example)
            wf_intake_label(snapshot, example, inbox, WF_BASIS_TAUGHT);
    }
}

gboolean wf_instructions_follow(WfSnapshot *snapshot, GVariant *instructions, GError **error)
{
    g_autoptr(GVariantIter) rules = NULL;
    g_autoptr(GVariant) kept = NULL;
    gboolean starts_filing;
    g_variant_get(instructions, "(a(ayaay)@ayb)", &rules, &kept, &starts_filing);
    if (g_variant_iter_n_children(rules) > 0 && !append_rules(snapshot, rules, error))
        return FALSE;
    keep_in_inbox(snapshot, kept);
    snapshot->replay = WF_REPLAY_IF_DISORDERED;
    if (!starts_filing || snapshot->options.filing)
        return TRUE;
    snapshot->options.filing = TRUE;
    return wf_option_set(snapshot->txn, "filing", "on", error);
}
