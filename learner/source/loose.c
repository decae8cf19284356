#include "learner/source/loose.h"

#include "learner/error.h"
#include "learner/mail/file.h"
#include "learner/source/kind.h"
#include "learner/source/maildir.h"
#include "learner/source/mbox.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#define DECIMAL 10
#define DIGITS "0123456789"
#define SEQUENCES_FILE ".mh_sequences"
#define UNSEEN_SEQUENCE "unseen:"

/* The headers with the flags come among the first. */
#define HEAD_BYTES 4096

static gboolean is_one_message(const char *path)
{
    g_autoptr(GArray) messages = wf_source_messages_new();
    return !wf_mbox_list(path, messages, NULL) || messages->len == 1;
}

gboolean wf_loose_is_message(const char *directory, const char *entry)
{
    g_autofree char *lower = g_ascii_strdown(entry, -1);
    if (*entry != '.' && (g_str_has_suffix(lower, ".eml") || g_str_has_prefix(entry, "msg.")))
        return TRUE;
    /* Cyrus puts a dot after the number. */
    gsize digits = strspn(entry, DIGITS);
    if (digits == 0 || (entry[digits] && !g_str_equal(entry + digits, ".")))
        return FALSE;
    if (wf_file_test_in(directory, SEQUENCES_FILE, G_FILE_TEST_EXISTS))
        return TRUE;
    /* An mbox may be named for a year or a month. */
    g_autofree char *path = g_build_filename(directory, entry, NULL);
    return !wf_mbox_check(path, NULL) ||
           (*entry != '0' && digits < strlen("2019") && is_one_message(path));
}

void wf_loose_read_flags(WfSourceMessage *message)
{
    struct stat status;
    int fd = wf_file_open(message->path, &status, NULL);
    if (fd < 0)
        return;
    g_autoptr(GByteArray) head = wf_file_read(fd, message->path, HEAD_BYTES, HEAD_BYTES, NULL);
    close(fd);
    if (!head)
        return;
    WfByteRange rest = wf_header_start(wf_range_of_array(head));
    for (WfRawHeader field; wf_header_next(&rest, &field);)
        wf_mbox_take_flags(message, &field);
}

/* MH lists the unread messages as numbers and ranges: "unseen: 3 7-9". */
static gboolean is_in_sequence(const char *sequence, guint64 number)
{
    for (char *at = strpbrk(sequence, DIGITS); at; at = strpbrk(at, DIGITS)) {
        guint64 first = g_ascii_strtoull(at, &at, DECIMAL);
        guint64 last = *at == '-' ? g_ascii_strtoull(at + 1, &at, DECIMAL) : first;
        if (first <= number && number <= last)
            return TRUE;
    }
    return FALSE;
}

/* NULL for a directory that is not MH's. */
static char *unseen_sequence(const char *directory)
{
    if (!wf_file_test_in(directory, SEQUENCES_FILE, G_FILE_TEST_EXISTS))
        return NULL;
    g_auto(GStrv) lines = wf_file_lines_in(directory, SEQUENCES_FILE);
    for (GStrv line = lines; *line; line++)
        if (g_str_has_prefix(*line, UNSEEN_SEQUENCE))
            return g_strdup(*line);
    return g_strdup("");
}

static int compare_paths(const void *a, const void *b)
{
    return strverscmp(((const WfSourceMessage *)a)->path, ((const WfSourceMessage *)b)->path);
}

gboolean wf_loose_list(const char *directory, GArray *messages, GError **error)
{
    g_autoptr(GDir) entries = g_dir_open(directory, 0, NULL);
    if (!entries)
        return wf_fail_errno(error, errno, "cannot read %s", directory);
    g_autofree char *unseen = unseen_sequence(directory);
    for (const char *entry; (entry = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(directory, entry, NULL);
        struct stat status;
        if (lstat(path, &status) < 0 || !S_ISREG(status.st_mode) ||
            !wf_loose_is_message(directory, entry))
            continue;
        WfSourceMessage message = wf_maildir_describe(directory, entry, &status);
        if (unseen)
            message.seen = !is_in_sequence(unseen, g_ascii_strtoull(entry, NULL, DECIMAL));
        else
            wf_loose_read_flags(&message);
        g_array_append_val(messages, message);
    }
    g_array_sort(messages, compare_paths);
    return TRUE;
}
