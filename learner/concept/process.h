/* A helper program that answers the requests of protocol.h. */
#pragma once

#include "learner/concept/protocol.h"

/* The longest that wf_process_ask() waits. */
#define WF_PROCESS_SECONDS_MAX 120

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

/* Starts the program if need be, makes one request, and ends the process. Returns the reply. */
GBytes *wf_process_ask(WfProcess *process, const char *program, WfHelperRequest request,
                       GBytes *content, GError **error);
