/* Having the decoder describe a message's pictures. This takes time and another process, so it is
 * never done inside a transaction. */
#pragma once

#include "learner/concept/decoder.h"
#include "learner/digest.h"

/* Only the largest pictures of a message are described, and all within what its documents have
 * left of WF_DECODING_SECONDS_MAX. */
#define WF_MESSAGE_PICTURES_MAX 16

/* A picture in mail that is no wider or no higher than this is a tracking pixel or a spacer. */
#define WF_TRACKING_PIXEL_SIDE_MAX 8

static inline gboolean wf_is_tracking_pixel(const WfDescription *description)
{
    return MIN(description->width, description->height) <= WF_TRACKING_PIXEL_SIDE_MAX;
}

/* It starts no process until it is used. */
WfDecoder *wf_image_decoder_new(void);

/* For a digest that was read with WF_READ_PICTURES: a new array of pointers to the WfPicture that
 * are within the limit, the largest first. The others become WF_PICTURE_TOO_MANY. */
GPtrArray *wf_pictures_within_limit(WfDigest *digest);

/* Gives a picture its outcome from the decoder's answer, which is `error` unless that is NULL. */
void wf_picture_set_outcome(WfPicture *picture, const WfDescription *description,
                            const GError *error);

/* Gives each picture of such a digest its outcome, and frees its bytes. */
void wf_pictures_describe(WfDigest *digest, WfDecoder *decoder);
