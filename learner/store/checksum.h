/* LMDB keeps no checksums, so each of our records ends in one. These are LMDB's calls
 * for records with checksums. They return its statuses, with MDB_CORRUPTED for any damage. */
#pragma once

#include "learner/store/store.h"

#include <lmdb.h>

/* Stores the record, replacing any with that key. If the same value is stored already, nothing is
 * written, so that the page is not copied. */
int wf_checked_put(MDB_cursor *cursor, WfSlice key, WfSlice value, unsigned flags);

/* Returns MDB_NOTFOUND only after checking the records on both sides of where the key would be. */
int wf_checked_get(MDB_txn *txn, MDB_dbi dbi, WfSlice key, WfSlice *value);

/* `step` is MDB_SET_RANGE, for the first record from `key` on, or MDB_NEXT, for the one after
 * `key`. If that record does not start with the first `fixed` bytes of `key`, the result is
 * MDB_NOTFOUND. */
int wf_checked_step(MDB_cursor *cursor, MDB_cursor_op step, gsize fixed, WfSlice *key,
                    WfSlice *value);

/* Checks LMDB's own list of free pages, which has no checksum: a writer that believed a damaged one
 * would write over sound records. `txn` is a reader's. */
int wf_free_pages_check(MDB_txn *txn, MDB_dbi dbi);
