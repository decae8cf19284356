/* The kinds of failure that the library reports. Each message names the cause and the thing at
 * fault, so a program prints it as it is and only chooses an exit status by the kind.
 *
 * Advice that is of use only at a shell, such as a command to run, is kept apart from the message
 * as a hint. Commands and logs print both, and the web page prints only the message. */
#pragma once

#include <glib.h>

#define WF_ERROR (wf_error_quark())
GQuark wf_error_quark(void);

typedef enum {
    WF_ERROR_USAGE,      /* a name, term or number that the user typed cannot be used */
    WF_ERROR_DATA,       /* a file is not what it was said to be, or is past a limit */
    WF_ERROR_NO_INPUT,   /* a file or message does not exist or cannot be read */
    WF_ERROR_NO_USER,    /* the mailbox is not enrolled, or the account does not exist */
    WF_ERROR_CONFIG,     /* a setting is wrong */
    WF_ERROR_PERMISSION, /* this account may not do that */
    WF_ERROR_DAMAGED,    /* the store is corrupt, truncated or from a newer release */
    WF_ERROR_BUSY,       /* the same request may succeed later */
    WF_ERROR_IO,         /* the system failed us: a full disk, say */
    WF_ERROR_CRASHED,    /* the worker process that had the request died (workers.h) */
} WfError;

/* Sets `error` and returns FALSE. */
gboolean wf_fail(GError **error, WfError kind, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* The same with a hint, which is a clause such as: "whyfolder status" lists them. */
gboolean wf_fail_hint(GError **error, WfError kind, const char *hint, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* The same for a failed system call: appends ": " and the text of `errnum`, which picks the kind.
 */
gboolean wf_fail_errno(GError **error, int errnum, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* The hint of an error of any domain, or NULL if it has none. The error owns the string. */
const char *wf_error_hint(const GError *error);

/* A new string for a terminal or a log: the message, and then the hint after a semicolon. */
char *wf_error_text(const GError *error);

/* The sysexits.h status for an error of any domain. */
int wf_error_exit_status(const GError *error);
