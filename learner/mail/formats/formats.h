/* The parsers of documents. Only whyfolder-decoder links them, and it runs them in its sandbox. */
#pragma once

#include "learner/base/frame.h"

/* Each of these sets `content` when it returns WF_REPLY_DONE. */

/* Calls one of those below. WF_REPLY_OTHER_FORMAT if its library was left out of the build. */
WfReply wf_format_read(WfHelperRequest request, GBytes *document, GBytes **content);

/* From iCalendar in UTF-8: the summary, place and description of each entry, each ended by NUL. */
WfReply wf_calendar_read(GBytes *document, GBytes **content);

/* From a CMS or PKCS #7 structure: the bytes that were signed. The signature is not checked. */
WfReply wf_signed_read(GBytes *document, GBytes **content);

/* From Outlook's TNEF: its text and attachments as a MIME entity. */
WfReply wf_tnef_read(GBytes *document, GBytes **content);

/* From a PDF: the start of its text, in UTF-8. A scan that has no text gives none. */
WfReply wf_pdf_read(GBytes *document, GBytes **content);
