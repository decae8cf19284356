/* Any text makes safe headers, and stamping any message changes nothing but our headers. */
#include "learner/stamp.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

enum {
    LINE_LIMIT = 998
};

static void check_header(const WfHeader *header)
{
    g_auto(GStrv) lines = g_strsplit(header->value, "\n\t", -1);
    for (GStrv line = lines; *line; line++) {
        g_assert_cmpuint(strlen(header->name) + strlen(": ") + strlen(*line), <=, LINE_LIMIT);
        g_assert_true(g_ascii_isgraph(**line));
        for (const char *p = *line; *p; p++)
            g_assert_true(g_ascii_isprint(*p));
    }
}

static GString *apply(const WfStamp *stamp, const void *message, gsize length, gsize piece)
{
    g_autoptr(WfStamper) stamper = wf_stamper_new(stamp);
    GString *out = g_string_new(NULL);
    for (gsize done = 0; done < length; done += piece)
        wf_stamper_feed(stamper, (const char *)message + done, MIN(piece, length - done), out);
    wf_stamper_finish(stamper, out);
    return out;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_strndup((const char *)data, size);
    WfStamp stamp = {WF_STATUS_FILE, text, text, text, 0.5, (char *[]){text, NULL}, '.', FALSE};
    g_autoptr(GArray) headers = wf_stamp_headers(&stamp);
    for (guint i = 0; i < headers->len; i++)
        check_header(&g_array_index(headers, WfHeader, i));

    g_autoptr(GString) stamped = apply(&stamp, data, size, 1 + size % 100);
    g_autoptr(GString) unstamped = apply(NULL, stamped->str, stamped->len, stamped->len);
    g_autoptr(GString) cleaned = apply(NULL, data, size, size);
    g_assert_true(g_string_equal(unstamped, cleaned));
    if (!memchr(data, 'w', size) && !memchr(data, 'W', size))
        g_assert_cmpmem(cleaned->str, cleaned->len, data, size);
    return 0;
}
