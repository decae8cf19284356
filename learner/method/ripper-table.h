/* RIPPER's examples, indexed by row and by column, and sets of them. */
#pragma once

#include "learner/method/ripper.h"

/* Row `r` has the columns cells[starts[r]] to cells[starts[r + 1] - 1], or the other way round. */
typedef struct {
    guint32 *starts;
    guint32 *cells;
} WfRipperIndex;

/* A row is an example, and a column is a feature that at least two of them have. Columns
 * are in order of preference. */
typedef struct {
    guint rows;
    guint columns;
    guint64 *keys; /* by column */
    WfRipperIndex by_row;
    WfRipperIndex by_column;
} WfRipperTable;

WfRipperTable *wf_ripper_table_new(WfRipperTask task);
void wf_ripper_table_free(WfRipperTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfRipperTable, wf_ripper_table_free)

enum {
    WF_ROWS_PER_WORD = 64
};

/* A set of rows, a bit each. Free it with g_free(). */
typedef struct {
    guint words;
    guint64 bits[];
} WfRows;

WfRows *wf_rows_none(const WfRipperTable *table);
WfRows *wf_rows_all(const WfRipperTable *table);
WfRows *wf_rows_copy(const WfRows *rows);

void wf_rows_add(WfRows *rows, guint row);
void wf_rows_intersect(WfRows *rows, const WfRows *other);
void wf_rows_subtract(WfRows *rows, const WfRows *other);

gboolean wf_rows_contain(const WfRows *rows, guint row);
guint wf_rows_count(const WfRows *rows);
guint wf_rows_count_shared(const WfRows *rows, const WfRows *other);

typedef struct {
    guint32 column;
    gboolean absent;
} WfRipperTest;

/* Keeps the rows that pass `test`. */
void wf_rows_narrow(WfRows *rows, const WfRipperTable *table, WfRipperTest test);
