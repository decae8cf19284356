/* The headers of a message that we use. */
#pragma once

#include "learner/mail/charsets.h"
#include "learner/mail/limits.h"

typedef enum {
    WF_HEADER_FROM,
    WF_HEADER_TO,
    WF_HEADER_CC,
    WF_HEADER_SUBJECT,
    WF_HEADER_DATE,
    WF_HEADER_RECEIVED,
    WF_HEADER_MESSAGE_ID,
    WF_HEADER_REFERENCES,
    WF_HEADER_IN_REPLY_TO,
    WF_HEADER_LIST_ID,
    WF_HEADER_REPLY_TO,
    WF_HEADER_ORIGINAL_FROM,
    WF_HEADER_ORIGINAL_SENDER,
    WF_HEADER_ORIGINAL_RESULTS,
    WF_HEADER_MAIL_FROM,
    WF_HEADER_ORIGINAL_TO,
    WF_HEADER_DELIVERED_TO,
    WF_HEADER_ENVELOPE_TO,
    WF_HEADER_X_ENVELOPE_TO,
    WF_HEADER_CONTENT_TYPE,
    WF_HEADER_CONTENT_ENCODING,
    WF_HEADER_CONTENT_DISPOSITION,
    WF_HEADER_AUTHENTICATION_RESULTS,
    WF_HEADER_OUR_STATUS,
    WF_HEADER_OUR_FOLDER,
    WF_HEADER_OUR_REASON,
    WF_HEADER_KINDS,
} WfHeaderKind;

typedef struct {
    WfHeaderKind kind;
    WfByteRange value;
} WfHeaderValue;

/* The values point into the message's bytes. */
typedef struct {
    WfByteRange first[WF_HEADER_KINDS]; /* the topmost value of each kind; NULLs if there is none */
    GArray *all;                        /* WfHeaderValue, in the message's order */
    WfByteRange head;                   /* all of its headers, of any kind */
    gboolean is_mail;                   /* the bytes start as a message does */
    WfByteRange body;                   /* past the headers; empty if there are too many of them */
    WfByteRange entity; /* from the first Content-* header on; NULLs if there is none */
} WfFields;

WfFields wf_fields_find(WfByteRange message);
void wf_fields_clear(WfFields *fields);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WfFields, wf_fields_clear)

/* The decoded value of the topmost header of a kind, or "". */
char *wf_fields_text(const WfFields *fields, WfHeaderKind kind);

/* The same for the subject, as its writer meant it. */
char *wf_fields_subject(const WfFields *fields, WfReader *reader);

/* The first function puts a header's value on one line, as GMime expects it. The second also
 * decodes its encoded words and converts any raw bytes to UTF-8. */
char *wf_value_unfold(WfByteRange value);
char *wf_value_decode(WfByteRange value);
