/* Any bytes give an error or a digest that keeps the promises of digest.h. */
#include "learner/mail/limits.h"
#include "learner/message.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

static void check_string(const char *string, gsize limit)
{
    g_assert_cmpuint(strlen(string), <=, limit);
    g_assert_true(g_utf8_validate(string, -1, NULL));
    for (const char *p = string; *p; p = g_utf8_next_char(p))
        g_assert_true(!g_unichar_iscntrl(g_utf8_get_char(p)) ||
                      (*p == '\n' && limit == WF_DIGEST_TEXT_MAX));
}

static void check_names(GStrv names)
{
    for (; *names; names++)
        check_string(*names, WF_NAME_MAX);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static gboolean started;
    if (!started)
        wf_mail_init();
    started = TRUE;

    g_autoptr(GBytes) message = g_bytes_new_static(data, size);
    g_autoptr(WfDigest) digest = wf_digest_read(message, WF_READ_PICTURES, NULL);
    if (!digest)
        return 0;
    check_string(digest->text, WF_DIGEST_TEXT_MAX);
    check_string(digest->subject, WF_LINE_MAX);
    check_names(
        (char *[]){digest->message_id, digest->from, digest->from_name, digest->list, NULL});
    check_names(digest->recipients);
    check_names(digest->references);
    check_names(digest->link_hosts);
    for (guint i = 0; i < digest->attachments->len; i++) {
        const WfAttachment *attachment = &g_array_index(digest->attachments, WfAttachment, i);
        check_names((char *[]){attachment->name, attachment->type, NULL});
    }
    for (guint i = 0; i < digest->documents->len; i++) {
        const WfDocumentPart *part = &g_array_index(digest->documents, WfDocumentPart, i);
        check_string(part->name, WF_NAME_MAX);
        g_assert_cmpuint(part->end, <=, strlen(digest->text));
    }
    if (digest->documents->len > 0) {
        g_autoptr(WfDigest) unopened = wf_digest_read(message, WF_READ_NO_DOCUMENTS, NULL);
        g_assert_true(wf_id_equal(&digest->id, &unopened->id));
    }
    return 0;
}
