#include "learner/store/journal.h"

#include <glib/gstdio.h>

typedef struct {
    char *parent, *directory;
    WfStore *store;
} Fixture;

static void set_up(Fixture *fixture, G_GNUC_UNUSED const void *data)
{
    fixture->parent = g_dir_make_tmp("whyfolder-store-XXXXXX", NULL);
    fixture->directory = g_build_filename(fixture->parent, "user", NULL);
    fixture->store = wf_store_open(fixture->directory, TRUE, NULL);
}

static void tear_down(Fixture *fixture, G_GNUC_UNUSED const void *data)
{
    g_autofree char *file = g_build_filename(fixture->directory, "data.mdb", NULL);
    g_autofree char *lock = g_build_filename(fixture->directory, "lock.mdb", NULL);
    wf_store_free(fixture->store);
    g_remove(file);
    g_remove(lock);
    g_remove(fixture->directory);
    g_assert_no_errno(g_remove(fixture->parent));
    g_free(fixture->directory);
    g_free(fixture->parent);
}

/* Each character of `keys` is a key, and gets `value`. */
static void put_each(WfTxn *txn, WfTable table, const char *keys, const char *value)
{
    for (; *keys; keys++)
        wf_txn_put(txn, table, WF_SLICE(*keys), wf_slice_text(value));
}

static void store_each(WfStore *store, WfTable table, const char *keys, const char *value)
{
    g_autoptr(WfTxn) txn = wf_txn_begin(store, WF_TXN_WRITE, NULL);
    put_each(txn, table, keys, value);
    g_assert_true(wf_journal_commit(txn, keys, NULL, NULL));
}

static void assert_holds(WfTxn *txn, WfTable table, const char *expected)
{
    g_autoptr(GString) found = g_string_new("");
    g_autoptr(WfCursor) cursor = wf_cursor_new(txn, table);
    WfSlice key;
    WfSlice value;
    while (wf_cursor_next(cursor, &key, &value)) {
        g_string_append_len(found, key.data, (gssize)key.size);
        g_string_append_len(found, value.data, (gssize)value.size);
    }
    g_assert_cmpstr(found->str, ==, expected);
}

static void assert_stored(WfStore *store, WfTable table, const char *expected)
{
    g_autoptr(WfTxn) txn = wf_txn_begin(store, WF_TXN_READ, NULL);
    assert_holds(txn, table, expected);
}

static void test_changes_merge_with_what_is_stored(Fixture *fixture, G_GNUC_UNUSED const void *data)
{
    store_each(fixture->store, WF_TABLE_EXAMPLES, "bdf", "1");
    store_each(fixture->store, WF_TABLE_FOLDERS, "z", "1");
    g_autoptr(WfTxn) txn = wf_txn_begin(fixture->store, WF_TXN_WRITE, NULL);
    put_each(txn, WF_TABLE_EXAMPLES, "adg", "2");
    wf_txn_delete(txn, WF_TABLE_EXAMPLES, wf_slice_text("f"));
    wf_txn_delete(txn, WF_TABLE_EXAMPLES, wf_slice_text("c"));
    assert_holds(txn, WF_TABLE_EXAMPLES, "a2b1d2g2");
    g_assert_true(wf_txn_commit(txn, NULL));
    assert_stored(fixture->store, WF_TABLE_EXAMPLES, "a2b1d2g2");
}

static void test_clearing_spares_other_tables(Fixture *fixture, G_GNUC_UNUSED const void *data)
{
    store_each(fixture->store, WF_TABLE_EXAMPLES, "abcd", "1");
    store_each(fixture->store, WF_TABLE_FOLDERS, "a", "1");
    g_autoptr(WfTxn) txn = wf_txn_begin(fixture->store, WF_TXN_WRITE, NULL);
    put_each(txn, WF_TABLE_EXAMPLES, "e", "2");
    wf_txn_clear(txn, WF_TABLE_EXAMPLES);
    put_each(txn, WF_TABLE_EXAMPLES, "c", "1");
    g_assert_true(wf_txn_commit(txn, NULL));
    assert_stored(fixture->store, WF_TABLE_EXAMPLES, "c1");
    assert_stored(fixture->store, WF_TABLE_FOLDERS, "a1");
}

static void test_a_trial_leaves_nothing(Fixture *fixture, G_GNUC_UNUSED const void *data)
{
    WfTxn *txn = wf_txn_begin(fixture->store, WF_TXN_WRITE, NULL);
    put_each(txn, WF_TABLE_EXAMPLES, "a", "1");
    wf_txn_free(txn);
    g_assert_false(g_file_test(fixture->directory, G_FILE_TEST_EXISTS));
}

static void test_it_grows_by_itself(Fixture *fixture, G_GNUC_UNUSED const void *data)
{
    /* Just over half a page, which wastes the most. */
    g_autofree char *value = g_strnfill(2100, 'x');
    for (guint32 count = 10; count <= 10000; count *= 10) {
        g_autoptr(WfTxn) txn = wf_txn_begin(fixture->store, WF_TXN_WRITE, NULL);
        for (guint32 key = count; key < 2 * count; key++)
            wf_txn_put(txn, WF_TABLE_DIGESTS, WF_SLICE(key), wf_slice_text(value));
        g_assert_true(wf_txn_commit(txn, NULL));
    }
    g_assert_cmpuint(wf_store_size(fixture->store), >, 20000000);
    g_assert_true(wf_store_is_current(fixture->store));
}

static void test_the_journal_is_bounded(Fixture *fixture, G_GNUC_UNUSED const void *data)
{
    for (guint i = 0; i < WF_JOURNAL_LENGTH + 5; i++)
        store_each(fixture->store, WF_TABLE_OPTIONS, "a", i % 2 ? "odd" : "even");
    g_autoptr(WfTxn) txn = wf_txn_begin(fixture->store, WF_TXN_READ, NULL);
    g_autoptr(GArray) actions = wf_journal_list(txn);
    g_assert_cmpuint(actions->len, ==, WF_JOURNAL_LENGTH);
    g_assert_cmpuint(g_array_index(actions, WfJournalEntry, 0).number, ==, WF_JOURNAL_LENGTH + 5);
    assert_holds(txn, WF_TABLE_OPTIONS, "aeven");
    wf_journal_take(txn, WF_JOURNAL_LENGTH + 5, wf_journal_put_back, txn);
    assert_holds(txn, WF_TABLE_OPTIONS, "aodd");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add("/store/changes-merge-with-what-is-stored", Fixture, NULL, set_up,
               test_changes_merge_with_what_is_stored, tear_down);
    g_test_add("/store/clearing-spares-other-tables", Fixture, NULL, set_up,
               test_clearing_spares_other_tables, tear_down);
    g_test_add("/store/a-trial-leaves-nothing", Fixture, NULL, set_up, test_a_trial_leaves_nothing,
               tear_down);
    g_test_add("/store/it-grows-by-itself", Fixture, NULL, set_up, test_it_grows_by_itself,
               tear_down);
    g_test_add("/store/the-journal-is-bounded", Fixture, NULL, set_up, test_the_journal_is_bounded,
               tear_down);
    return g_test_run();
}
