/* Recognising an mbox, and reading one of its messages. mbox-scan.c finds where they lie. */
#include "learner/source/mbox.h"

#include "learner/error.h"
#include "learner/mail/file.h"
#include "learner/message.h"
#include "learner/source/mbox-scan.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#define HEAD_BYTES 4096
#define HEXADECIMAL 16

enum {
    /* Bits of Thunderbird's X-Mozilla-Status. */
    MOZILLA_READ = 0x1,
    MOZILLA_EXPUNGED = 0x8,
    /* A bit of its X-Mozilla-Status2: deleted on the IMAP server, but still in the file. */
    MOZILLA_IMAP_DELETED = 0x200000,
};

static GByteArray *read_head(const char *path, GError **error)
{
    struct stat status;
    int fd = wf_file_open(path, &status, error);
    if (fd < 0)
        return NULL;
    GByteArray *bytes = wf_file_read(fd, path, HEAD_BYTES, HEAD_BYTES, error);
    close(fd);
    return bytes;
}

gboolean wf_mbox_check(const char *path, GError **error)
{
    g_autoptr(GByteArray) bytes = read_head(path, error);
    if (!bytes)
        return FALSE;
    WfByteRange start = wf_mbox_skip_preamble(wf_range_of_array(bytes));
    const char *problem = wf_file_problem(start);
    if (start.start == start.end || (!problem && wf_range_has_prefix(start, "From ")))
        return TRUE;
    return wf_fail(error, WF_ERROR_DATA, "%s is not an mbox file: %s", path,
                   problem ? problem : "it does not start with a \"From \" line");
}

gboolean wf_mbox_starts_as_takeout(const char *path)
{
    g_autoptr(GByteArray) bytes = read_head(path, NULL);
    if (!bytes)
        return FALSE;
    WfByteRange rest = wf_header_start(wf_mbox_skip_preamble(wf_range_of_array(bytes)));
    for (WfRawHeader field; wf_header_next(&rest, &field);)
        if (wf_name_is(field.name, "X-GM-THRID") || wf_name_is(field.name, "X-Gmail-Labels"))
            return TRUE;
    return FALSE;
}

void wf_mbox_take_flags(WfSourceMessage *message, const WfRawHeader *field)
{
    g_autofree char *value = g_strndup(field->value.start, wf_range_length(field->value));
    guint64 bits = g_ascii_strtoull(value, NULL, HEXADECIMAL);
    if (wf_name_is(field->name, "Status")) {
        message->seen |= strchr(value, 'R') != NULL;
    } else if (wf_name_is(field->name, "X-Status")) {
        message->deleted |= strpbrk(value, "DT") != NULL;
    } else if (wf_name_is(field->name, "X-Mozilla-Status")) {
        message->seen |= (bits & MOZILLA_READ) != 0;
        message->deleted |= (bits & MOZILLA_EXPUNGED) != 0;
    } else if (wf_name_is(field->name, "X-Mozilla-Status2")) {
        message->deleted |= (bits & MOZILLA_IMAP_DELETED) != 0;
    }
}

void wf_mbox_add_copy(GArray *messages, const WfSourceMessage *message)
{
    WfSourceMessage copy = *message;
    copy.path = g_strdup(message->path);
    copy.address =
        g_memdup2(message->address, sizeof(WfMboxAddress) + strlen(wf_mbox_labels(message)) + 1);
    g_array_append_val(messages, copy);
}

static gboolean is_quoted_from(WfByteRange line)
{
    const char *start = line.start;
    while (line.start < line.end && *line.start == '>')
        line.start++;
    return line.start > start && wf_range_has_prefix(line, "From ");
}

static void unwrap(GByteArray *bytes)
{
    WfByteRange rest = wf_range_of_array(bytes);
    wf_range_take_line(&rest);
    gsize length = 0;
    while (rest.start < rest.end) {
        WfByteRange line = wf_range_take_line(&rest);
        if (rest.start == rest.end && wf_line_is_empty(line))
            break;
        line.start += is_quoted_from(line);
        memmove(bytes->data + length, line.start, wf_range_length(line));
        length += wf_range_length(line);
    }
    g_byte_array_set_size(bytes, length);
}

GByteArray *wf_mbox_read(int fd, const WfSourceMessage *message, GError **error)
{
    const WfMboxAddress *address = message->address;
    gsize length = MIN(address->length, WF_MESSAGE_MAX);
    if (lseek(fd, address->offset, SEEK_SET) < 0) {
        wf_fail_errno(error, errno, "cannot read %s", message->path);
        return NULL;
    }
    g_autoptr(GByteArray) bytes = wf_file_read(fd, message->path, length, length, error);
    if (!bytes)
        return NULL;
    if (bytes->len < length || !wf_range_has_prefix(wf_range_of_array(bytes), "From ")) {
        wf_fail(error, WF_ERROR_BUSY, "%s changed while it was being read", message->path);
        return NULL;
    }
    unwrap(bytes);
    return g_steal_pointer(&bytes);
}
