/* The kind of source that is an account on an IMAP server. */
#pragma once

#include "learner/source.h"

WfSource *wf_imap_open(const char *typed_url, GError **error);
