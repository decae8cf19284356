/* The language that keywords and rules are written in. whyfolder-terms(7) describes it. */
#pragma once

#include "learner/quote.h"
#include "learner/text/document.h"
#include "learner/text/groups.h"

enum {
    WF_TERM_BYTES_MAX = 8192,
    WF_TERM_PARTS_MAX = 5000, /* counting the members of its groups */
    WF_TERM_GROUP_DEPTH_MAX = 8,
};

/* A term does not change once it is parsed, so threads may share it. */
typedef struct WfTerm WfTerm;

/* `text` may be any bytes, and a fault in it is WF_ERROR_USAGE. `groups` may be NULL. The term
 * keeps no reference to `language` or `groups`, so parse it again when either of them changes. */
WfTerm *wf_term_parse(const char *text, WfLanguage *language, const WfGroups *groups,
                      GError **error);
void wf_term_free(WfTerm *term);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfTerm, wf_term_free)

/* The term's canonical spelling, on one line. Parsing that gives an equal term with the same
 * spelling. */
const char *wf_term_text(const WfTerm *term);

/* Whether two terms match the same mail, as "Jobs + offer" and "offer + job" do. */
gboolean wf_term_equal(const WfTerm *a, const WfTerm *b);

/* How often the term matches: for parts joined by "+", how often the rarest does; for "not:", 1
 * or 0. A term whose regular expression runs out of effort gives 0, even under "not:", and
 * wf_document_searches_cut_short() counts it. When it matches, a WfSpan for each finding is
 * appended to `spans`, which may be NULL. Words are compared in the document's language, so this
 * counts as a use of its WfLanguage.
 *
 * "not:" does not match if the thing could be in a part of the message that was not seen. */
guint wf_term_match(const WfTerm *term, const WfDocument *document, GArray *spans);

/* Whether the term would match if the message had only the parts that were seen. */
gboolean wf_term_matches_what_was_seen(const WfTerm *term, const WfDocument *document);

/* For the term "is:urgent" and a message that it matches: what the message looks like, as in "a
 * one-time code", or NULL if it matches through the user's own group. The string is the term's. */
const char *wf_term_urgent_kind(const WfTerm *term, const WfDocument *document);

/* A new English clause, such as: it is from ana@example.org and the subject has "job" */
char *wf_term_describe(const WfTerm *term);

/* Whether a message can match merely by what it lacks. */
gboolean wf_term_is_negative(const WfTerm *term);

/* The groups and the image concepts that it names, also through groups; each once. */
const char *const *wf_term_groups(const WfTerm *term);
const char *const *wf_term_concepts(const WfTerm *term);

/* If a term has just one plain part, this is the kind of thing that it names. That lets a keyword
 * be tied to a feature that the model has learned. */
typedef enum {
    WF_PLAIN_NONE,         /* anything else: a phrase, "not:", "=", a count, a group */
    WF_PLAIN_WORD,         /* word, body:word */
    WF_PLAIN_SUBJECT_WORD, /* subject:word */
    WF_PLAIN_ADDRESS,      /* ana@example.org, with no field */
    WF_PLAIN_DOMAIN,       /* example.org, with no field */
    WF_PLAIN_SENDER,       /* from:ana@example.org */
    WF_PLAIN_SENDER_DOMAIN,
    WF_PLAIN_RECIPIENT,
    WF_PLAIN_PEOPLE, /* the value is the addresses, sorted, between commas */
    WF_PLAIN_LIST,
    WF_PLAIN_HOST,
    WF_PLAIN_EXTENSION, /* the value is ".pdf" */
    WF_PLAIN_TYPE,      /* the value is "application/pdf" */
} WfPlainKind;

typedef struct {
    WfPlainKind kind;
    guint64 stem;      /* of a word, as in WfWord */
    const char *value; /* in lower case; the term owns it */
} WfPlain;

WfPlain wf_term_plain(const WfTerm *term);

/* A feature (features.h) that every message in `language` has if the term matches it. */
typedef struct {
    guint64 key;       /* 0 if the term has no such feature */
    gboolean suffices; /* the term also matches every such message that has the feature */
} WfTermFeature;

WfTermFeature wf_term_feature(const WfTerm *term, WfLanguage *language);
