/* The inside of a term. Text goes through term-syntax.c and term-value.c to become parts; term.c
 * joins them and expands groups; term-match.c and term-describe.c read them. */
#pragma once

#include "learner/text/pattern.h"
#include "learner/text/phrase.h"
#include "learner/text/term.h"

/* Where a part looks. */
typedef enum {
    WF_IN_TEXT, /* no field: subject and body */
    WF_IN_SUBJECT,
    WF_IN_BODY,
    WF_IN_FROM,
    WF_IN_TO,
    WF_IN_LIST,
    WF_IN_URL,
    WF_IN_ATTACHMENT,
    WF_IN_PEOPLE,
    WF_IN_HEADER,
    WF_IN_KIND, /* "is:" */
    WF_IN_IMAGE,
} WfScope;

/* What it looks for. */
typedef enum {
    WF_FOR_WORDS,
    WF_FOR_PATTERN,
    WF_FOR_GROUP,
    WF_FOR_ADDRESS,    /* ana@example.org */
    WF_FOR_LOCAL_PART, /* ana@ */
    WF_FOR_DOMAIN,     /* example.org */
    WF_FOR_EXTENSION,  /* .pdf */
    WF_FOR_TYPE,       /* application/pdf, or image/ */
    WF_FOR_PEOPLE,
    WF_FOR_VALUE, /* of a header; if it is empty, any will do */
    WF_FOR_URGENT,
    WF_FOR_AUTOMATIC,
    WF_FOR_CONCEPT,
} WfTarget;

/* One part of a term. The parts are joined by "+". */
typedef struct {
    WfScope scope;
    WfTarget target;
    gboolean negated;
    gboolean exact;
    guint times;
    char *value;
    char *alias;      /* the value with its domain in or out of Punycode; a name, folded */
    WfPhrase *phrase; /* of words; of an address or domain that is sought in text */
    guint64 word;     /* its stem, if the value is one word to wf_words_split(); else 0 */
    WfPattern *pattern;
    GStrv people;                /* sorted, each once */
    char *header;                /* its name, in lower case */
    GPtrArray *members;          /* WfTerm, of a group; or of the user's group of urgent mail */
    GPtrArray *exceptions;       /* WfTerm, of the user's group of mail that is not urgent */
    WfUrgentWords *urgent_words; /* NULL for those that are built in */
} WfPart;

struct WfTerm {
    GArray *parts; /* WfPart */
    char *text;
    char *identity;      /* the same for equal terms */
    GPtrArray *groups;   /* names, ending in NULL */
    GPtrArray *concepts; /* likewise */
};

/* Appends the parts of a line from wf_fold_line(), with their values as typed. Their target is
 * WF_FOR_PATTERN, WF_FOR_GROUP or, for now, WF_FOR_WORDS. */
gboolean wf_parts_read(const char *line, GArray *parts, GError **error);

/* Appends the part in a spelling that wf_parts_read() takes. */
void wf_part_write(const WfPart *part, GString *text);

/* Works out what the value means in the part's scope, tidies it and prepares for matching. */
gboolean wf_part_interpret(WfPart *part, WfLanguage *language, GError **error);

/* Whether a term can ask for the header of this name, which is in lower case. */
gboolean wf_header_check_name(const char *name, GError **error);

/* Whether a header's value has these whole words, which are as wf_fold_case() leaves them. */
gboolean wf_header_value_has(const char *value, const char *folded);
