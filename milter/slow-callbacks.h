/* Keeps a callback that waits for a slow verdict from holding up other connections.
 *
 * Debian's libmilter serves connections from a pool of threads. When several have data at the same
 * moment and one thread is idle, it gives them all to that thread, in turn. It starts a further
 * thread only when a connection needs one and none is idle. So for as long as a callback is waiting
 * we keep connecting to ourselves, and each thread that this starts takes on what was left. */
#pragma once

/* Starts a thread that lasts as long as the process. */
void wf_slow_callbacks_watch(void);

/* Call these around whatever may take long. Safe in any thread. */
void wf_slow_callback_begin(void);
void wf_slow_callback_end(void);
