/* Moving files between the folders of a Maildir.
 *
 * Mail programs rename a file when its flags change, and mbsync when it gives it a UID (",U=7").
 * So a message is known by its stem: its name without either. A UID holds for one folder only, so a
 * file that moves loses it, which is how mbsync knows to carry the move to the server. */
#pragma once

#include "learner/source.h"

/* Dovecot writes a message's keywords as letters, which each folder gives its own meanings. */
gboolean wf_maildir_keeps_keywords(const char *path, const char *from, const char *to);

/* Carries out each WfSourceMove by one rename, which keeps the flags and replaces nothing. */
void wf_maildir_move(const char *from, const char *to, const GPtrArray *moves);
