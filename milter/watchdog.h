/* Tells systemd's watchdog that the milter is well, for as long as it is. Sendmail takes no mail
 * while its milter hangs, so a hang has to end in a restart. */
#pragma once

#include "learner/workers.h"

/* If systemd asks for reports, starts a thread that lasts as long as the process. */
void wf_watchdog_start(WfWorkers *workers);
