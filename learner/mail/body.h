/* Walks a message's parts. */
#pragma once

#include "learner/mail/fields.h"
#include "learner/message.h"

/* Fills in a new digest's text, link hosts, attachments, pictures and documents. */
void wf_body_read(const WfFields *fields, WfReadFlags flags, WfReader *reader, WfDigest *digest);
