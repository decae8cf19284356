/* The input is a dump. It is refused whole, or gives a store that works and can be dumped again. */
#include "learner/error.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/mailbox.h"

static gboolean restore(WfMailbox *mailbox, const void *data, size_t size, GError **error)
{
    guint messages = 0;
    FILE *in = fmemopen((void *)data, size, "r");
    gboolean restored = wf_restore(mailbox, in, "the input", NULL, &messages, error);
    fclose(in);
    return restored;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(WfMailbox) mailbox = new_mailbox();
    g_autoptr(GError) error = NULL;
    if (!restore(mailbox, data, size, &error)) {
        g_assert_error(error, WF_ERROR, WF_ERROR_DATA);
        g_assert_false(wf_mailbox_is_enrolled(mailbox));
        return 0;
    }

    g_autofree char *dump = dump_of(mailbox);
    g_assert_nonnull(dump);
    look_at(mailbox);
    change(mailbox);
    restore(mailbox, dump, strlen(dump), &error);
    g_assert_no_error(error);
    g_autofree char *again = dump_of(mailbox);
    g_assert_cmpstr(again, ==, dump);
    return 0;
}
