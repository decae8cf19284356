#include "learner/ops/sort/move-record.h"

#define ID "000102030405060708090a0b0c0d0e0f"

/* The record of a sort, as release 0.1 wrote it. */
static GVariant *old_record(const char *inbox, const char *folder)
{
    GVariant *entry = g_variant_new("(s^ay^ay^ay^ayudyud)", ID, inbox, "1.a", folder, "1.a-2", 7,
                                    0.5, WF_STATUS_SUGGEST, 3, 0.25);
    return g_variant_new("(x@a(sayayayayudyud))", (gint64)99, g_variant_new_array(NULL, &entry, 1));
}

static GBytes *bytes_of(GVariant *floating)
{
    g_autoptr(GVariant) value = g_variant_ref_sink(floating);
    return g_variant_get_data_as_bytes(value);
}

static void test_a_sort_of_release_0_1_can_be_undone(void)
{
    static const char *const cases[][3] = {
        {"/m/Mail", "/m/Mail/.Music", "/m/Mail"},
        {"/m/Mail/INBOX", "/m/Mail/INBOX2/Music", "/m/Mail"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GBytes) bytes = bytes_of(old_record(cases[i][0], cases[i][1]));
        g_autoptr(WfMoveRecord) record = wf_move_record_decode(bytes);
        g_assert_cmpstr(record->source, ==, cases[i][2]);
        g_assert_cmpuint(record->entries->len, ==, 1);
        const WfMoveEntry *entry = &g_array_index(record->entries, WfMoveEntry, 0);
        g_autofree char *id = wf_id_to_hex(&entry->id);
        g_assert_cmpstr(id, ==, ID);
        g_assert_cmpstr(entry->from, ==, cases[i][0]);
        g_assert_cmpstr(entry->to, ==, cases[i][1]);
        g_assert_true(g_str_has_suffix(entry->path, "/1.a"));
        g_assert_true(entry->folder == 7 && entry->delivered_folder == 3);
        g_assert_cmpint(entry->delivered_status, ==, WF_STATUS_SUGGEST);
    }
}

static void test_a_log_that_release_0_1_left_open_is_read(void)
{
    g_autoptr(GBytes) bytes =
        bytes_of(g_variant_new("(b@(xa(sayayayayudyud)))", TRUE, old_record("/m", "/m/.Music")));
    g_autoptr(WfMoveRecord) record = wf_move_record_decode_open(bytes);
    g_assert_true(record->undoing && record->time == 99 && record->entries->len == 1);
}

static void test_the_history_holds_no_reason(void)
{
    g_autoptr(GBytes) old = bytes_of(old_record("/m", "/m/.Music"));
    g_autoptr(WfMoveRecord) record = wf_move_record_decode(old);
    g_array_index(record->entries, WfMoveEntry, 0).reason = g_strdup("It says secret.");
    for (int with_reasons = FALSE; with_reasons <= TRUE; with_reasons++) {
        g_autoptr(GBytes) bytes = wf_move_record_encode(record, with_reasons);
        g_autoptr(WfMoveRecord) again = wf_move_record_decode(bytes);
        g_assert_cmpstr(g_array_index(again->entries, WfMoveEntry, 0).reason, ==,
                        with_reasons ? "It says secret." : "");
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/move-record/a-sort-of-release-0.1-can-be-undone",
                    test_a_sort_of_release_0_1_can_be_undone);
    g_test_add_func("/move-record/a-log-that-release-0.1-left-open-is-read",
                    test_a_log_that_release_0_1_left_open_is_read);
    g_test_add_func("/move-record/the-history-holds-no-reason", test_the_history_holds_no_reason);
    return g_test_run();
}
