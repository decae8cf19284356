#include "tools/flush.h"

#include "learner/error.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>

void wf_end_unread(void)
{
    /* One of GMime's libraries has set this signal to be ignored. */
    signal(SIGPIPE, SIG_DFL);
    raise(SIGPIPE);
}

gboolean wf_flush_output(GError **error)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return TRUE;
    if (errno == EPIPE)
        wf_end_unread();
    return wf_fail_errno(error, errno, "cannot write the output");
}
