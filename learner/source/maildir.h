/* One Maildir folder. */
#pragma once

#include "learner/source.h"

#include <sys/stat.h>

gboolean wf_is_maildir(const char *path);

/* Whether its messages lie behind a link, and so may be anyone's. */
gboolean wf_maildir_is_linked(const char *path);

/* Whether the IMAP server lets other users read it. */
gboolean wf_maildir_is_shared(const char *path);

/* The end of a file's name that holds the flags, such as ":2,FS", or the empty end. */
const char *wf_maildir_info(const char *name);

/* A message that is a whole file, with the flags that its name has. */
WfSourceMessage wf_maildir_describe(const char *directory, const char *name,
                                    const struct stat *status);

/* Appends a WfSourceMessage for each regular file of cur/ and new/. */
gboolean wf_maildir_list(const char *path, GArray *messages, GError **error);

/* What follows is in maildir-write.c. Whatever these calls make takes its permissions, and under
 * root its owner, from the directory `like`. */

/* Makes a directory and its parents. */
gboolean wf_maildir_make_directory(const char *path, const char *like, GError **error);

/* Writes a whole file durably, in place of any other. */
gboolean wf_maildir_write_file(const char *path, const char *bytes, gsize size, const char *like,
                               GError **error);

gboolean wf_maildir_create(const char *path, const char *like, GError **error);
gboolean wf_maildir_remove_empty(const char *path);
gboolean wf_maildir_append(const char *path, GBytes *message, GError **error);

/* Makes the changes to a directory's entries durable. */
gboolean wf_maildir_sync(const char *directory, GError **error);
