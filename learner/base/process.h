/* A helper program that answers the requests of frame.h. */
#pragma once

#include "learner/base/frame.h"

/* The sandboxed helper, in which all pictures and documents are parsed. */
#define WF_DECODER_PROGRAM "whyfolder-decoder"

/* Starts as zeros. */
typedef struct {
    GPid id; /* 0 while none is running */
    int socket;
} WfProcess;

/* Leaves a process that is ready for a request alone. A program that cannot be started is
 * WF_ERROR_CONFIG. */
gboolean wf_process_start(WfProcess *process, const char *program, GError **error);
void wf_process_stop(WfProcess *process);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WfProcess, wf_process_stop)
