/* LMDB trusts its pages: on a damaged one it may follow a wild pointer or fail an assertion before
 * any checksum of ours is reached, and that ends the process. Daemons therefore read stores only in
 * worker processes. A command can at least say why it ends. */
#pragma once

/* While this thread is inside LMDB, the error that a crash would mean, as a whole message;
 * otherwise NULL. It may be called from a signal handler. */
const char *wf_damage_suspected(void);
