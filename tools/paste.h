/* Command lines for the user to paste into a POSIX shell. */
#pragma once

#include "tools/command.h"

/* whyfolder-self runs whyfolder under this name, so that the lines lead back through sudo. */
#define WF_SELF_PROGRAM "whyfolder-self"

/* A new line that runs `command`, such as "keyword add", with the program and global options of
 * this call. Whatever the NULL-terminated `arguments` hold, they arrive as arguments and as they
 * are. */
char *wf_paste_command(const WfCall *call, const char *command, const char *const *arguments);

/* The same with the option --about, unless `about` is NULL. */
char *wf_paste_command_about(const WfCall *call, const char *command, const char *const *arguments,
                             const char *about);
