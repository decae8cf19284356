/* Whether a message failed the site's DMARC check, and so may not be from whom it says. */
#pragma once

#include "learner/settings.h"

/* `results` are the values of the message's Authentication-Results headers (RFC 8601). If
 * `authserv_id` is not set, all of them count. That is safe, because a failure only keeps mail in
 * the inbox, so a sender gains nothing by forging one. A sender could gain by forging a pass, so a
 * pass never outweighs a failure. */
gboolean wf_dmarc_failed(const WfSettings *settings, GStrv results);
