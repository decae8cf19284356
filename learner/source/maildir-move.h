/* Moving files between the folders of a Maildir.
 *
 * Mail programs rename a file when its flags change, and mbsync when it gives it a UID (",U=7").
 * So a message is known by its stem: its name without either. A UID holds for one folder only, so a
 * file that moves loses it, which is how mbsync knows to carry the move to the server. */
#pragma once

#include <glib.h>

/* The folders' directories, each as it was when first looked into, with our own moves since. */
typedef struct WfMaildirMover WfMaildirMover;

WfMaildirMover *wf_maildir_mover_new(void);
void wf_maildir_mover_free(WfMaildirMover *mover);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfMaildirMover, wf_maildir_mover_free)

char *wf_stem_of(const char *path);

/* The message's path, which lasts until it is moved, or NULL. */
const char *wf_maildir_mover_find(WfMaildirMover *mover, const char *folder, const char *stem);

/* `stem` if it is free in the folder, else a new one. Either way it is free no longer. */
char *wf_maildir_mover_reserve(WfMaildirMover *mover, const char *folder, const char *stem);

/* Dovecot writes a message's keywords as letters, which each folder gives its own meanings. */
gboolean wf_maildir_mover_keeps_keywords(const char *path, const char *from, const char *to);

/* One rename, which keeps the flags and replaces nothing. A message that is no longer in `from` is
 * WF_ERROR_NO_INPUT. */
gboolean wf_maildir_mover_move(WfMaildirMover *mover, const char *from, const char *stem,
                               const char *to, const char *new_stem, GError **error);

/* Makes the moves durable. */
gboolean wf_maildir_mover_flush(WfMaildirMover *mover, GError **error);
