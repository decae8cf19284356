/* One message on its way in: whom it is for, its bytes, and the headers that it must lose. */
#pragma once

#include "learner/settings.h"
#include "milter/budget.h"
#include "milter/outcome.h"

typedef struct WfIncoming WfIncoming;

WfIncoming *wf_incoming_new(const WfSettings *settings, WfBudget *budget);
void wf_incoming_free(WfIncoming *incoming);

/* Call these in this order, each as often as the message asks. */
void wf_incoming_add_recipient(WfIncoming *incoming, char *const *arguments); /* RCPT's */
void wf_incoming_add_header(WfIncoming *incoming, const char *name, const char *value);
void wf_incoming_add_body(WfIncoming *incoming, const void *bytes, gsize length);

/* The mailbox of all the recipients; NULL unless they have one and the same. */
const char *wf_incoming_mailbox(const WfIncoming *incoming);

/* The first WF_MESSAGE_MAX bytes, without the forged headers, and with the envelope's
 * addresses in the headers that delivery will put them in. If the message is not to be judged,
 * returns NULL and sets `why_not`. Call it once, at the end. */
GBytes *wf_incoming_take_message(WfIncoming *incoming, WfMilterOutcome *why_not);

/* From the name of each forged header to how often it came, as GUINT_TO_POINTER. */
GTree *wf_incoming_forged(const WfIncoming *incoming);
