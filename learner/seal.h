/* A verdict as one encrypted header, for a mail server that cannot keep headers from leaving the
 * site or forged ones from entering. The milter seals it, and delivery opens it.
 *
 * Each mailbox has a random key of its own, in a directory beside the milter's socket. The service
 * account can read it, and so can the system user who has the mailbox's name, since Dovecot may
 * deliver as that user. Losing a key only means that mail still in the queue has no verdict. */
#pragma once

#include "learner/stamp.h"

#include <sys/types.h>

#define WF_HEADER_SEALED WF_HEADER_PREFIX "Sealed"

/* The mail server asks for a seal by giving the milter this macro. */
#define WF_SEAL_MACRO "{whyfolder_seal}"

/* What ties a seal to its message: a hash of the sender's address, the subject and the text. It
 * differs from a WfId in leaving out Date and Message-ID, which Sendmail may add after the milter.
 */
typedef struct {
    guint8 bytes[32];
} WfContentHash;

WfContentHash wf_content_hash(const WfDigest *digest);

/* A new string: the directory of keys for a milter's socket, given as a path or as "unix:PATH". */
char *wf_seal_keys_directory(const char *socket);

/* Makes that directory, for `account` to make keys in. */
gboolean wf_seal_prepare(const char *keys, uid_t account, GError **error);

/* The header's value, folded like that of a WfHeader. Makes the mailbox's key if there
 * is none yet. Safe in any thread. */
char *wf_seal(const char *keys, const char *mailbox, const WfStamp *stamp,
              const WfContentHash *content, GError **error);

/* The verdict in the message's sealed header. NULL if there is none, or if it was not sealed with
 * this mailbox's key for this very message. */
WfStamp *wf_seal_open(const char *keys, const char *mailbox, GBytes *message);
