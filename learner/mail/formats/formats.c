#include "learner/mail/formats/formats.h"

WfReply wf_format_read(WfHelperRequest request, G_GNUC_UNUSED GBytes *document,
                       G_GNUC_UNUSED GBytes **content)
{
    switch (request) {
#ifdef WF_WITH_ICAL
    case WF_REQUEST_CALENDAR:
        return wf_calendar_read(document, content);
#endif
#ifdef WF_WITH_CRYPTO
    case WF_REQUEST_SIGNED:
        return wf_signed_read(document, content);
#endif
#ifdef WF_WITH_YTNEF
    case WF_REQUEST_TNEF:
        return wf_tnef_read(document, content);
#endif
#ifdef WF_WITH_POPPLER
    case WF_REQUEST_PDF:
        return wf_pdf_read(document, content);
#endif
    default:
        return WF_REPLY_OTHER_FORMAT;
    }
}
