#include "learner/ops/rule-info.h"

#include "learner/core/targets.h"

static void clear_info(void *data)
{
    WfRuleInfo *info = data;
    g_free(info->id);
    g_free(info->folder);
    g_strfreev(info->terms);
    g_free(info->condition);
    g_free(info->unready_concept);
    g_free(info->record.rival);
}

GArray *wf_rule_infos_new(void)
{
    GArray *infos = g_array_new(FALSE, FALSE, sizeof(WfRuleInfo));
    g_array_set_clear_func(infos, clear_info);
    return infos;
}

char *wf_rule_describe(const WfRule *rule)
{
    g_auto(GStrv) clauses = g_new0(char *, rule->terms->len + 1);
    for (guint i = 0; i < rule->terms->len; i++)
        clauses[i] = wf_term_describe(g_ptr_array_index(rule->terms, i));
    return g_strjoinv(" and ", clauses);
}

static guint count_overruled(const WfMatchCounts *matches, guint rule)
{
    const WfRule *rules = (const WfRule *)matches->rules->data;
    guint count = 0;
    for (guint message = 0; message < matches->sorted->len; message++) {
        if (!wf_match_counts_has(matches, message, rule))
            continue;
        guint first = 0;
        while (!wf_match_counts_has(matches, message, first))
            first++;
        count += rules[first].folder != rules[rule].folder;
    }
    return count;
}

void wf_rule_infos_add(GArray *infos, const WfSnapshot *snapshot, const WfMatchCounts *matches,
                       guint rule, guint number)
{
    const WfRule *own = &g_array_index(matches->rules, WfRule, rule);
    const WfFolder *folder = wf_folders_get(snapshot->folders, own->folder);
    WfHold hold = wf_target_hold(snapshot->folders, folder);
    WfRuleInfo info = {
        .number = number,
        .id = number ? wf_rule_id(own) : NULL,
        .folder = g_strdup(folder->name),
        .terms = wf_terms_texts(own->terms),
        .condition = wf_rule_describe(own),
        .record = wf_match_counts_record(matches, rule, snapshot->folders),
        .overruled = number ? count_overruled(matches, rule) : 0,
        .held = wf_hold_is_firm(hold) ? wf_hold_describe(hold) : NULL,
        .unready_concept = g_strdup(wf_rule_unready_concept(own, snapshot->txn)),
    };
    g_array_append_val(infos, info);
}
