/* The lines of a dump for groups, keywords and rules. Their terms are checked when all are in. */
#include "learner/ops/dump/section.h"

#include "learner/core/user-rules.h"
#include "learner/error.h"

static gboolean restore_terms(json_t *array, GStrv *terms, GError **error)
{
    gsize count = json_array_size(array);
    *terms = g_new0(char *, count + 1);
    for (gsize i = 0; i < count; i++)
        if (!((*terms)[i] = g_strdup(json_string_value(json_array_get(array, i)))))
            return wf_fail(error, WF_ERROR_DATA, "a term is not text");
    return count > 0 || wf_fail(error, WF_ERROR_DATA, "\"terms\" is empty or not a list");
}

static json_t *dump_group(G_GNUC_UNUSED WfSnapshot *snapshot, G_GNUC_UNUSED WfSlice key,
                          WfSlice value)
{
    g_auto(WfUserRuleRecord) record = wf_user_rule_record_decode(value);
    return json_pack("{ss so}", "name", record.name, "terms", wf_dump_texts(record.terms));
}

static gboolean restore_group(WfSnapshot *snapshot, json_t *line, GError **error)
{
    const char *name;
    json_t *terms;
    if (!wf_dump_unpack(line, error, "{ss so}", "name", &name, "terms", &terms))
        return FALSE;
    g_auto(WfUserRuleRecord) record = {.folder = WF_NO_FOLDER, .name = g_strdup(name)};
    return restore_terms(terms, &record.terms, error) &&
           wf_user_rule_record_append(snapshot->txn, WF_TABLE_GROUPS, &record, error);
}

const WfSection wf_section_group = {"group", WF_TABLE_GROUPS, dump_group, restore_group};

static json_t *dump_keyword(WfSnapshot *snapshot, G_GNUC_UNUSED WfSlice key, WfSlice value)
{
    g_auto(WfUserRuleRecord) record = wf_user_rule_record_decode(value);
    if (record.emphasis >= WF_EMPHASES || !record.terms[0]) {
        wf_txn_damaged(snapshot->txn, "a keyword");
        return NULL;
    }
    return json_pack("{so ss ss}", "folder", wf_dump_folder(snapshot, record.folder), "term",
                     record.terms[0], "emphasis", wf_emphasis_name(record.emphasis));
}

static gboolean restore_keyword(WfSnapshot *snapshot, json_t *line, GError **error)
{
    json_t *folder;
    char *terms[2] = {NULL};
    const char *emphasis;
    WfUserRuleRecord record = {.terms = terms};
    if (!wf_dump_unpack(line, error, "{so ss ss}", "folder", &folder, "term", &terms[0], "emphasis",
                        &emphasis) ||
        !wf_restore_folder(snapshot, folder, &record.folder, error))
        return FALSE;
    for (; record.emphasis < WF_EMPHASES; record.emphasis++)
        if (g_str_equal(emphasis, wf_emphasis_name(record.emphasis)))
            return wf_user_rule_record_append(snapshot->txn, WF_TABLE_KEYWORDS, &record, error);
    return wf_fail(error, WF_ERROR_DATA, "\"%s\" is no emphasis", emphasis);
}

const WfSection wf_section_keyword = {"keyword", WF_TABLE_KEYWORDS, dump_keyword, restore_keyword};

static json_t *dump_rule(WfSnapshot *snapshot, G_GNUC_UNUSED WfSlice key, WfSlice value)
{
    g_auto(WfUserRuleRecord) record = wf_user_rule_record_decode(value);
    return json_pack("{so so}", "folder", wf_dump_folder(snapshot, record.folder), "terms",
                     wf_dump_texts(record.terms));
}

static gboolean restore_rule(WfSnapshot *snapshot, json_t *line, GError **error)
{
    json_t *folder;
    json_t *terms;
    g_auto(WfUserRuleRecord) record = {0};
    return wf_dump_unpack(line, error, "{so so}", "folder", &folder, "terms", &terms) &&
           wf_restore_folder(snapshot, folder, &record.folder, error) &&
           restore_terms(terms, &record.terms, error) &&
           wf_user_rule_record_append(snapshot->txn, WF_TABLE_RULES, &record, error);
}

const WfSection wf_section_rule = {"rule", WF_TABLE_RULES, dump_rule, restore_rule};
