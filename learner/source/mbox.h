/* One mbox file. */
#pragma once

#include "learner/mail/header.h"
#include "learner/source.h"

/* The address of a message in an mbox. */
typedef struct {
    gint64 offset, length;
    char labels[]; /* the raw value of X-Gmail-Labels, or nothing */
} WfMboxAddress;

/* Fails, naming the cause, unless the file is empty or starts as an mbox does. */
gboolean wf_mbox_check(const char *path, GError **error);

/* Whether the first message starts with the headers that Google Takeout adds. */
gboolean wf_mbox_starts_as_takeout(const char *path);

/* Appends a WfSourceMessage for each message, in little memory whatever the file's size. */
gboolean wf_mbox_list(const char *path, GArray *messages, GError **error);

/* Reads a listed message from the open file, less its "From " line and the quoting of others. */
GByteArray *wf_mbox_read(int fd, const WfSourceMessage *message, GError **error);

/* Appends a copy of a listed message to an array from wf_source_messages_new(). */
void wf_mbox_add_copy(GArray *messages, const WfSourceMessage *message);

static inline const char *wf_mbox_labels(const WfSourceMessage *message)
{
    return ((const WfMboxAddress *)message->address)->labels;
}

/* Sets the message's flags, if the header is one in which a mail program keeps them. */
void wf_mbox_take_flags(WfSourceMessage *message, const WfRawHeader *field);
