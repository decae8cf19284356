/* Whether a message failed the site's DMARC check, and so may not be from whom it says. */
#pragma once

#include "learner/settings.h"

/* `results` are the values of its Authentication-Results headers (RFC 8601). With no `authserv_id`
 * set, every one of them counts: a failure only ever keeps mail in the inbox, so a sender gains
 * nothing by forging one, and for the same reason no pass outweighs it. */
gboolean wf_dmarc_failed(const WfSettings *settings, GStrv results);
