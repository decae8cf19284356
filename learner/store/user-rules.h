/* The records of keywords, rules and groups. Each table is a list, keyed by position. */
#pragma once

#include "learner/store/store.h"

/* Far more than anyone writes by hand. Each message is matched against all of them. */
#define WF_ADVICE_MAX 2000U

/* The three kinds have one shape, and each uses the fields that it needs. */
typedef struct {
    guint32 folder;  /* of a rule, and of a keyword that is not ignored */
    guint8 emphasis; /* of a keyword */
    char *name;      /* of a group */
    GStrv terms;     /* a keyword has one */
} WfAdviceRecord;

void wf_advice_record_clear(WfAdviceRecord *record);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WfAdviceRecord, wf_advice_record_clear)

WfAdviceRecord wf_advice_record_decode(WfSlice value);

/* A new array of a table's WfAdviceRecord, in order. */
GArray *wf_advice_records_load(WfTxn *txn, WfTable table);

/* Replaces the table. More than WF_ADVICE_MAX is WF_ERROR_USAGE. */
gboolean wf_advice_records_save(WfTxn *txn, WfTable table, const GArray *records, GError **error);
gboolean wf_advice_record_append(WfTxn *txn, WfTable table, const WfAdviceRecord *record,
                                 GError **error);

/* For two folders that turn out to be one. */
void wf_advice_records_redirect(WfTxn *txn, guint32 from, guint32 to);
