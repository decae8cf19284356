/* A command that crashes on a damaged store ends as it does when a checksum finds the damage. */
#pragma once

/* From now on, a crash inside LMDB names the store and exits with EX_DATAERR. Any other crash is a
 * bug, and takes its usual course. */
void wf_crash_report_damage(void);
