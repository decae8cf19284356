/* Mail on an IMAP server. wf_source_open() takes such an account like any other mailbox, so these
 * calls are only for the edges. whyfolder-imap(7) describes what users see.
 *
 * A helper program holds the connection and the password. A process starts one helper for each
 * account and keeps it until the process ends, so the user is asked for a password only once. */
#pragma once

#include "learner/parallel.h"

/* Whether a mailbox's name is meant as an IMAP address, be it a valid one or not. */
gboolean wf_imap_is_url(const char *path);

/* Lets the processes that this one forks or starts use the helpers that it starts from now on,
 * without a password of their own. It changes the environment, so call it before any thread. */
void wf_imap_share_accounts(void);

/* The helpers that this process starts from now on use a password_command or fail, and never ask on
 * the terminal. They are started with this option. */
void wf_imap_never_ask(void);
#define WF_IMAP_NEVER_ASK "--never-ask"

/* Listing a large folder for the first time takes long enough to need a sign of life. */
void wf_imap_show_progress(WfProgressFunc progress);

/* Asks the user, and returns a new string; NULL if nobody can be asked. */
typedef char *(*WfPasswordFunc)(const char *prompt);

/* The helper's main loop, which only the helper links. It answers requests on `socket` until that
 * closes, and returns an exit status. `ask_password` may be NULL. */
int wf_imap_serve(const char *url, int socket, WfPasswordFunc ask_password);
