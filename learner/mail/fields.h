/* The headers of a message that we use. */
#pragma once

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
    WF_FIELD_CONTENT_TYPE,
    WF_FIELD_CONTENT_ENCODING,
    WF_FIELD_CONTENT_DISPOSITION,
    WF_FIELD_AUTHENTICATION_RESULTS,
    WF_FIELD_OUR_STATUS,
    WF_FIELD_OUR_FOLDER,
    WF_FIELD_OUR_REASON,
    WF_FIELD_KINDS,
} WfFieldKind;

typedef struct {
    WfFieldKind kind;
    WfSpan value;
} WfFieldValue;

/* It points into the message. */
typedef struct {
    WfSpan first[WF_FIELD_KINDS]; /* the topmost value of each kind; NULLs if there is none */
    GArray *all;                  /* WfFieldValue, in the message's order */
    gboolean is_mail;             /* the bytes start as a message does */
    WfSpan body;                  /* past the headers; empty if there are too many of them */
    WfSpan entity;                /* from the first Content-* header on; NULLs if there is none */
} WfFields;

WfFields wf_fields_find(WfSpan message);
void wf_fields_clear(WfFields *fields);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WfFields, wf_fields_clear)

/* The decoded value of the topmost header of a kind, or "". */
char *wf_fields_text(const WfFields *fields, WfFieldKind kind);

/* A value on one line, fit for GMime; and that with its encoded words and undeclared bytes made
 * UTF-8. */
char *wf_value_unfold(WfSpan value);
char *wf_value_decode(WfSpan value);
