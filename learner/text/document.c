#include "learner/text/document.h"

/* With a thousand different stems, one absent stem in thirty seems to be present. */
enum {
    FILTER_BITS = 32768
};

struct WfDocumentIndex {
    guint8 stems[FILTER_BITS / 8];
    GArray *subject_letters;
    GArray *body_letters;
};

static void note_stems(struct WfDocumentIndex *index, const GArray *words)
{
    for (guint i = 0; i < words->len; i++) {
        guint bit = g_array_index(words, WfWord, i).stem % FILTER_BITS;

        index->stems[bit / 8] |= 1U << (bit % 8);
    }
}

WfDocument *wf_document_new(const WfDigest *digest, WfLanguage *language)
{
    WfDocument *document = g_new0(WfDocument, 1);

    document->digest = digest;
    document->language = language;
    document->subject = wf_words_split(language, digest->subject);
    document->body = wf_words_split(language, digest->text);
    document->index = g_new0(struct WfDocumentIndex, 1);
    note_stems(document->index, document->subject);
    note_stems(document->index, document->body);
    return document;
}

void wf_document_free(WfDocument *document)
{
    if (!document)
        return;
    g_array_unref(document->subject);
    g_array_unref(document->body);
    g_clear_pointer(&document->index->subject_letters, g_array_unref);
    g_clear_pointer(&document->index->body_letters, g_array_unref);
    g_clear_pointer(&document->image_matches, g_array_unref);
    g_free(document->index);
    g_free(document);
}

gboolean wf_document_may_have(const WfDocument *document, guint64 stem)
{
    guint bit = stem % FILTER_BITS;

    return (document->index->stems[bit / 8] >> (bit % 8)) & 1;
}

const GArray *wf_document_letters(const WfDocument *document, WfField field)
{
    gboolean subject = field == WF_FIELD_SUBJECT;
    GArray **letters = subject ? &document->index->subject_letters : &document->index->body_letters;

    if (!*letters)
        *letters = wf_words_split_letters(document->language, subject ? document->digest->subject
                                                                      : document->digest->text);
    return *letters;
}
