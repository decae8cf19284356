/* Undoes a part's transfer encoding and character set. */
#pragma once

#include "learner/mail/gmime.h"
#include "learner/mail/header.h"

/* The first `limit` decoded bytes. The result may point into `content`. */
GBytes *wf_decode_transfer(WfByteRange content, GMimeContentEncoding encoding, gsize limit);

/* UTF-8, without the bytes that are invalid in the character set. NULL if the set is unknown. */
GBytes *wf_decode_exactly(WfByteRange text, const char *charset);

/* Valid UTF-8, which may be `text` itself. `charset` may be NULL, unknown or one of the usual
 * mistakes. */
GBytes *wf_decode_charset(GBytes *text, const char *charset);
