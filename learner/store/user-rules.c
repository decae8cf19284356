#include "learner/store/user-rules.h"

#include "learner/error.h"

void wf_user_rule_record_clear(WfUserRuleRecord *record)
{
    g_clear_pointer(&record->name, g_free);
    g_clear_pointer(&record->terms, g_strfreev);
}

WfUserRuleRecord wf_user_rule_record_decode(WfSlice value)
{
    g_autoptr(GVariant) variant = wf_slice_record(value, "(uysas)");
    WfUserRuleRecord record;
    g_variant_get(variant, "(uys^as)", &record.folder, &record.emphasis, &record.name,
                  &record.terms);
    return record;
}

static void put(WfTxn *txn, WfTable table, guint32 position, const WfUserRuleRecord *record)
{
    guint32 key = wf_key_rising(position);
    wf_txn_put_record(txn, table, WF_SLICE(key),
                      g_variant_new("(uys^as)", record->folder, record->emphasis,
                                    record->name ? record->name : "", record->terms));
}

GArray *wf_user_rule_records_load(WfTxn *txn, WfTable table)
{
    GArray *records = g_array_new(FALSE, FALSE, sizeof(WfUserRuleRecord));
    g_array_set_clear_func(records, (GDestroyNotify)wf_user_rule_record_clear);
    g_autoptr(WfCursor) cursor = wf_cursor_new(txn, table);
    for (WfSlice value; wf_cursor_next(cursor, NULL, &value);) {
        WfUserRuleRecord record = wf_user_rule_record_decode(value);
        g_array_append_val(records, record);
    }
    return records;
}

static gboolean check_count(WfTable table, guint count, GError **error)
{
    const char *what = table == WF_TABLE_RULES ? "rules" : "groups";
    return count <= WF_USER_RULES_MAX ||
           wf_fail(error, WF_ERROR_USAGE, "a mailbox cannot have more than %u %s",
                   WF_USER_RULES_MAX, table == WF_TABLE_KEYWORDS ? "keywords" : what);
}

gboolean wf_user_rule_records_save(WfTxn *txn, WfTable table, const GArray *records, GError **error)
{
    if (!check_count(table, records->len, error))
        return FALSE;
    wf_txn_clear(txn, table);
    for (guint i = 0; i < records->len; i++)
        put(txn, table, i, &g_array_index(records, WfUserRuleRecord, i));
    return TRUE;
}

gboolean wf_user_rule_record_append(WfTxn *txn, WfTable table, const WfUserRuleRecord *record,
                                    GError **error)
{
    guint count = wf_txn_count(txn, table);
    if (!check_count(table, count + 1, error))
        return FALSE;
    put(txn, table, count, record);
    return TRUE;
}

void wf_user_rule_records_redirect(WfTxn *txn, guint32 from, guint32 to)
{
    static const WfTable tables[] = {WF_TABLE_KEYWORDS, WF_TABLE_RULES};
    for (guint t = 0; t < G_N_ELEMENTS(tables); t++) {
        g_autoptr(GArray) records = wf_user_rule_records_load(txn, tables[t]);
        for (guint i = 0; i < records->len; i++) {
            WfUserRuleRecord *record = &g_array_index(records, WfUserRuleRecord, i);
            if (record->folder == from) {
                record->folder = to;
                put(txn, tables[t], i, record);
            }
        }
    }
}
