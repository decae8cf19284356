/* From a picture file's bytes to what a person would see, by libvips. A PDF's picture is its first
 * page. */
#pragma once

#include "learner/concept/protocol.h"

/* Starts libvips with only the loaders for JPEG, PNG, GIF, WebP, TIFF and HEIC. */
gboolean wf_decode_init(void);

/* Unless it is NULL, `thumbnail` receives a JPEG when the reply is WF_REPLY_DONE. */
WfReply wf_decode(GBytes *picture, WfDescription *description, GBytes **thumbnail);
