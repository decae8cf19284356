/* The headers that a digest keeps as they are, and what they say about the kind of mail. */
#pragma once

#include "learner/digest.h"
#include "learner/mail/header.h"

/* Whether a digest keeps the header of this name. It leaves out those that it has a field for, and
 * those that delivery or a mail program adds, which the milter could not see. */
gboolean wf_header_is_kept(WfByteRange name);

/* Whether the name is one that the functions below look at. */
gboolean wf_header_is_mark(WfByteRange name);

/* The value of one of a digest's `headers` if it has this name, which is in lower case; or NULL. */
const char *wf_header_value(const char *header, const char *name);

/* How many leading bytes of one of a digest's `headers` mark the message as bulk or automatic mail:
 * the name alone, or the value too where that tells kinds of mail apart. 0 for any other header. */
gsize wf_header_mark_length(const char *header);
