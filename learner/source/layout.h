/* How mail programs turn a folder's name into the names of files and directories, and back. */
#pragma once

#include "learner/source.h"

/* The levels that one directory entry adds to a folder's name, with "/" between them. They are
 * still encoded. The result is empty for an entry that adds none. */
char *wf_layout_levels(const char *directory, const char *entry);

/* A folder's name from its encoded levels, which have any of `separators` between them. */
char *wf_layout_name(const char *stored, const char *separators);

/* The name in IMAP's modified UTF-7. */
char *wf_layout_utf7(const char *name);

/* The top of the mailbox that `path` is part of. `stored` receives the levels from there down. */
char *wf_layout_root(const char *path, GString *stored);

/* The inbox of the account that a new folder of this name would belong to. It fails unless that is
 * a Maildir that we may change. */
const WfSourceFolder *wf_layout_inbox_for(const WfSource *source, const char *name, GError **error);

/* The directory for a new Maildir folder, named in the way that the account's others are. */
char *wf_layout_new_path(const WfSource *source, const WfSourceFolder *inbox, const char *name,
                         GError **error);
