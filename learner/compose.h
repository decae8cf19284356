/* Writing a message of our own, for the user's inbox. It is never sent. */
#pragma once

#include <glib.h>

/* All are UTF-8. */
typedef struct {
    const char *to; /* a mailbox's name, which is left out unless it is an address */
    const char *subject;
    const char *text, *html; /* two forms of the same */
} WfComposition;

/* A whole message with a new Message-ID, whose lines end in "\n". Call wf_mail_init() first. */
GBytes *wf_compose(const WfComposition *composition);
