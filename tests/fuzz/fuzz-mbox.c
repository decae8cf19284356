/* The messages of any mbox follow one another to its end, and each can be read. */
#include "learner/error.h"
#include "learner/message.h"
#include "learner/source/mbox.h"
#include "tests/fuzz/fuzz.h"

#include <unistd.h>

static void check_messages(const WfSource *source, gint64 size)
{
    g_autoptr(GArray) messages = wf_source_list(source, wf_source_folders(source)->pdata[0], NULL);
    for (guint i = 0; i < messages->len; i++) {
        const WfSourceMessage *message = &g_array_index(messages, WfSourceMessage, i);
        const WfMboxAddress *address = message->address;
        gint64 end =
            i + 1 < messages->len ? ((const WfMboxAddress *)message[1].address)->offset : size;
        /* Each label of a Gmail export has only some of the messages. */
        if (!wf_mbox_starts_as_takeout(message->path))
            g_assert_cmpint(address->offset + address->length, ==, end);
        g_autoptr(GError) error = NULL;
        g_autoptr(GBytes) bytes = wf_source_read(source, message, &error);
        g_assert_true(bytes || g_error_matches(error, WF_ERROR, WF_ERROR_DATA));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static gboolean started;
    if (!started)
        wf_mail_init();
    started = TRUE;

    g_autofree char *path = NULL;
    int fd = g_file_open_tmp(NULL, &path, NULL);
    g_assert_cmpint(write(fd, data, size), ==, size);
    close(fd);
    g_autoptr(WfSource) source = wf_source_open(path, NULL);
    if (source)
        check_messages(source, (gint64)size);
    unlink(path);
    return 0;
}
