#include "learner/message.h"
#include "tools/commands.h"
#include "tools/delivery.h"
#include "tools/output.h"

#include <errno.h>
#include <unistd.h>

#define PIECE ((gsize)64 * 1024)

/* Appends up to a piece of standard input. FALSE at its end. */
static gboolean read_piece(GByteArray *bytes)
{
    guint length = bytes->len;
    g_byte_array_set_size(bytes, length + PIECE);
    gsize count = fread(bytes->data + length, 1, PIECE, stdin);
    g_byte_array_set_size(bytes, length + (guint)count);
    return count > 0;
}

static void flush(GString *out)
{
    fwrite(out->str, 1, out->len, stdout);
    g_string_truncate(out, 0);
}

/* Copies what has been read already, and then the rest. */
static void pass_on(GByteArray *bytes, const WfStamp *stamp)
{
    g_autoptr(WfStamper) stamper = wf_stamper_new(stamp);
    g_autoptr(GString) out = g_string_new("");
    do {
        for (gsize at = 0; at < bytes->len; at += PIECE) {
            wf_stamper_feed(stamper, bytes->data + at, MIN(PIECE, bytes->len - at), out);
            flush(out);
        }
        g_byte_array_set_size(bytes, 0);
    } while (read_piece(bytes));
    wf_stamper_finish(stamper, out);
    flush(out);
}

static gboolean run(WfCall *call, GError **error)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    while (bytes->len < WF_MESSAGE_MAX && read_piece(bytes))
        continue;
    g_autoptr(GBytes) message = g_bytes_new_static(bytes->data, bytes->len);
    g_autoptr(WfStamp) stamp = wf_delivery_judge(call, geteuid(), message);
    pass_on(bytes, stamp);
    return !ferror(stdin) || wf_fail_errno(error, errno, "cannot read standard input");
}

const WfCommand wf_command_filter = {
    .name = "filter",
    .summary = "Copy a message, adding the headers that the milter would",
    .details = "For procmail, maildrop and fdm. From standard input to standard output, it\n"
               "changes no byte but those of X-Whyfolder headers. If it cannot judge the\n"
               "message, it says so on standard error and passes the message on all the same.",
    .example = "whyfolder filter <message.eml",
    .run = run,
};
