#include "learner/text/document.h"

WfDocument *wf_document_new(const WfDigest *digest, WfLanguage *language)
{
    WfDocument *document = g_new0(WfDocument, 1);

    document->digest = digest;
    document->language = language;
    document->subject = wf_words_split(language, digest->subject);
    document->body = wf_words_split(language, digest->text);
    return document;
}

void wf_document_free(WfDocument *document)
{
    if (!document)
        return;
    g_array_unref(document->subject);
    g_array_unref(document->body);
    g_free(document);
}
