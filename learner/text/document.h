/* A digest with its words found: what features are made from and terms are matched against. */
#pragma once

#include "learner/base/urgent-words.h"
#include "learner/digest.h"
#include "learner/text/words.h"

/* One of the message's pictures shows one of the user's concepts. */
typedef struct {
    char *concept;
    const char *picture; /* its name; "" when it has none */
    double score;
} WfImageMatch;

typedef struct {
    const WfDigest *digest;        /* borrowed */
    WfLanguage *language;          /* the one that the message is in; borrowed */
    GArray *subject;               /* WfWord */
    GArray *body;                  /* WfWord */
    gboolean is_foreign;           /* its language is not the mailbox's */
    gboolean author_doubted;       /* so terms and features pass over the digest's author */
    gboolean is_read;              /* its owner has seen it, so it is no longer urgent */
    struct WfDocumentIndex *index; /* private */

    /* From image/match.h. The matches are NULL unless there are both pictures and concepts. */
    GArray *image_matches;    /* WfImageMatch, the surest first; freed with the document */
    gboolean pictures_missed; /* one of them was not seen, so it may show any concept */
    GStrv unready_concepts;   /* any of them may show one of these; may be NULL; owned */
} WfDocument;

/* Where in a message something was found. */
typedef enum {
    WF_FIELD_BODY,
    WF_FIELD_SUBJECT,
    WF_FIELD_FROM,
    WF_FIELD_TO,
    WF_FIELD_LIST,
    WF_FIELD_URL,
    WF_FIELD_HEADER,
    WF_FIELD_ATTACHMENT,
    WF_FIELD_IMAGE,
} WfField;

/* A piece of the message as it spells it. `text` points into the digest and is not terminated. */
typedef struct {
    WfField field;
    guint32 length;
    const char *text;
} WfSpan;

/* `language` is the mailbox's. A message that is clearly in another is read in that one. */
WfDocument *wf_document_new(const WfDigest *digest, WfLanguage *language);
void wf_document_free(WfDocument *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfDocument, wf_document_free)

/* The same, but the words are not found until wf_document_find_words() is called. That saves most
 * of the time where only terms are matched, since wf_term_match() calls it for the terms that need
 * words. Until then `subject` and `body` are NULL, and `language` is the mailbox's. */
WfDocument *wf_document_new_lazy(const WfDigest *digest, WfLanguage *language);

/* Does nothing if they have been found already. */
void wf_document_find_words(const WfDocument *document);

/* A quick test. FALSE means that no word of the subject or body has this stem; TRUE means only that
 * one may. */
gboolean wf_document_may_have(const WfDocument *document, guint64 stem);

/* Every language that the message has a passage in, for wf_word_is_common(). */
WfLanguageSet wf_document_languages(const WfDocument *document);

/* wf_words_split_letters() of the subject or the body, made when first asked for and kept. */
const GArray *wf_document_letters(const WfDocument *document, WfField field);

/* The urgent phrase in the message, if it has one; sought when first asked for and kept. `words` is
 * NULL for those that are built in. What people write in reply or to a list has none. */
WfUrgentFinding wf_document_urgent_phrase(const WfDocument *document, const WfUrgentWords *words);

/* How many terms have given up on this document because a regular expression took too long. */
guint wf_document_searches_cut_short(const WfDocument *document);
void wf_document_note_search_cut_short(const WfDocument *document);
