/* Slowing down those who guess passwords: after a few failures, each further try for that mailbox
 * or from that address must wait twice as long as the last. Safe in any thread. */
#pragma once

#include <glib.h>

typedef struct WfThrottle WfThrottle;

WfThrottle *wf_throttle_new(void);
void wf_throttle_free(WfThrottle *throttle);

/* The seconds left to wait. If there are none, the try counts as failed from now on, so that tries
 * made all at once gain nothing. `client` is an IP address; anything else counts as one client. */
guint wf_throttle_try(WfThrottle *throttle, const char *mailbox, const char *client);

/* The try has succeeded after all. */
void wf_throttle_forgive(WfThrottle *throttle, const char *mailbox, const char *client);

/* The server could not say whether the password was right, which is not held against the user. */
void wf_throttle_excuse(WfThrottle *throttle, const char *mailbox, const char *client);
