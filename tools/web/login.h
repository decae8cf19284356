/* Signing in and out. Each of these replies. */
#pragma once

#include "tools/web/request.h"

/* The page "sign-in": by the link's token for one person, by password on a server. */
gboolean wf_gate_sign_in(WfVisit *visit);

/* For any other page, asked for without a session. */
gboolean wf_gate_turn_away(WfVisit *visit);

gboolean wf_gate_sign_out(WfVisit *visit);
