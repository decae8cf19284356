/* What the checks of Dovecot share. */
#pragma once

#include "tools/doctor/dovecot-settings.h"

#define WF_DOVECOT_SETUP WF_SHIPPED("dovecot/setup")

/* A new string for the fix that mends most faults. */
char *wf_dovecot_setup_fix(const WfChecks *checks, const char *option);

/* The Sieve scripts that file mail, and the one that learns from moves. `runs_as_account` says
 * whether Dovecot's programs can open a store. */
void wf_check_filing_hooks(WfChecks *checks, const WfDovecotSettings *delivery,
                           gboolean runs_as_account);
void wf_check_moves_hook(WfChecks *checks, const WfDovecotSettings *imap, gboolean runs_as_account);

/* Whether our settings have pushed aside the site's own scripts, such as those for spam. */
void wf_check_displaced(WfChecks *checks, const WfDovecotSettings *delivery,
                        const WfDovecotSettings *imap);

/* Whether Dovecot's user database overrides our settings for any enrolled user. */
void wf_check_userdb(WfChecks *checks, const WfDovecotSettings *delivery);
