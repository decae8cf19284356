/* Opening a PDF, for its text or its first page. */
#pragma once

#include "learner/base/frame.h"

#include <poppler.h>

/* Names of our own for g_autoptr, since only newer versions of poppler define its cleanups. */
typedef PopplerDocument WfPdf;
typedef PopplerPage WfPdfPage;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfPdf, g_object_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfPdfPage, g_object_unref)

/* Sets `pdf` when it returns WF_REPLY_DONE. One that is encrypted only to forbid printing or
 * copying opens, since any viewer shows it without asking for a password. */
WfReply wf_pdf_open(GBytes *document, PopplerDocument **pdf);
