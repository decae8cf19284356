/* The user's own Sieve script, which filing must not override.
 *
 * Dovecot runs our filing script after the user's, and does not tell it whether that one said
 * `keep` or did nothing. So we read the user's script, and give each place where it keeps mail a
 * rule for the inbox. Only root can always ask Dovecot for the script, so a copy lies beside the
 * store. */
#pragma once

#include "learner/doveadm.h"
#include "learner/mailbox.h"

/* What filing would override. Both are empty if the script keeps nothing that our rules do not. */
typedef struct {
    GPtrArray *rules; /* a GStrv of terms for each inbox rule that is missing */
    GPtrArray *tests; /* each test that keeps mail and that our terms cannot express */
} WfOverrides;

void wf_overrides_clear(WfOverrides *overrides);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WfOverrides, wf_overrides_clear)

/* The text of the user's active script, followed by the personal scripts that it includes. It is ""
 * if there is none, or if this Dovecot has no Sieve. A script that is a plain file and cannot be
 * read is WF_ERROR_NO_INPUT. */
char *wf_own_script_fetch(WfDoveadm *doveadm, GError **error);

/* Stores the copy. If the script has changed and filing is on, this adds the missing rules, and
 * `added` receives their number. For a mailbox that is not enrolled it does nothing. */
gboolean wf_own_script_update(WfMailbox *mailbox, const char *script, guint *added, GError **error);

/* Compares `script`, or the stored copy for NULL, with the mailbox's rules. */
gboolean wf_own_script_overrides(WfMailbox *mailbox, const char *script, WfOverrides *overrides,
                                 GError **error);

/* Puts the missing rules before all others, as one change that can be undone. */
gboolean wf_own_script_add_rules(WfMailbox *mailbox, const WfOverrides *overrides, GError **error);

/* Fails with WF_ERROR_USAGE, saying what to do, unless there is nothing in `overrides`. */
gboolean wf_overrides_refuse(const WfOverrides *overrides, GError **error);
