/* Files that should hold mail. */
#pragma once

#include "learner/mail/header.h"

#include <sys/stat.h>

/* Opens a regular file for reading, and never waits on a FIFO. -1 on failure. */
int wf_file_open(const char *path, struct stat *status, GError **error);

/* Reads up to the end of the file or `limit` bytes. `expected` is only a hint. */
GByteArray *wf_file_read(int fd, const char *name, gsize expected, gsize limit, GError **error);

/* Why a file that starts so cannot be mail, as in "it is empty", or NULL if nothing shows. */
const char *wf_file_problem(WfSpan start);
