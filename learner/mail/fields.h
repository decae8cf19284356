/* The headers of a message that we use, and what they say. */
#pragma once

#include "learner/mail/digest.h"
#include "learner/mail/header.h"
#include "learner/mail/limits.h"

typedef enum {
    WF_FIELD_FROM,
    WF_FIELD_TO,
    WF_FIELD_CC,
    WF_FIELD_SUBJECT,
    WF_FIELD_DATE,
    WF_FIELD_RECEIVED,
    WF_FIELD_MESSAGE_ID,
    WF_FIELD_REFERENCES,
    WF_FIELD_IN_REPLY_TO,
    WF_FIELD_LIST_ID,
    WF_FIELD_AUTHENTICATION_RESULTS,
    WF_FIELD_OUR_STATUS,
    WF_FIELD_OUR_FOLDER,
    WF_FIELD_OUR_REASON,
    WF_FIELD_KINDS,
} WfFieldKind;

/* It points into the message. */
typedef struct {
    WfSpan first[WF_FIELD_KINDS]; /* the topmost value of each kind; NULLs if there is none */
    GArray *all;                  /* every value with its kind, in order */
    gboolean is_mail;             /* the bytes start as a message does */
    gboolean is_mime;             /* there is a Content-* header */
    WfSpan body;                  /* from the first such header on, or else past the headers */
} WfFields;

WfFields wf_fields_find(WfSpan message);
void wf_fields_clear(WfFields *fields);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WfFields, wf_fields_clear)

/* The decoded value of the topmost header of a kind, or "". */
char *wf_fields_text(const WfFields *fields, WfFieldKind kind);

/* Fills in all that a new digest takes from the headers. */
void wf_fields_read(const WfFields *fields, WfDigest *digest);
