/* The connection under libetpan's stream: TCP, and then TLS with the server verified.
 *
 * libetpan's own TLS is not used. Built with GnuTLS, as in Debian, it checks neither the
 * certificate nor the host's name, and it accepts 512-bit Diffie-Hellman groups. */
#pragma once

#include "learner/source/imap/account.h"

#include <libetpan/libetpan.h>

/* Nothing is encrypted yet. Close it with mailstream_close(). */
mailstream *wf_imap_transport_connect(const WfImapUrl *url, GError **error);

/* A server that is not who it should be is WF_ERROR_PERMISSION. */
gboolean wf_imap_transport_secure(mailstream *stream, const WfImapAccount *account, GError **error);

/* Whether bytes have arrived that polling the descriptor would not show. */
gboolean wf_imap_transport_has_buffered(mailstream *stream);

/* Whether reading or writing has failed. */
gboolean wf_imap_transport_is_broken(mailstream *stream);
