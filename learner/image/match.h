/* Looking at a message's pictures for the mailbox's concepts. */
#pragma once

#include "learner/concept/decoder.h"
#include "learner/store/store.h"
#include "learner/text/document.h"

/* Only the largest pictures of a message are looked at, and all within one allowance of time,
 * which is well inside the ten seconds that Dovecot gives a program. */
#define WF_MESSAGE_PICTURES_MAX 16
#define WF_MESSAGE_SECONDS_MAX 5

/* A picture in mail that is no wider or no higher than this is a tracking pixel or a spacer. */
#define WF_TRACKING_PIXEL_SIDE_MAX 8

static inline gboolean wf_is_tracking_pixel(const WfDescription *description)
{
    return MIN(description->width, description->height) <= WF_TRACKING_PIXEL_SIDE_MAX;
}

/* Starts no process until it is used. */
WfDecoder *wf_image_decoder_new(void);

/* Whether any concept could match. If not, a message's pictures need not even be read. */
gboolean wf_look_is_wanted(WfTxn *txn);

/* A new array of WfSighting, the surest first, that points into the digest. A picture that has no
 * data or cannot be decoded, for whatever reason, matches nothing. `failed` is set if that was for
 * want of time or of a working decoder. */
GArray *wf_look(WfTxn *txn, WfDecoder *decoder, const WfDigest *digest, gboolean *failed);

/* A new list of the concepts among these WfSighting, each once. */
GStrv wf_sightings_concepts(const GArray *sightings);

/* A new sentence such as: scan.jpg looks like a receipt. NULL with nothing to say. */
char *wf_sightings_describe(const GArray *sightings, gboolean failed);
