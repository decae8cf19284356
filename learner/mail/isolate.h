/* Reading a message in this process or in a worker. */
#pragma once

#include "learner/message.h"

/* wf_digest_read(), always in this process. */
WfDigest *wf_digest_parse(GBytes *message, WfReadFlags flags, GError **error);

/* All that parsing fills in, as bytes for another process. */
GBytes *wf_digest_pack(const WfDigest *digest);
WfDigest *wf_digest_unpack(GBytes *bytes);
