/* Files that should hold mail. */
#pragma once

#include "learner/mail/header.h"

#include <sys/stat.h>

/* Opens a regular file for reading, but no link to one, and never waits on a FIFO. -1 on failure.
 */
int wf_file_open(const char *path, struct stat *status, GError **error);

/* Reads up to the end of the file or `limit` bytes. `expected` is only a hint. */
GByteArray *wf_file_read(int fd, const char *name, gsize expected, gsize limit, GError **error);

/* Given the start of a file, says why it cannot be mail, as in "it is empty". NULL if it may be
 * mail. */
const char *wf_file_problem(WfByteRange start);

/* g_file_test on a name in a directory. */
gboolean wf_file_test_in(const char *directory, const char *name, GFileTest test);

/* The lines of a mail server's small file; none if it cannot be read. */
GStrv wf_file_lines_in(const char *directory, const char *name);
