/* What the forms about keywords and those about rules have in common. */
#pragma once

#include "learner/impact.h"
#include "tools/web/change.h"

/* Feedback that is given on a message's page is about that message. This adds what it does to the
 * message to the change's account, and hands the message back. On other pages it does nothing. */
gboolean wf_feedback_try_on_message(WfChange *change, const WfFeedback *feedback,
                                    WfDigest **message, GError **error);

/* Ends the account of a change with these remarks, and with what the user should know of its
 * folder. `near` and `held` come from the library's report, and may be NULL. */
void wf_feedback_say_rest(WfChange *change, const WfRemarks *remarks, const char *folder,
                          const char *near, const char *held);
