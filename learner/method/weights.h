/* For each feature, how many examples had it and a whole-number weight for some of the folders.
 * Rows are read from the store when first wanted and then kept in memory. */
#pragma once

#include "learner/store/store.h"

typedef struct {
    guint32 folder;
    gint32 weight;
} WfCell;

typedef struct {
    guint64 key;
    guint32 examples;
    guint32 count : 31; /* of cells; none has weight 0, and they are in order of folder */
    guint32 changed : 1;
    WfCell *cells;
} WfRow;

typedef struct WfWeights WfWeights;

WfWeights *wf_weights_new(WfTable table);
void wf_weights_free(WfWeights *weights);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfWeights, wf_weights_free)

/* Never NULL: an unknown feature has an empty row. It lasts as long as `weights`. */
WfRow *wf_weights_row(WfWeights *weights, WfTxn *txn, guint64 key);

guint wf_weights_in_memory(const WfWeights *weights);

/* Writes the rows that have changed. */
void wf_weights_save(WfWeights *weights, WfTxn *txn);

/* Reads the next saved row from a cursor on their table, over `row`, which starts as zeros. FALSE
 * at the end, when it has freed the cells. */
gboolean wf_row_next(WfTxn *txn, WfCursor *cursor, WfRow *row);

gint32 wf_row_weight(const WfRow *row, guint32 folder);
void wf_row_add_weight(WfRow *row, guint32 folder, gint32 amount);
void wf_row_add_examples(WfRow *row, int amount);
