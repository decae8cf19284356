#include "learner/text/document.h"

#include "learner/mail/marks.h"
#include "learner/text/detect.h"
#include "learner/text/language.h"

/* The size of a Bloom filter of stems. In a message with a thousand different stems, it wrongly
 * reports about one absent stem in thirty as present. */
enum {
    FILTER_BITS = 32768
};

struct WfDocumentIndex {
    guint8 stems[FILTER_BITS / 8];
    GArray *subject_letters;
    GArray *body_letters;
    gboolean urgent_sought;
    WfUrgentFinding urgent;
    guint searches_cut_short;
};

static void note_stems(struct WfDocumentIndex *index, const GArray *words)
{
    for (guint i = 0; i < words->len; i++) {
        guint bit = g_array_index(words, WfWord, i).stem % FILTER_BITS;

        index->stems[bit / 8] |= 1U << (bit % 8);
    }
}

static void split(WfDocument *document, WfLanguage *language)
{
    g_clear_pointer(&document->subject, g_array_unref);
    g_clear_pointer(&document->body, g_array_unref);
    document->language = language;
    document->subject = wf_words_split(language, document->digest->subject);
    document->body = wf_words_split(language, document->digest->text);
}

static void find_words(WfDocument *document)
{
    WfLanguage *language = document->language;
    split(document, language);

    WfLanguage *its_own = wf_language_of_message(language, document->subject, document->body);
    document->is_foreign = its_own != language;
    if (document->is_foreign)
        split(document, its_own);
    note_stems(document->index, document->subject);
    note_stems(document->index, document->body);
}

void wf_document_find_words(const WfDocument *document)
{
    /* This only fills in what follows from the digest, so to the caller it is the same document. */
    if (!document->body)
        find_words((WfDocument *)document);
}

WfDocument *wf_document_new_lazy(const WfDigest *digest, WfLanguage *language)
{
    WfDocument *document = g_new0(WfDocument, 1);

    document->digest = digest;
    document->language = language;
    document->index = g_new0(struct WfDocumentIndex, 1);
    return document;
}

WfDocument *wf_document_new(const WfDigest *digest, WfLanguage *language)
{
    WfDocument *document = wf_document_new_lazy(digest, language);

    find_words(document);
    return document;
}

void wf_document_free(WfDocument *document)
{
    if (!document)
        return;
    g_clear_pointer(&document->subject, g_array_unref);
    g_clear_pointer(&document->body, g_array_unref);
    g_clear_pointer(&document->index->subject_letters, g_array_unref);
    g_clear_pointer(&document->index->body_letters, g_array_unref);
    g_clear_pointer(&document->image_matches, g_array_unref);
    g_strfreev(document->unready_concepts);
    g_free(document->index);
    g_free(document);
}

gboolean wf_document_may_have(const WfDocument *document, guint64 stem)
{
    guint bit = stem % FILTER_BITS;

    return (document->index->stems[bit / 8] >> (bit % 8)) & 1;
}

WfLanguageSet wf_document_languages(const WfDocument *document)
{
    return wf_detect_all_languages(wf_language_name(document->language), document->subject,
                                   document->body);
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

/* Some services thread their notices by References, but "Re:" is what people write. The exception
 * is a program that answers the user alone, as a help desk does with a link to reset a password. */
static gboolean is_conversation(const WfDigest *digest)
{
    static const char *const prefixes[] = {"re:", "aw:", "re :", "r:", "antw:", "res:"};

    for (gsize i = 0; i < G_N_ELEMENTS(prefixes); i++) {
        if (wf_name_has_prefix(wf_range_of_string(digest->subject), prefixes[i]))
            return *digest->list || !wf_digest_is_automatic(digest);
    }
    /* A service's mail to a shared address comes through a group, which then names its author. */
    return !*digest->author && wf_digest_is_list_post(digest);
}

WfUrgentFinding wf_document_urgent_phrase(const WfDocument *document, const WfUrgentWords *words)
{
    struct WfDocumentIndex *index = document->index;

    if (!index->urgent_sought && !is_conversation(document->digest))
        index->urgent = wf_urgent_words_find(words ? words : wf_urgent_words_builtin(),
                                             document->digest->subject, document->digest->text);
    index->urgent_sought = TRUE;
    return index->urgent;
}

guint wf_document_searches_cut_short(const WfDocument *document)
{
    return document->index->searches_cut_short;
}

void wf_document_note_search_cut_short(const WfDocument *document)
{
    document->index->searches_cut_short++;
}
