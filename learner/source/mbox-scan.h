/* Finding where the messages of an mbox start and end. wf_mbox_list() and wf_mbox_holds_several()
 * are its entry points.
 *
 * Writers differ: some quote each "From " line in a text, some give the text's size in
 * Content-Length, and some do neither. So a "From " line starts a message only if it looks like a
 * postmark, and does not lie within a size that proves right or within a MIME part that goes on
 * after it. GMime's parser cannot do this for us. Its check_boundary() ends a message at any line
 * that starts with "From ", even within a MIME part. Told to respect Content-Length, it passes over
 * all such lines up to that size without checking it, so a size that is too large merges messages.
 */
#pragma once

#include "learner/mail/header.h"

/* Skips a byte order mark and empty lines. */
WfByteRange wf_mbox_skip_preamble(WfByteRange start);
