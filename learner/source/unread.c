#include "learner/source/unread.h"

#include "learner/mail/file.h"
#include "learner/source/mbox-scan.h"

#include <string.h>
#include <unistd.h>

#define HEAD_BYTES 4096
#define APPLE_STORE "it is in Apple Mail's own format; use Mailbox > Export Mailbox"

static gboolean has_mail_header(WfByteRange head)
{
    for (WfRawHeader field; wf_header_next(&head, &field);)
        if (wf_name_is(field.name, "From") || wf_name_is(field.name, "Received"))
            return TRUE;
    return FALSE;
}

static gboolean has_postmark_later(WfByteRange head)
{
    g_autofree char *text = g_strndup(head.start, wf_range_length(head));
    return g_regex_match_simple("^From \\S+ +\\w{3} \\w{3} +\\d+ \\d\\d:\\d\\d", text,
                                G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

static const char *cause_in(WfByteRange head)
{
    if (wf_range_has_prefix(head, "!BDN"))
        return "it is an Outlook data file; convert it to mbox first, as readpst does";
    if (wf_range_has_prefix(head, "\1\1\1\1"))
        return "it is in MMDF format; convert it to mbox first";
    /* Pictures and other binary files have problems too, but they hold no mail. */
    const char *problem = wf_file_problem(head);
    if (problem)
        return strstr(problem, "unpack") || strstr(problem, ".eml") || strstr(problem, "UTF-16") ||
                       wf_range_has_prefix(head, "From ")
                   ? problem
                   : NULL;
    if (wf_range_has_prefix(head, "From "))
        return "it is an mbox file within a Maildir; import it by its own path";
    if (has_mail_header(head) || has_postmark_later(head))
        return "it holds mail, but does not start with a \"From \" line as an mbox does";
    return NULL;
}

const char *wf_unread_file(const char *path)
{
    if (g_str_has_suffix(path, ".emlx"))
        return APPLE_STORE;
    if (g_str_has_suffix(path, ".tar"))
        return "it is a tar archive; unpack it first";
    struct stat status;
    int fd = wf_file_open(path, &status, NULL);
    if (fd < 0)
        return NULL;
    g_autoptr(GByteArray) head = wf_file_read(fd, path, HEAD_BYTES, HEAD_BYTES, NULL);
    close(fd);
    return head ? cause_in(wf_mbox_skip_preamble(wf_range_of_array(head))) : NULL;
}

const char *wf_unread_directory(const char *path)
{
    if (wf_file_test_in(path, "dbox-Mails", G_FILE_TEST_IS_DIR))
        return "it is in Dovecot's own format; \"whyfolder users add\" reads that through Dovecot";
    if (g_str_has_suffix(path, ".mbox") && !wf_file_test_in(path, "mbox", G_FILE_TEST_EXISTS) &&
        wf_file_test_in(path, "Info.plist", G_FILE_TEST_EXISTS))
        return APPLE_STORE;
    return NULL;
}
