/* What body.c, which walks a message's parts, shares with documents.c, which then has the decoder
 * open the documents that the walk met. */
#pragma once

#include "learner/mail/fields.h"
#include "learner/mail/parse.h"
#include "learner/mail/visible.h"
#include "learner/message.h"

typedef struct {
    WfDigest *digest;
    WfReadFlags flags;
    WfReader *reader;
    GPtrArray *hosts;
    guint32 leaves;
    WfParseUsage usage;
    gsize decoded_bytes, attached_bytes;

    GSList *entities;      /* GBytes, which the unopened documents may point into */
    GQueue unopened, pdfs; /* private to documents.c */
    guint documents_met;
} WfBodyWalk;

/* Walks the parts of a message, or of the MIME entity that a document holds. */
void wf_body_read_entity(WfBodyWalk *walk, const WfFields *fields, WfVisible *visible);

/* Takes the bytes of an inner entity, and keeps them until the walk ends. */
void wf_body_keep(WfBodyWalk *walk, GBytes *entity);

/* For these two, `name` and `type` may be NULL, and `content` is still in its transfer encoding. */
void wf_body_add_picture(WfBodyWalk *walk, const char *name, WfByteRange content,
                         GMimeContentEncoding encoding, gboolean is_pdf);
void wf_body_add_document(WfBodyWalk *walk, WfDocumentKind kind, const char *name,
                          GMimeContentType *type, WfByteRange content,
                          GMimeContentEncoding encoding);

/* Adds to the digest, whose own text is finished, all that its documents hold. */
void wf_body_read_documents(WfBodyWalk *walk);
