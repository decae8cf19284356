/* The records of keywords, rules and groups. Each table is a list, keyed by position. */
#pragma once

#include "learner/store/store.h"

/* Far more than anyone writes by hand. Each message is matched against all of them. */
#define WF_USER_RULES_MAX 2000U

/* The three kinds have one shape, and each uses the fields that it needs. */
typedef struct {
    guint32 folder;  /* of a rule, and of a keyword that is not ignored */
    guint8 emphasis; /* of a keyword */
    char *name;      /* of a group */
    GStrv terms;     /* a keyword has one */
} WfUserRuleRecord;

void wf_user_rule_record_clear(WfUserRuleRecord *record);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WfUserRuleRecord, wf_user_rule_record_clear)

WfUserRuleRecord wf_user_rule_record_decode(WfSlice value);

/* A new array of a table's WfUserRuleRecord, in order. */
GArray *wf_user_rule_records_load(WfTxn *txn, WfTable table);

/* Replaces the table. More than WF_USER_RULES_MAX is WF_ERROR_USAGE. */
gboolean wf_user_rule_records_save(WfTxn *txn, WfTable table, const GArray *records,
                                   GError **error);
gboolean wf_user_rule_record_append(WfTxn *txn, WfTable table, const WfUserRuleRecord *record,
                                    GError **error);

/* Points the records of one folder at another, when an import finds that the two are the same
 * folder. */
void wf_user_rule_records_redirect(WfTxn *txn, guint32 from, guint32 to);
