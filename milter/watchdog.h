/* Tells systemd's watchdog that the milter is well, for as long as it is. Sendmail takes no mail
 * while its milter hangs, so a hang has to end in a restart. */
#pragma once

#include "learner/workers.h"

/* Opens the socket's file, so call it while the socket's directory can still be entered. Returns
 * -1 if nobody asks for a watchdog. */
int wf_watchdog_prepare(const char *socket_path);

/* Starts a thread that lasts as long as the process. Does nothing for a `socket_file` of -1. */
void wf_watchdog_start(int socket_file, WfWorkers *workers);
