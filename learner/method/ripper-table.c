#include "learner/method/ripper-table.h"

enum {

    MIN_SUPPORT = 2, /* a feature of a single example can teach nothing about another */
};

#define NO_COLUMN G_MAXUINT32

typedef struct {
    guint64 key;
    guint32 support;
    guint32 column;
} Feature;

/* Numbers the distinct features in order of appearance, and writes each cell's number. */
static GArray *number_features(const WfRipperExample *examples, guint count, guint32 *cells)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new(g_int64_hash, g_int64_equal);
    GArray *features = g_array_new(FALSE, FALSE, sizeof(Feature));

    for (guint row = 0; row < count; row++) {
        for (guint i = 0; i < examples[row].count; i++) {
            const guint64 *key = &examples[row].keys[i];
            guint place = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, key));

            if (place == 0) {
                Feature feature = {*key, 0, NO_COLUMN};

                g_array_append_val(features, feature);
                place = features->len;
                g_hash_table_insert(numbers, (gpointer)key, GUINT_TO_POINTER(place));
            }
            g_array_index(features, Feature, place - 1).support++;
            *cells++ = place - 1;
        }
    }
    return features;
}

static void choose_columns(WfRipperTable *table, GArray *features)
{
    guint32 *starts = g_new0(guint32, features->len + 1);

    table->keys = g_new(guint64, features->len);
    for (guint i = 0; i < features->len; i++) {
        Feature *feature = &g_array_index(features, Feature, i);

        if (feature->support < MIN_SUPPORT)
            continue;
        feature->column = table->columns++;
        table->keys[feature->column] = feature->key;
        starts[table->columns] = starts[feature->column] + feature->support;
    }
    table->by_column = (WfRipperIndex){starts, g_new(guint32, starts[table->columns] + 1)};
}

/* Turns the feature numbers in `by_row` into columns, in place, and fills `by_column`. */
static void fill_indexes(WfRipperTable *table, const WfRipperExample *examples,
                         const GArray *features)
{
    g_autofree guint32 *next =
        g_memdup2(table->by_column.starts, (table->columns + 1) * sizeof(guint32));
    const guint32 *number = table->by_row.cells;
    guint32 kept = 0;

    for (guint row = 0; row < table->rows; row++) {
        for (guint i = 0; i < examples[row].count; i++) {
            guint32 column = g_array_index(features, Feature, *number++).column;

            if (column == NO_COLUMN)
                continue;
            table->by_row.cells[kept++] = column;
            table->by_column.cells[next[column]++] = row;
        }
        table->by_row.starts[row + 1] = kept;
    }
}

WfRipperTable *wf_ripper_table_new(const WfRipperExample *examples, guint count)
{
    WfRipperTable *table = g_new0(WfRipperTable, 1);
    gsize cells = 0;

    for (guint row = 0; row < count; row++)
        cells += examples[row].count;
    g_assert(cells < G_MAXUINT32);
    table->rows = count;
    table->by_row = (WfRipperIndex){g_new0(guint32, count + 1), g_new0(guint32, cells + 1)};

    g_autoptr(GArray) features = number_features(examples, count, table->by_row.cells);

    choose_columns(table, features);
    fill_indexes(table, examples, features);
    return table;
}

void wf_ripper_table_free(WfRipperTable *table)
{
    g_free(table->keys);
    g_free(table->by_row.starts);
    g_free(table->by_row.cells);
    g_free(table->by_column.starts);
    g_free(table->by_column.cells);
    g_free(table);
}

static gsize size_of_rows(guint words)
{
    return sizeof(WfRows) + words * sizeof(guint64);
}

static guint64 bit_of(guint row)
{
    return G_GUINT64_CONSTANT(1) << (row % WF_ROWS_PER_WORD);
}

WfRows *wf_rows_none(const WfRipperTable *table)
{
    guint words = table->rows / WF_ROWS_PER_WORD + 1;
    WfRows *rows = g_malloc0(size_of_rows(words));

    rows->words = words;
    return rows;
}

WfRows *wf_rows_all(const WfRipperTable *table)
{
    WfRows *rows = wf_rows_none(table);

    for (guint i = 0; i + 1 < rows->words; i++)
        rows->bits[i] = G_MAXUINT64;
    rows->bits[rows->words - 1] = bit_of(table->rows) - 1;
    return rows;
}

WfRows *wf_rows_copy(const WfRows *rows)
{
    return g_memdup2(rows, size_of_rows(rows->words));
}

void wf_rows_add(WfRows *rows, guint row)
{
    rows->bits[row / WF_ROWS_PER_WORD] |= bit_of(row);
}

void wf_rows_unite(WfRows *rows, const WfRows *other)
{
    for (guint i = 0; i < rows->words; i++)
        rows->bits[i] |= other->bits[i];
}

void wf_rows_intersect(WfRows *rows, const WfRows *other)
{
    for (guint i = 0; i < rows->words; i++)
        rows->bits[i] &= other->bits[i];
}

void wf_rows_subtract(WfRows *rows, const WfRows *other)
{
    for (guint i = 0; i < rows->words; i++)
        rows->bits[i] &= ~other->bits[i];
}

gboolean wf_rows_contain(const WfRows *rows, guint row)
{
    return (rows->bits[row / WF_ROWS_PER_WORD] & bit_of(row)) != 0;
}

guint wf_rows_count(const WfRows *rows)
{
    return wf_rows_count_shared(rows, rows);
}

guint wf_rows_count_shared(const WfRows *rows, const WfRows *other)
{
    guint count = 0;

    for (guint i = 0; i < rows->words; i++)
        count += __builtin_popcountll(rows->bits[i] & other->bits[i]);
    return count;
}

void wf_rows_narrow(WfRows *rows, const WfRipperTable *table, WfRipperTest test)
{
    const WfRipperIndex *index = &table->by_column;
    g_autofree WfRows *having = wf_rows_none(table);

    for (guint32 i = index->starts[test.column]; i < index->starts[test.column + 1]; i++)
        wf_rows_add(having, index->cells[i]);
    if (test.absent)
        wf_rows_subtract(rows, having);
    else
        wf_rows_intersect(rows, having);
}
