#include "learner/method/ripper-table.h"

#include "learner/text/key-index.h"

enum {

    MIN_SUPPORT = 2, /* a feature of a single example can teach nothing about another */
};

#define NO_COLUMN G_MAXUINT32

typedef struct {
    guint64 key;
    guint32 support;
    guint32 preference;
    guint32 column;
} Feature;

/* Numbers the distinct features in order of appearance, and writes each cell's number. */
static GArray *number_features(WfRipperTask task, guint32 *cells)
{
    g_auto(WfKeyIndex) numbers = {0};
    GArray *features = g_array_new(FALSE, FALSE, sizeof(Feature));

    wf_key_index_init(&numbers, task.count);
    for (guint row = 0; row < task.count; row++) {
        for (guint i = 0; i < task.examples[row].count; i++) {
            guint64 key = task.examples[row].keys[i];
            guint place = wf_key_index_get(&numbers, key);

            if (place == 0) {
                Feature feature = {key, 0, task.preference ? task.preference(key) : 0, NO_COLUMN};

                place = g_array_append_val(features, feature)->len;
                wf_key_index_add(&numbers, key, place);
            }
            g_array_index(features, Feature, place - 1).support++;
            *cells++ = place - 1;
        }
    }
    return features;
}

static int preferred_first(gconstpointer a, gconstpointer b)
{
    guint32 one = (*(Feature *const *)a)->preference;
    guint32 other = (*(Feature *const *)b)->preference;

    return (one < other) - (one > other);
}

static void choose_columns(WfRipperTable *table, GArray *features)
{
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();

    for (guint i = 0; i < features->len; i++)
        if (g_array_index(features, Feature, i).support >= MIN_SUPPORT)
            g_ptr_array_add(chosen, &g_array_index(features, Feature, i));
    g_ptr_array_sort(chosen, preferred_first);

    guint32 *starts = g_new0(guint32, chosen->len + 1);

    table->columns = chosen->len;
    table->keys = g_new(guint64, chosen->len);
    for (guint column = 0; column < chosen->len; column++) {
        Feature *feature = chosen->pdata[column];

        feature->column = column;
        table->keys[column] = feature->key;
        starts[column + 1] = starts[column] + feature->support;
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

WfRipperTable *wf_ripper_table_new(WfRipperTask task)
{
    WfRipperTable *table = g_new0(WfRipperTable, 1);
    gsize cells = 0;

    for (guint row = 0; row < task.count; row++)
        cells += task.examples[row].count;
    g_assert(cells < G_MAXUINT32);
    table->rows = task.count;
    table->by_row = (WfRipperIndex){g_new0(guint32, task.count + 1), g_new0(guint32, cells + 1)};

    g_autoptr(GArray) features = number_features(task, table->by_row.cells);

    choose_columns(table, features);
    fill_indexes(table, task.examples, features);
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
