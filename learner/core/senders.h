/* The senders that a mailbox knows, by which a stranger who imitates one of them is found out. The
 * table is derived from the examples and holds only hashes and message ids, so a forgotten message
 * leaves no name behind. */
#pragma once

#include "learner/store/examples.h"

void wf_senders_learn(WfTxn *txn, const WfExample *example, const WfDigest *digest);

/* Whether the user has put mail in a folder that came from this same address through a list. */
gboolean wf_senders_knows_group(WfTxn *txn, const WfDigest *digest);

typedef struct {
    char *usual_domain; /* of the known sender; NULL if the message imitates none */
    const char *domain; /* the message's own; it points into the digest */
    gboolean by_name;   /* it takes their name; otherwise its domain is spelled nearly as theirs */
} WfLookAlike;

/* Only a domain from which the user has put no mail in a folder can be a look-alike. Lying in the
 * inbox does not clear it, since that is where we leave such mail. Free `usual_domain`. */
WfLookAlike wf_senders_find_look_alike(WfTxn *txn, const WfDigest *digest);
