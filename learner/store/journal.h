/* The user's last deliberate actions, each with the records as they were before it. */
#pragma once

#include "learner/digest.h"
#include "learner/store/store.h"

#define WF_JOURNAL_LENGTH 200

typedef struct {
    guint32 number; /* never used again, even after the action is undone */
    gint64 time;
    char *description;    /* holds none of a message's words, which must be free to expire */
    gboolean has_message; /* it was about one message, */
    WfId message;         /* this one */
} WfJournalEntry;

/* Commits an action that `undo` can reverse. An action that changed no given record is left out of
 * the journal. */
gboolean wf_journal_commit(WfTxn *txn, const char *description, const WfId *message,
                           GError **error);

/* Commits a change that is not the user's to undo. If it touched the model, earlier actions can no
 * longer be undone by putting the model's old records back. */
gboolean wf_journal_commit_unrecorded(WfTxn *txn, GError **error);

/* A new array of WfJournalEntry, newest first. */
GArray *wf_journal_list(WfTxn *txn);

/* The highest number that any action has had, even one that is no longer in the journal. */
guint32 wf_journal_last_number(WfTxn *txn);

/* Calls `visit` with each given record (tables.h) that the journal holds. */
void wf_journal_each_given(WfTxn *txn, WfChangeFunc visit, void *data);

/* Whether an action changed any of the given records in a table. */
gboolean wf_journal_changed(WfTxn *txn, guint32 number, WfTable table);

/* Drops the model's old records, or the whole journal. */
void wf_journal_drop_models(WfTxn *txn);
void wf_journal_clear(WfTxn *txn);

/* Whether the journal can put back the model as it was before the action. It can if nothing else
 * has been learned since. */
gboolean wf_journal_has_model(WfTxn *txn, guint32 number);

/* Removes an action from the journal, and calls `restore` with each given record as it was before
 * that action. It also puts the model back, if wf_journal_has_model() says that it can. */
void wf_journal_take(WfTxn *txn, guint32 number, WfChangeFunc restore, void *data);

/* The plain way to restore a record; `txn` is the WfTxn. */
gboolean wf_journal_put_back(WfTable table, WfSlice key, const WfSlice *before, void *txn);
