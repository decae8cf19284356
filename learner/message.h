/* From a message's bytes to its Digest. */
#pragma once

#include "learner/digest.h"

/* Bytes past this are not looked at: the message is judged on what came before. */
#define WF_MESSAGE_MAX (64 * 1024 * 1024)

/* The processor time that the decoder has for one message's documents and pictures together. */
#define WF_DECODING_SECONDS_MAX 5

typedef enum {
    WF_READ_TEXT = 0,
    WF_READ_PICTURES = 1 << 0, /* also decode each picture's bytes */
    /* Leave documents unopened, for one who needs only the id, the headers or the fingerprint. */
    WF_READ_NO_DOCUMENTS = 1 << 1,
} WfReadFlags;

/* Starts the parsers. Call it once, before any thread reads mail. */
void wf_mail_init(void);

/* From now on this process has its mail parsed by worker processes, so that a message on which a
 * parser crashes or hangs is merely one that cannot be read. The first call has the conditions of
 * wf_workers_start(), and a further one does nothing. It does not hold for child processes. */
gboolean wf_mail_isolate(GError **error);
void wf_mail_end_isolation(void);

/* Safe in any thread. Fails, with WF_ERROR_DATA, only on bytes that are no mail message at all, or
 * that cost a worker its life. */
WfDigest *wf_digest_read(GBytes *message, WfReadFlags flags, GError **error);

/* Whether a document was left unread for a cause that may pass, and whether it may have by now. */
gboolean wf_digest_awaits_decoder(const WfDigest *digest);
gboolean wf_digest_is_worth_retrying(const WfDigest *digest);

/* For a digest read anew: a document that failed in the earlier reading too is not tried again. */
void wf_digest_give_up_failures(WfDigest *digest, const WfDigest *earlier);

/* The first WF_MESSAGE_MAX bytes of a file, or of standard input when `path` is NULL. `modified`
 * receives the file's time. Errors name the path. */
GBytes *wf_message_load(const char *path, gint64 *modified, GError **error);
