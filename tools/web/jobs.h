/* Work that reads a user's mail and so may take long. whyfolder itself does it, in the background,
 * while pages go on reading the store. Safe in any thread. */
#pragma once

#include "learner/settings.h"

typedef struct WfJobs WfJobs;

typedef enum {
    WF_JOB_CATCH_UP, /* passed over if it was done a moment ago */
    WF_JOB_ENROL,
    WF_JOB_PICTURES, /* the same import as for catching up, but never passed over */
} WfJob;

WfJobs *wf_jobs_new(const WfSettings *settings);

/* Ends those that are running. */
void wf_jobs_free(WfJobs *jobs);

/* A mailbox's jobs run one after another. With no `paths`, its mail is found as the timer finds
 * it. */
void wf_jobs_start(WfJobs *jobs, const char *mailbox, WfJob job, char **paths);

/* Whether one is running or waiting. Unless NULL, `problem` receives a new string if the last one
 * failed. */
gboolean wf_jobs_are_running(WfJobs *jobs, const char *mailbox, char **problem);

/* Whether WF_JOB_CATCH_UP would start now, and not be passed over. */
gboolean wf_jobs_may_catch_up(WfJobs *jobs, const char *mailbox);
