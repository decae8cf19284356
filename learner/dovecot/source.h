/* A user's mail as Dovecot sees it, however it is stored: mdbox, compressed or plain. */
#pragma once

#include "learner/dovecot/doveadm.h"
#include "learner/mail/source.h"

/* Only the user's own folders are in it. `doveadm` must outlive it. */
WfSource *wf_dovecot_source(const WfSettings *settings, WfDoveadm *doveadm, GError **error);
