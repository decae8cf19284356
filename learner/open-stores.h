/* The stores that a long-lived process holds open: those used most recently, and never one of them
 * twice, which LMDB forbids. It is for one thread, as a worker process has (workers.h). */
#pragma once

#include "learner/judge.h"

typedef struct WfOpenStores WfOpenStores;

/* `settings` must outlive it. */
WfOpenStores *wf_open_stores_new(const WfSettings *settings);
void wf_open_stores_free(WfOpenStores *stores);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfOpenStores, wf_open_stores_free)

/* The named mailbox as it is on disk now, with the results of wf_mailbox_open(). The caller does
 * not own it, and may use it until the next call. */
WfMailbox *wf_open_stores_get(WfOpenStores *stores, const char *name, WfOpenMode mode,
                              GError **error);

/* The judge for these mailboxes. It keeps what it has compiled for each as long as it is open. */
WfJudge *wf_open_stores_judge(const WfOpenStores *stores);
