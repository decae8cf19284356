/* A model that another version laid out is learned again, and never read. */
#include "learner/core/mailbox-private.h"
#include "learner/feedback.h"
#include "learner/history.h"
#include "learner/judge.h"
#include "learner/message.h"
#include "learner/status.h"
#include "learner/store/upkeep.h"

#include <glib/gstdio.h>

static GBytes *mail_about(const char *word, guint number)
{
    char *text = g_strdup_printf("From: ana@%s.example\nSubject: %s\n\n%u\n", word, word, number);
    return g_bytes_new_take(text, strlen(text));
}

static void teach(WfMailbox *mailbox, const char *folder)
{
    g_autoptr(GBytes) message = mail_about(folder, 1);
    g_autoptr(WfDigest) digest = wf_digest_read(message, WF_READ_TEXT, NULL);
    g_autoptr(GPtrArray) digests = g_ptr_array_new();
    g_auto(WfLearned) learned = {0};
    g_ptr_array_add(digests, digest);
    g_assert_true(wf_learn(mailbox, folder, digests, "a test", &learned, NULL, NULL));
}

static void assert_learned(WfMailbox *mailbox, guint examples)
{
    g_autoptr(WfJudge) judge = wf_judge_new();
    g_autoptr(GBytes) message = mail_about("Garden", 2);
    g_autoptr(WfVerdict) verdict = wf_judge_message(judge, mailbox, message, NULL);
    g_autoptr(WfMailboxStatus) status = wf_status(mailbox, NULL);
    g_assert_nonnull(verdict);
    g_assert_cmpuint(status->examples, ==, examples);
}

static void make_outdated(WfMailbox *mailbox)
{
    guint64 other = 1;
    WfTxn *txn = wf_txn_begin(mailbox->store, WF_TXN_WRITE, NULL);
    wf_txn_put(txn, WF_TABLE_MODEL, wf_slice_text("layout"), WF_SLICE(other));
    wf_txn_put(txn, WF_TABLE_MODEL, wf_slice_text("state"), wf_slice_text("of another size"));
    g_assert_true(wf_txn_commit(txn, NULL));
    wf_txn_free(txn);

    /* A reader gives verdicts meanwhile, also when it comes back for a second message. */
    g_autoptr(WfJudge) judge = wf_judge_new();
    for (guint number = 2; number < 4; number++) {
        g_autoptr(GBytes) message = mail_about("Travel", number);
        g_autoptr(WfVerdict) verdict = wf_judge_message(judge, mailbox, message, NULL);
        g_assert_nonnull(verdict);
        g_assert_cmpstr(verdict->guess, ==, "Travel");
    }
}

static void undo(WfMailbox *mailbox)
{
    g_autoptr(WfHistoryEntry) entry = wf_undo(mailbox, 0, NULL);
    g_assert_nonnull(entry);
}

static void test_any_change_learns_it_again(void)
{
    g_autofree char *home = g_dir_make_tmp("whyfolder-layout-XXXXXX", NULL);
    g_autoptr(WfSettings) settings = wf_settings_load("/dev/null", home, NULL);
    g_autoptr(WfMailbox) mailbox = wf_mailbox_open(settings, "bo", WF_OPEN_ENROL, NULL);
    teach(mailbox, "Garden");
    teach(mailbox, "Travel");
    teach(mailbox, "Music");

    make_outdated(mailbox);
    undo(mailbox);
    assert_learned(mailbox, 2);

    make_outdated(mailbox);
    teach(mailbox, "Bills");
    assert_learned(mailbox, 3);
    undo(mailbox);
    assert_learned(mailbox, 2);
    undo(mailbox);
    assert_learned(mailbox, 1);

    g_assert_true(wf_store_remove(wf_store_directory(mailbox->store), NULL));
    g_assert_no_errno(g_rmdir(home));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    wf_mail_init();
    g_test_add_func("/layout/any-change-learns-it-again", test_any_change_learns_it_again);
    return g_test_run();
}
