/* The client of whyfolder-decoder, the sandboxed process in which every picture is decoded. */
#pragma once

#include "learner/base/allowance.h"
#include "learner/concept/protocol.h"

/* For one thread at a time. The process starts at the first request and serves the following ones.
 * If it dies, hangs or talks nonsense it is ended, and the next request starts another. */
typedef struct WfDecoder WfDecoder;

WfDecoder *wf_decoder_new(const char *program);
void wf_decoder_free(WfDecoder *decoder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfDecoder, wf_decoder_free)

/* Decodes the bytes of a picture file, giving up when the allowance is spent. Unless it is
 * NULL, `thumbnail` receives a JPEG. WF_ERROR_CONFIG means that no picture can be decoded here;
 * any other error is about this one, but does not name it. */
gboolean wf_decoder_describe(WfDecoder *decoder, GBytes *picture, WfAllowance *allowance,
                             WfDescription *description, GBytes **thumbnail, GError **error);

/* The half of wf_decoder_describe() that reads the reply from the decoder's socket. */
gboolean wf_decoder_receive(int socket, gint64 deadline, WfDescription *description,
                            GBytes **thumbnail, GError **error);
