/* What one message, or its sender's address, shows of who wrote it and what it is for. */
#pragma once

#include "learner/digest.h"

typedef enum {
    WF_TRAIT_MARKED,      /* its headers or its address say that a program wrote it */
    WF_TRAIT_PERSONAL,    /* it is somebody's reply, forward, post or notice of absence */
    WF_TRAIT_UNSUBSCRIBE, /* a header or its closing lines say how to get no more of it */
    WF_TRAIT_RECEIPT,     /* its subject speaks of an order, a bill or a payment */
    WF_TRAITS,
} WfMessageTrait;

/* A bit for each WfMessageTrait that the message has. */
guint wf_message_traits(const WfDigest *digest);

typedef enum {
    WF_ADDRESS_ORDINARY,
    WF_ADDRESS_BOUNCES, /* it reports mail that did not arrive, which the user must see */
    WF_ADDRESS_NEWS,    /* such as announcements@ */
    WF_ADDRESS_NOTICES, /* such as alerts@ */
} WfAddressUse;

WfAddressUse wf_address_use(const char *address);

/* Whether all mail from the address is automatic, as with noreply@. */
gboolean wf_address_is_robot(const char *address);
