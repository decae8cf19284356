/* Character sets as mail programs mean their labels. */
#pragma once

#include "learner/mail/header.h"

/* How one message is being read. A message's id comes from its literal reading, which takes each
 * label and address at its word, so that reading mail better never changes a stored id. */
typedef struct {
    gboolean literal;
    gboolean departed; /* something was read otherwise than literally */
    char *declared;    /* the first label that its text has had, or NULL */
} WfReader;

/* A text part as valid UTF-8, which may be `text` itself. `label` may be NULL or unknown. */
GBytes *wf_charsets_read_text(WfReader *reader, GBytes *text, const char *label, gboolean is_html);

/* A copy of a header's value in which all that GMime would misread is UTF-8: bytes that are not
 * encoded, which are in the text's character set, and encoded words whose label means another. */
char *wf_charsets_read_header(WfReader *reader, WfByteRange value);
