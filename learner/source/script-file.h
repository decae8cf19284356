/* Reading an active Sieve script that is a plain file, or a link to one outside the user's Sieve
 * directory. Dovecot runs such a script, but doveadm can neither list it nor print it. */
#pragma once

#include <glib.h>

/* `log` is the debug log of `doveadm sieve list`, which tells where the active script would be and
 * which account Dovecot uses for this user. This copies the file to the descriptor `output`, and
 * opens it with no more rights than that account has. If there is no such file, it copies nothing
 * and succeeds. */
gboolean wf_script_file_copy(const char *log, int output, GError **error);
