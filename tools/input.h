/* The messages that a command line names: files, or standard input for "-" or for none. */
#pragma once

#include "learner/digest.h"
#include "tools/command.h"

/* `paths` itself, or a list of just "-" if it is empty. */
char **wf_input_paths(char **paths);

/* Errors name the file. */
GBytes *wf_input_bytes(const char *path, GError **error);
WfDigest *wf_input_digest(const char *path, GError **error);

/* Puts the file's name before an error that does not have it. */
void wf_input_blame(const char *path, GError **error);

/* An argument that names no file is taken for a kept message's id or Message-ID. */
gboolean wf_input_names_no_file(const char *argument);

/* The kept message that such an argument stands for. */
WfDigest *wf_input_kept(WfMailbox *mailbox, const char *argument, GError **error);
WfDigest *wf_input_message(WfMailbox *mailbox, const char *argument, GError **error);

/* A new array of such WfDigest, read on all cores. It fails if any one cannot be read. */
GPtrArray *wf_input_messages(WfMailbox *mailbox, char **paths, GError **error);

/* Reports a file that a command has to pass over. With --json, a line keeps its place. */
void wf_input_complain(WfCall *call, const char *path, const GError *error);
