#include "learner/mail/formats/pdf.h"

#include "learner/mail/formats/formats.h"
#include "learner/mail/limits.h"

WfReply wf_pdf_open(GBytes *document, PopplerDocument **pdf)
{
    g_autoptr(GError) error = NULL;
    *pdf = poppler_document_new_from_bytes(document, NULL, &error);
    if (*pdf)
        return WF_REPLY_DONE;
    return g_error_matches(error, POPPLER_ERROR, POPPLER_ERROR_ENCRYPTED) ? WF_REPLY_ENCRYPTED
                                                                          : WF_REPLY_CORRUPT;
}

WfReply wf_pdf_read(GBytes *document, GBytes **content)
{
    g_autoptr(WfPdf) pdf = NULL;
    WfReply outcome = wf_pdf_open(document, &pdf);
    if (outcome != WF_REPLY_DONE)
        return outcome;
    g_autoptr(GString) text = g_string_new(NULL);
    int pages = MIN(poppler_document_get_n_pages(pdf), WF_PDF_PAGES_MAX);
    for (int i = 0; i < pages && text->len < WF_PDF_TEXT_MAX; i++) {
        g_autoptr(WfPdfPage) page = poppler_document_get_page(pdf, i);
        if (!page && i == 0)
            return WF_REPLY_CORRUPT;
        g_autofree char *found = page ? poppler_page_get_text(page) : NULL;
        /* Typesetters join letters such as "fi" into one character, which no keyword would match.
         */
        g_autofree char *plain = found ? g_utf8_normalize(found, -1, G_NORMALIZE_NFKC) : NULL;
        g_string_append_printf(text, "%s\n\n", plain ? plain : "");
    }
    *content = g_bytes_new(text->str, MIN(text->len, WF_PLAIN_MAX));
    return pages > 0 ? WF_REPLY_DONE : WF_REPLY_CORRUPT;
}
