/* LMDB trusts its pages: on a damaged one it follows a wild pointer or fails an assertion. Either
 * would end the process, and in the milter one user's store would stop everybody's sorting. */
#pragma once

#include <lmdb.h>

/* Sends the environment's failed assertions to the guard. The first call also takes SIGSEGV, SIGBUS
 * and SIGFPE for the process; outside a guard they go on to whoever had them before. */
int wf_guard_watch(MDB_env *env);

/* Returns the status of `work`, or MDB_CORRUPTED if it faults. It is then abandoned where it stood,
 * so whatever it holds must be reachable through `data`. */
int wf_guard(int (*work)(void *data), void *data);
