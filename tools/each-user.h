/* Doing one job for many users. Each has a process of their own, which gives up root and opens
 * their store, so that not even a store that crashes it affects anybody else. */
#pragma once

#include "learner/doveadm.h"
#include "tools/command.h"

typedef struct {
    WfCall *call; /* with the user's mailbox open */
    WfDoveadm *doveadm;
    int file; /* the job's, or -1 */
} WfTurn;

typedef struct {
    gboolean (*run)(const WfTurn *turn, GError **error);
    WfNeeds needs;
    gboolean uses_doveadm;
} WfUserJob;

/* Loads the settings, but stays root. */
gboolean wf_each_user_prepare(WfCall *call, gboolean enrolling, GError **error);

/* The mailboxes that `addresses` name; with none, all that are enrolled. */
GStrv wf_each_user_names(const WfCall *call, char **addresses, GError **error);

/* A failure is reported here, and shows in the call's status. */
gboolean wf_each_user_run(WfCall *call, const char *name, const WfUserJob *job, int file);
