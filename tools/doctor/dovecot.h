/* What the checks of Dovecot share. */
#pragma once

#include "tools/doctor/checks.h"

/* A setting as a protocol sees it, such as "mail_plugins" or "plugin/sieve_before"; else "". */
char *wf_checks_doveconf(const WfChecks *checks, const char *protocol, const char *name);

/* The Sieve scripts that file mail, and the one that learns from moves. `runs_as_account` says
 * whether Dovecot's programs can open a store. */
void wf_check_filing_hooks(WfChecks *checks);
void wf_check_moves_hook(WfChecks *checks, gboolean runs_as_account);
