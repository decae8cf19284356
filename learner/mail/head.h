/* Interprets a message's headers. */
#pragma once

#include "learner/digest.h"
#include "learner/mail/fields.h"

/* Fills in all that a new digest takes from the headers. */
void wf_head_read(const WfFields *fields, WfReader *reader, WfDigest *digest);
