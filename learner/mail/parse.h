/* Runs GMime's parser within our limits, since it has next to none of its own. */
#pragma once

#include "learner/mail/gmime.h"
#include "learner/mail/header.h"

/* How much of each limit a message has used, together with the messages that are attached to it.
 * Start with all zeros. */
typedef struct {
    gsize lines, parts, headers, content_header_bytes;
} WfParseUsage;

void wf_parse_init(void);

/* The tree of parts of `entity`, which starts with headers, or NULL. Attached messages are left as
 * plain parts. The tree must not outlive the bytes. */
GMimeObject *wf_parse(WfByteRange entity, WfParseUsage *usage);

/* Where in `entity` the still encoded content of one of its parts lies. */
WfByteRange wf_parse_content(WfByteRange entity, GMimePart *part);
