/* Signing in and out. Each of these replies. */
#pragma once

#include "tools/web/request.h"

/* The page "sign-in": by the link's token for one person, by password on a server. */
gboolean wf_login_sign_in(WfRequest *request);

/* For any other page, asked for without a session. */
gboolean wf_login_turn_away(WfRequest *request);

gboolean wf_login_sign_out(WfRequest *request);
