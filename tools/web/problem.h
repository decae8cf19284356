/* Telling a visitor of an error. Its hint is never shown, because that advises a command, and most
 * visitors have no shell. */
#pragma once

#include "tools/web/request.h"

/* A new sentence made of an error's message. */
char *wf_sentence_new(const char *message);

/* Shows a problem beside a field of the posted form, which keeps what was typed. */
void wf_request_blame(WfRequest *request, const char *form, const char *field, const char *problem);

/* These reply with a page that has only the problem, and return TRUE. */
gboolean wf_request_refuse(WfRequest *request, WfHttpStatus status, const char *title,
                           const char *text);
gboolean wf_request_fail(WfRequest *request, const GError *error);
