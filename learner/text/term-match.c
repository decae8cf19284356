/* Finding a term in a message. */
#include "learner/text/term-private.h"

#include <string.h>

#include "learner/base/fold.h"
#include "learner/mail/marks.h"
#include "learner/text/features.h"
#include "learner/text/language.h"

/* A count above any that a term can ask for. */
#define COUNTLESS (G_MAXUINT - 1)

/* What a search assumes of the parts of a message that were not seen. A match must hold whatever
 * they contain, so each "not:" turns the first assumption into the second, and back. */
typedef enum {
    UNSEEN_HAS_NOTHING,
    UNSEEN_HAS_EVERYTHING,
    UNSEEN_IS_IGNORED, /* even under "not:" */
} Unseen;

typedef struct {
    const WfDocument *document;
    GArray *spans;
    gint64 effort; /* left for regular expressions */
    Unseen unseen;
} Search;

/* The state of the search for one part of a term. */
typedef struct {
    Search *search;
    const WfPart *part;
    const WfPhrase *phrase; /* the part's, in the document's language */
    WfField field;          /* the one being looked at */
    guint count;
} Tally;

static guint match_term(Search *search, const WfTerm *term);

static void found(const char *start, gsize length, gpointer data)
{
    Tally *tally = data;
    WfSpan span = {tally->field, length, start};

    tally->count++;
    if (tally->search->spans)
        g_array_append_val(tally->search->spans, span);
}

static void found_whole(Tally *tally, WfField field, const char *text)
{
    tally->field = field;
    found(text, strlen(text), tally);
}

static gboolean is_in_domain(const char *name, const char *domain)
{
    if (!g_str_has_suffix(name, domain))
        return FALSE;

    gsize rest = strlen(name) - strlen(domain);
    return rest == 0 || name[rest - 1] == '.' || name[rest - 1] == '@';
}

static gboolean has_phrase(const Tally *tally, const char *text)
{
    g_autoptr(GArray) words = wf_words_split_letters(tally->search->document->language, text);
    guint next = 0;
    gsize length = 0;

    return wf_phrase_find(tally->phrase, text, words, &next, &length) != NULL;
}

static gboolean has_pattern(const Tally *tally, const char *text)
{
    Search quiet = {0};
    Tally matches = {.search = &quiet};

    wf_pattern_search(tally->part->pattern, text, &tally->search->effort, found, &matches);
    return matches.count > 0;
}

static gboolean has_extension(const char *name, const char *extension)
{
    gsize length = strlen(name);

    return length >= strlen(extension) &&
           g_ascii_strcasecmp(name + length - strlen(extension), extension) == 0;
}

/* For an address, name, list or host, which counts once however much of it matches. */
static gboolean try_name(Tally *tally, WfField field, const char *name)
{
    const WfPart *part = tally->part;
    gboolean matches = FALSE;

    if (!*name)
        return FALSE;
    if (part->target == WF_FOR_WORDS)
        matches = has_phrase(tally, name);
    else if (part->target == WF_FOR_PATTERN)
        matches = has_pattern(tally, name);
    else if (part->target == WF_FOR_ADDRESS)
        matches = g_str_equal(name, part->value) || g_str_equal(name, part->alias);
    else if (part->target == WF_FOR_DOMAIN)
        matches = is_in_domain(name, part->value) || is_in_domain(name, part->alias);
    else if (part->target == WF_FOR_LOCAL_PART)
        matches = g_str_has_prefix(name, part->value);
    else if (part->target == WF_FOR_EXTENSION)
        matches = has_extension(name, part->value);
    if (matches)
        found_whole(tally, field, name);
    return matches;
}

static void try_names(Tally *tally, WfField field, char *const *names)
{
    for (; *names; names++)
        try_name(tally, field, *names);
}

/* Anyone can put any address in a display name, so only words are sought there. */
static void try_sender(Tally *tally, const WfDigest *digest)
{
    if (tally->part->target != WF_FOR_WORDS || !try_name(tally, WF_FIELD_FROM, digest->from_name))
        try_name(tally, WF_FIELD_FROM, digest->from);
    if (tally->count > 0 || tally->search->document->author_doubted)
        return;
    if (tally->part->target != WF_FOR_WORDS || !try_name(tally, WF_FIELD_FROM, digest->author_name))
        try_name(tally, WF_FIELD_FROM, digest->author);
}

static void try_recipients(Tally *tally, const WfDigest *digest)
{
    try_names(tally, WF_FIELD_TO, digest->recipients);
    try_names(tally, WF_FIELD_TO, digest->aliases);
}

static void try_headers(Tally *tally, char *const *headers)
{
    const WfPart *part = tally->part;

    for (; *headers; headers++) {
        const char *value = wf_header_value(*headers, part->header);

        tally->field = WF_FIELD_HEADER;
        if (value &&
            (part->pattern ? has_pattern(tally, value) : wf_header_value_has(value, part->alias)))
            found(*headers, *part->value ? strlen(*headers) : strlen(part->header), tally);
    }
}

/* A term whose regular expression is given up on counts as `in_doubt`. */
static gboolean has_any(const Search *search, const GPtrArray *terms, gboolean in_doubt)
{
    for (guint i = 0; i < terms->len; i++) {
        Search quiet = {search->document, NULL, WF_PATTERN_EFFORT, UNSEEN_IS_IGNORED};
        guint count = match_term(&quiet, terms->pdata[i]);

        if (quiet.effort < 0)
            wf_document_note_search_cut_short(search->document);
        if (count > 0 || (quiet.effort < 0 && in_doubt))
            return TRUE;
    }
    return FALSE;
}

/* Where both of the user's groups match, the safe reading is that the message is urgent. */
static void try_urgent(Tally *tally)
{
    const WfPart *part = tally->part;
    const WfDocument *document = tally->search->document;

    if (document->is_read)
        return;
    if (has_any(tally->search, part->members, TRUE)) {
        tally->count = 1;
        return;
    }

    WfUrgentFinding finding = wf_document_urgent_phrase(document, part->urgent_words);
    tally->field = finding.in_subject ? WF_FIELD_SUBJECT : WF_FIELD_BODY;
    if (finding.kind && !has_any(tally->search, part->exceptions, FALSE))
        found(finding.start, finding.length, tally);
}

static gboolean has_type(const Tally *tally, const char *type)
{
    const char *value = tally->part->value;
    const char *slash = strchr(type, '/');

    switch (tally->part->target) {
    case WF_FOR_TYPE:
        return g_str_has_suffix(value, "/") ? g_str_has_prefix(type, value)
                                            : g_str_equal(type, value);
    case WF_FOR_WORDS: /* either half of it: "image", "pdf" */
        return slash && (g_str_equal(slash + 1, value) ||
                         (g_str_has_prefix(type, value) && type + strlen(value) == slash &&
                          !g_str_equal(value, "application")));
    case WF_FOR_PATTERN:
        return has_pattern(tally, type);
    default:
        return FALSE;
    }
}

static void try_attachments(Tally *tally, const GArray *attachments)
{
    for (guint i = 0; i < attachments->len; i++) {
        const WfAttachment *attachment = &g_array_index(attachments, WfAttachment, i);

        if (!try_name(tally, WF_FIELD_ATTACHMENT, attachment->name) &&
            has_type(tally, attachment->type))
            found_whole(tally, WF_FIELD_ATTACHMENT,
                        *attachment->name ? attachment->name : attachment->type);
    }
}

static void try_people(Tally *tally, const WfDigest *digest)
{
    const char *const *people = (const char *const *)tally->part->people;
    const char *const *recipients = (const char *const *)digest->recipients;
    gboolean sender_apart = *digest->from && !g_strv_contains(recipients, digest->from);

    if (g_strv_length(digest->recipients) + sender_apart != g_strv_length(tally->part->people) ||
        (sender_apart && !g_strv_contains(people, digest->from)))
        return;
    for (guint i = 0; recipients[i]; i++) {
        if (!g_strv_contains(people, recipients[i]))
            return;
    }
    if (sender_apart)
        found_whole(tally, WF_FIELD_FROM, digest->from);
    for (guint i = 0; recipients[i]; i++)
        found_whole(tally, WF_FIELD_TO, recipients[i]);
    tally->count = 1;
}

static void try_image_matches(Tally *tally, const GArray *matches)
{
    for (guint i = 0; matches && i < matches->len; i++) {
        const WfImageMatch *match = &g_array_index(matches, WfImageMatch, i);
        g_autofree char *concept = wf_fold_name(match->concept);

        if (g_str_equal(concept, tally->part->alias))
            found_whole(tally, WF_FIELD_IMAGE, match->picture);
    }
}

/* Whether these words of `text` are the address or domain itself, and no piece of a longer one. */
static gboolean stands_alone(const WfPart *part, const char *text, const char *start, gsize length)
{
    const char *glue = part->target == WF_FOR_ADDRESS ? ".-_+" : "-_";
    g_autofree char *spelled = wf_fold_case(start, (gssize)length);
    g_autofree char *wanted = wf_fold_case(part->value, -1);
    const char *end = start + length;

    if (start - text >= 2 && strchr(glue, start[-1]) && g_ascii_isalnum(start[-2]))
        return FALSE;
    if (*end && strchr(".-_@", *end) && g_ascii_isalnum(end[1]))
        return FALSE;
    return g_str_equal(spelled, wanted);
}

static void try_text(Tally *tally, WfField field)
{
    const WfDocument *document = tally->search->document;
    const WfPart *part = tally->part;
    const char *text =
        field == WF_FIELD_SUBJECT ? document->digest->subject : document->digest->text;
    const GArray *words = field == WF_FIELD_SUBJECT ? document->subject : document->body;
    guint next = 0;
    gsize length = 0;

    tally->field = field;
    if (part->target == WF_FOR_PATTERN) {
        wf_pattern_search(part->pattern, text, &tally->search->effort, found, tally);
        /* What was found before the effort ran out may already settle the question. */
        if (tally->count >= part->times)
            tally->search->effort = MAX(tally->search->effort, 0);
        return;
    }
    if (tally->phrase->unspaced)
        words = wf_document_letters(document, field);
    else if (!wf_document_may_have(document, tally->phrase->words[0].stem))
        return;
    for (const char *start; (start = wf_phrase_find(tally->phrase, text, words, &next, &length));) {
        if (part->target == WF_FOR_WORDS || stands_alone(part, text, start, length))
            found(start, length, tally);
    }
}

static void try_everywhere(Tally *tally, const WfDigest *digest)
{
    if (tally->part->target == WF_FOR_ADDRESS || tally->part->target == WF_FOR_DOMAIN) {
        try_sender(tally, digest);
        try_recipients(tally, digest);
        try_names(tally, WF_FIELD_URL, digest->link_hosts);
    }
    try_text(tally, WF_FIELD_SUBJECT);
    try_text(tally, WF_FIELD_BODY);
}

static void try_scope(Tally *tally)
{
    const WfDigest *digest = tally->search->document->digest;

    switch (tally->part->scope) {
    case WF_IN_TEXT:
        try_everywhere(tally, digest);
        break;
    case WF_IN_SUBJECT:
        try_text(tally, WF_FIELD_SUBJECT);
        break;
    case WF_IN_BODY:
        try_text(tally, WF_FIELD_BODY);
        break;
    case WF_IN_FROM:
        try_sender(tally, digest);
        break;
    case WF_IN_TO:
        try_recipients(tally, digest);
        break;
    case WF_IN_LIST:
        try_name(tally, WF_FIELD_LIST, digest->list);
        break;
    case WF_IN_URL:
        try_names(tally, WF_FIELD_URL, digest->link_hosts);
        break;
    case WF_IN_ATTACHMENT:
        try_attachments(tally, digest->attachments);
        break;
    case WF_IN_PEOPLE:
        try_people(tally, digest);
        break;
    case WF_IN_HEADER:
        try_headers(tally, digest->headers);
        break;
    case WF_IN_KIND:
        if (tally->part->target == WF_FOR_URGENT)
            try_urgent(tally);
        else
            tally->count = wf_digest_is_automatic(digest);
        break;
    case WF_IN_IMAGE:
        try_image_matches(tally, tally->search->document->image_matches);
        break;
    }
}

static guint spans_so_far(const Search *search)
{
    return search->spans ? search->spans->len : 0;
}

static void drop_spans(Search *search, guint kept)
{
    if (search->spans)
        g_array_set_size(search->spans, kept);
}

/* A document that is encrypted or damaged, or that this site has no decoder for, is left out every
 * time, so people write their rules without it. Only one that the decoder failed on counts as
 * unseen. If it is signed mail or winmail.dat, it holds attachments and pictures as well as text.
 */
static gboolean may_be_unseen(const WfPart *part, const WfDocument *document)
{
    const char *const *unready = (const char *const *)document->unready_concepts;

    switch (part->scope) {
    case WF_IN_IMAGE:
        return document->pictures_missed || (unready && g_strv_contains(unready, part->alias)) ||
               wf_digest_has_failed_document(document->digest);
    case WF_IN_TEXT:
    case WF_IN_BODY:
    case WF_IN_URL:
    case WF_IN_ATTACHMENT:
        return wf_digest_has_failed_document(document->digest);
    default:
        return FALSE;
    }
}

static Unseen opposite(Unseen unseen)
{
    if (unseen == UNSEEN_IS_IGNORED)
        return unseen;
    return unseen == UNSEEN_HAS_NOTHING ? UNSEEN_HAS_EVERYTHING : UNSEEN_HAS_NOTHING;
}

static guint match_part(Search *search, const WfPart *part)
{
    if (part->phrase)
        wf_document_find_words(search->document);

    WfLanguage *language = search->document->language;
    gboolean is_foreign = part->phrase && part->phrase->language != wf_language_name(language);
    WfPhrase *restemmed =
        is_foreign ? wf_phrase_new(part->value, language, part->phrase->compare) : NULL;
    Tally tally = {.search = search, .part = part, .phrase = restemmed ? restemmed : part->phrase};
    guint kept = spans_so_far(search);
    Unseen outside = search->unseen;

    if (part->negated)
        search->unseen = opposite(outside);
    if (part->target == WF_FOR_GROUP) {
        for (guint i = 0; i < part->members->len; i++)
            if (!g_uint_checked_add(&tally.count, tally.count,
                                    match_term(search, part->members->pdata[i])))
                tally.count = COUNTLESS;
    } else if (search->unseen == UNSEEN_HAS_EVERYTHING && may_be_unseen(part, search->document)) {
        tally.count = COUNTLESS;
    } else {
        try_scope(&tally);
    }
    search->unseen = outside;
    wf_phrase_free(restemmed);
    if (part->negated) {
        drop_spans(search, kept);
        return tally.count < part->times;
    }
    return tally.count >= part->times ? tally.count : 0;
}

static guint match_term(Search *search, const WfTerm *term)
{
    guint kept = spans_so_far(search);
    guint least = G_MAXUINT;

    for (guint i = 0; i < term->parts->len; i++) {
        const WfPart *part = &g_array_index(term->parts, WfPart, i);
        guint count = match_part(search, part);

        if (count == 0 || search->effort < 0) {
            drop_spans(search, kept);
            return 0;
        }
        if (!part->negated)
            least = MIN(least, count);
    }
    return least == G_MAXUINT ? 1 : least;
}

guint wf_term_match(const WfTerm *term, const WfDocument *document, GArray *spans)
{
    Search search = {document, spans, WF_PATTERN_EFFORT, UNSEEN_HAS_NOTHING};
    guint count = match_term(&search, term);
    if (search.effort < 0)
        wf_document_note_search_cut_short(document);
    return count;
}

gboolean wf_term_matches_what_was_seen(const WfTerm *term, const WfDocument *document)
{
    Search search = {document, NULL, WF_PATTERN_EFFORT, UNSEEN_IS_IGNORED};

    return match_term(&search, term) > 0;
}

const char *wf_term_urgent_kind(const WfTerm *term, const WfDocument *document)
{
    const WfPart *part = &g_array_index(term->parts, WfPart, 0);
    Search search = {.document = document};

    return has_any(&search, part->members, TRUE)
               ? NULL
               : wf_document_urgent_phrase(document, part->urgent_words).kind;
}

static WfTermFeature feature_of_part(const WfPart *part, WfLanguage *language)
{
    /* An international domain has two spellings, and a feature has only the message's own. */
    if (part->scope == WF_IN_FROM && part->target == WF_FOR_ADDRESS && !part->negated &&
        g_str_equal(part->value, part->alias))
        return (WfTermFeature){wf_feature_key_of_text(WF_FEATURE_SENDER, part->value),
                               part->times == 1};

    gboolean in_text =
        part->scope == WF_IN_TEXT || part->scope == WF_IN_SUBJECT || part->scope == WF_IN_BODY;
    if (!in_text || part->target != WF_FOR_WORDS || part->negated || part->phrase->unspaced)
        return (WfTermFeature){0, FALSE};

    /* The feature of a word does not tell the body from the subject. */
    const WfPhrase *phrase = part->phrase;
    gboolean suffices = part->scope != WF_IN_BODY && part->times == 1 && phrase->length == 1 &&
                        phrase->compare == WF_COMPARE_STEM && !*phrase->before && !*phrase->after;
    WfFeatureKind kind = part->scope == WF_IN_SUBJECT ? WF_FEATURE_SUBJECT_WORD : WF_FEATURE_WORD;
    g_autoptr(GArray) words = wf_words_split(language, part->value);
    for (guint i = 0; i < words->len; i++) {
        const WfWord *word = &g_array_index(words, WfWord, i);

        if (!wf_language_may_stop(language, part->value, word))
            return (WfTermFeature){wf_feature_key(kind, word->stem), suffices};
    }
    return (WfTermFeature){0, FALSE};
}

WfTermFeature wf_term_feature(const WfTerm *term, WfLanguage *language)
{
    WfTermFeature feature = {0, FALSE};

    for (guint i = 0; !feature.key && i < term->parts->len; i++)
        feature = feature_of_part(&g_array_index(term->parts, WfPart, i), language);
    feature.suffices &= term->parts->len == 1;
    return feature;
}
