#include "learner/text/cover.h"

#include <string.h>

/* For each byte of a field's text, whether a span has it. */
static guint8 *mark_spans(const GArray *spans, WfField field, const char *text)
{
    guint8 *marks = g_malloc0(strlen(text) + 1);
    for (guint i = 0; i < spans->len; i++) {
        const WfSpan *span = &g_array_index(spans, WfSpan, i);
        if (span->field == field)
            memset(marks + (span->text - text), TRUE, span->length);
    }
    return marks;
}

/* With `adding`, adds to `stems` the stems of the words that lie within the marks. Otherwise
 * removes from it the stems of the words that lie outside them. */
static void sift(GHashTable *stems, GArray *words, const guint8 *marks, gboolean adding)
{
    for (guint i = 0; i < words->len; i++) {
        WfWord *word = &g_array_index(words, WfWord, i);
        gboolean within = marks[word->offset] && marks[word->offset + word->length - 1];
        if (adding && within)
            g_hash_table_add(stems, &word->stem);
        else if (!adding && !within)
            g_hash_table_remove(stems, &word->stem);
    }
}

static void add_keys(GArray *keys, GHashTable *stems, WfFeatureKind kind)
{
    GHashTableIter iter;
    g_hash_table_iter_init(&iter, stems);
    for (void *stem; g_hash_table_iter_next(&iter, &stem, NULL);) {
        guint64 key = wf_feature_key(kind, *(guint64 *)stem);
        g_array_append_val(keys, key);
    }
}

static GArray *covered_words(const GArray *spans, const WfDocument *document)
{
    g_autofree guint8 *subject = mark_spans(spans, WF_FIELD_SUBJECT, document->digest->subject);
    g_autofree guint8 *body = mark_spans(spans, WF_FIELD_BODY, document->digest->text);
    g_autoptr(GHashTable) stems = g_hash_table_new(g_int64_hash, g_int64_equal);
    GArray *keys = g_array_new(FALSE, FALSE, sizeof(guint64));

    sift(stems, document->subject, subject, TRUE);
    sift(stems, document->subject, subject, FALSE);
    add_keys(keys, stems, WF_FEATURE_SUBJECT_WORD);

    sift(stems, document->body, body, TRUE);
    sift(stems, document->body, body, FALSE);
    sift(stems, document->subject, subject, FALSE);
    add_keys(keys, stems, WF_FEATURE_WORD);
    return keys;
}

static gboolean has_span_at(const GArray *spans, const char *text)
{
    for (guint i = 0; i < spans->len; i++)
        if (g_array_index(spans, WfSpan, i).text == text)
            return TRUE;
    return FALSE;
}

static gboolean covers_attachment(const GArray *spans, const WfDigest *digest, const char *type)
{
    for (guint i = 0; i < digest->attachments->len; i++) {
        const WfAttachment *part = &g_array_index(digest->attachments, WfAttachment, i);
        if (g_str_equal(part->type, type) &&
            (has_span_at(spans, part->name) || has_span_at(spans, part->type)))
            return TRUE;
    }
    return FALSE;
}

/* An address gives three features, and the term says which of them is meant. */
static gboolean covers_field(WfPlainKind plain, const GArray *spans, const WfDigest *digest,
                             const WfFeature *feature)
{
    WfFeatureKind kind = wf_feature_kind(feature->key);
    if (plain == WF_PLAIN_PEOPLE || kind == WF_FEATURE_PEOPLE)
        return plain == WF_PLAIN_PEOPLE && kind == WF_FEATURE_PEOPLE;
    gboolean domain = plain == WF_PLAIN_DOMAIN || plain == WF_PLAIN_SENDER_DOMAIN;
    if (kind == WF_FEATURE_SENDER || kind == WF_FEATURE_DOMAIN) {
        gboolean author =
            feature->span.text + feature->span.length == digest->author + strlen(digest->author);
        return domain == (kind == WF_FEATURE_DOMAIN) &&
               (has_span_at(spans, author ? digest->author : digest->from) ||
                has_span_at(spans, author ? digest->author_name : digest->from_name));
    }
    if (kind == WF_FEATURE_ATTACHMENT)
        return covers_attachment(spans, digest, feature->span.text);
    return has_span_at(spans, feature->span.text);
}

GArray *wf_term_cover(const WfTerm *term, const GArray *spans, const WfDocument *document,
                      const GArray *features)
{
    g_autoptr(GArray) keys = covered_words(spans, document);
    g_autoptr(GHashTable) words = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint i = 0; i < keys->len; i++)
        g_hash_table_add(words, &g_array_index(keys, guint64, i));

    WfPlainKind plain = wf_term_plain(term).kind;
    GArray *places = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < features->len; i++) {
        const WfFeature *feature = &g_array_index(features, WfFeature, i);
        if (wf_feature_kind(feature->key) <= WF_FEATURE_SUBJECT_WORD
                ? g_hash_table_contains(words, &feature->key)
                : covers_field(plain, spans, document->digest, feature))
            g_array_append_val(places, i);
    }
    return places;
}
