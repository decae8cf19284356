/* Work that reads a user's mail and so may take long. whyfolder itself does it, in the background,
 * while pages go on reading the store. Safe in any thread. */
#pragma once

#include "learner/settings.h"

typedef struct WfErrands WfErrands;

typedef enum {
    WF_ERRAND_CATCH_UP, /* passed over if it was done a moment ago */
    WF_ERRAND_ENROL,
    WF_ERRAND_PICTURES,
} WfErrand;

WfErrands *wf_errands_new(const WfSettings *settings);

/* Ends those that are running. */
void wf_errands_free(WfErrands *errands);

/* A mailbox's errands run one after another. With no `paths`, its mail is found as the timer finds
 * it, which will not do for pictures. */
void wf_errands_start(WfErrands *errands, const char *mailbox, WfErrand errand, char **paths);

/* Whether one is running or waiting. Unless NULL, `problem` receives a new string if the last one
 * failed. */
gboolean wf_errands_are_running(WfErrands *errands, const char *mailbox, char **problem);
