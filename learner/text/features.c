#include "learner/text/features.h"

#include "learner/mail/marks.h"
#include "learner/text/key-index.h"

#include <math.h>
#include <string.h>

/* The strength of each kind of feature. For comparison, the first word of the text has a strength
 * of 1. */
#define SUBJECT_AS_WORD 1.0F
#define SUBJECT_WORD 1.5F
#define SENDER 2.0F
#define DOMAIN 1.0F
#define RECIPIENT_MOST 1.5F
#define RECIPIENTS_TOGETHER 3.0F
#define PEOPLE 1.5F
#define LIST 3.0F
#define LINK_MOST 1.0F
#define LINKS_TOGETHER 1.5F
#define ATTACHMENT 1.0F
#define MARK 0.75F

/* Words count for less the later they come, because people come to the point early. A word this far
 * into the text counts 1 / sqrt(2). */
#define FADE_WORDS 30.0F

typedef struct {
    GArray *features;
    WfKeyIndex index;
} Collector;

/* The position of the feature with this key. If there is none yet, it is added with a strength of
 * 0. */
static guint find(Collector *collector, guint64 key, WfSpan span)
{
    guint32 number = wf_key_index_get(&collector->index, key);
    if (!number) {
        WfFeature feature = {key, 0, span};
        number = g_array_append_val(collector->features, feature)->len;
        wf_key_index_add(&collector->index, key, number);
    }
    return number - 1;
}

static WfFeature *feature_at(const Collector *collector, guint place)
{
    return &g_array_index(collector->features, WfFeature, place);
}

static WfSpan span_of_word(WfField field, const char *text, const WfWord *word)
{
    return (WfSpan){field, word->length, text + word->offset};
}

static void add_body(Collector *collector, const WfDocument *document)
{
    g_autofree guint32 *counts = g_new0(guint32, document->body->len + 1);
    guint position = 0;
    for (guint i = 0; i < document->body->len; i++) {
        const WfWord *word = &g_array_index(document->body, WfWord, i);
        if (word->stop)
            continue;
        guint place = find(collector, wf_feature_key(WF_FEATURE_WORD, word->stem),
                           span_of_word(WF_FIELD_BODY, document->digest->text, word));
        if (counts[place]++ == 0)
            feature_at(collector, place)->strength = 1 / sqrtf(1 + (float)position / FADE_WORDS);
        position++;
    }
    for (guint place = 0; place < collector->features->len; place++)
        if (counts[place] > 1)
            feature_at(collector, place)->strength *= 1 + logf((float)counts[place]);
}

static void add_subject(Collector *collector, const WfDocument *document)
{
    for (guint i = 0; i < document->subject->len; i++) {
        const WfWord *word = &g_array_index(document->subject, WfWord, i);
        guint64 key = wf_feature_key(WF_FEATURE_SUBJECT_WORD, word->stem);
        if (word->stop || wf_key_index_get(&collector->index, key))
            continue;
        WfSpan span = span_of_word(WF_FIELD_SUBJECT, document->digest->subject, word);
        feature_at(collector, find(collector, key, span))->strength = SUBJECT_WORD;
        key = wf_feature_key(WF_FEATURE_WORD, word->stem);
        feature_at(collector, find(collector, key, span))->strength += SUBJECT_AS_WORD;
    }
}

guint64 wf_feature_key_of_text(WfFeatureKind kind, const char *text)
{
    return wf_feature_key(kind, wf_hash_text(kind, text));
}

static void add_text(Collector *collector, WfFeatureKind kind, WfField field, const char *text,
                     float strength)
{
    if (!*text)
        return;
    WfSpan span = {field, (guint32)strlen(text), text};
    guint place = find(collector, wf_feature_key_of_text(kind, text), span);
    feature_at(collector, place)->strength = strength;
}

/* Adds a feature for each text. The more texts there are, the less each of them counts. */
static void add_each(Collector *collector, WfFeatureKind kind, WfField field, char **texts,
                     float most, float together)
{
    guint count = g_strv_length(texts);
    for (guint i = 0; i < count; i++)
        add_text(collector, kind, field, texts[i], fminf(most, together / sqrtf((float)count)));
}

/* The key for the set of people in a message. Their hashes are added up, so that it does not matter
 * which of them is the sender. */
static guint64 people_key(const WfDigest *digest)
{
    if (!*digest->from && !digest->recipients[0])
        return 0;
    guint64 sum = wf_hash_text(WF_FEATURE_PEOPLE, digest->from);
    for (char **person = digest->recipients; *person; person++)
        if (strcmp(*person, digest->from) != 0)
            sum += wf_hash_text(WF_FEATURE_PEOPLE, *person);
    return wf_feature_key(WF_FEATURE_PEOPLE, sum);
}

static void add_sender(Collector *collector, const char *address)
{
    const char *at = strrchr(address, '@');
    add_text(collector, WF_FEATURE_SENDER, WF_FIELD_FROM, address, SENDER);
    add_text(collector, WF_FEATURE_DOMAIN, WF_FIELD_FROM, at ? at + 1 : "", DOMAIN);
}

static void add_marks(Collector *collector, char **headers)
{
    for (; *headers; headers++) {
        WfSpan span = {WF_FIELD_HEADER, (guint32)wf_header_mark_length(*headers), *headers};
        if (span.length == 0)
            continue;
        g_autofree char *mark = g_ascii_strdown(span.text, span.length);
        guint place = find(collector, wf_feature_key_of_text(WF_FEATURE_MARK, mark), span);
        feature_at(collector, place)->strength = MARK;
    }
}

/* The aliases are left out: the milter and an import may know different ones. */
static void add_people(Collector *collector, const WfDocument *document)
{
    const WfDigest *digest = document->digest;
    add_sender(collector, digest->from);
    if (!document->author_doubted)
        add_sender(collector, digest->author);
    add_each(collector, WF_FEATURE_RECIPIENT, WF_FIELD_TO, digest->recipients, RECIPIENT_MOST,
             RECIPIENTS_TOGETHER);
    guint64 people = people_key(digest);
    if (people) {
        WfSpan sender = {WF_FIELD_FROM, (guint32)strlen(digest->from), digest->from};
        feature_at(collector, find(collector, people, sender))->strength = PEOPLE;
    }
}

GArray *wf_features_extract(const WfDocument *document)
{
    const WfDigest *digest = document->digest;
    guint expected = document->body->len / 2 + 2 * document->subject->len + 16;
    Collector collector = {.features =
                               g_array_sized_new(FALSE, FALSE, sizeof(WfFeature), expected)};
    wf_key_index_init(&collector.index, expected);

    add_body(&collector, document);
    add_subject(&collector, document);
    add_people(&collector, document);
    add_marks(&collector, digest->headers);
    add_text(&collector, WF_FEATURE_LIST, WF_FIELD_LIST, digest->list, LIST);
    add_each(&collector, WF_FEATURE_LINK, WF_FIELD_URL, digest->link_hosts, LINK_MOST,
             LINKS_TOGETHER);
    for (guint i = 0; i < digest->attachments->len; i++)
        add_text(&collector, WF_FEATURE_ATTACHMENT, WF_FIELD_ATTACHMENT,
                 g_array_index(digest->attachments, WfAttachment, i).type, ATTACHMENT);

    wf_key_index_clear(&collector.index);
    return collector.features;
}

static guint64 filing_key_of_text(WfFilingKeyKind key_kind, const char *text)
{
    return *text ? wf_hash_text(key_kind, text) : 0;
}

static guint64 subject_filing_key(const WfDocument *document)
{
    guint64 key = 0;
    for (guint i = 0; i < document->subject->len; i++) {
        const WfWord *word = &g_array_index(document->subject, WfWord, i);
        guint64 stem = GUINT64_TO_LE(word->stem);
        if (!word->stop)
            key = wf_hash(key + WF_FILING_KEY_SUBJECT, &stem, sizeof stem);
    }
    return key;
}

WfFilingKeys wf_filing_keys_of(const WfDocument *document)
{
    const WfDigest *digest = document->digest;
    const char *root = digest->references[0] ? digest->references[0] : digest->message_id;
    return (WfFilingKeys){{
        [WF_FILING_KEY_SENDER] = filing_key_of_text(WF_FILING_KEY_SENDER, digest->from),
        [WF_FILING_KEY_PEOPLE] = people_key(digest),
        [WF_FILING_KEY_LIST] = filing_key_of_text(WF_FILING_KEY_LIST, digest->list),
        [WF_FILING_KEY_THREAD] = filing_key_of_text(WF_FILING_KEY_THREAD, root),
        [WF_FILING_KEY_SUBJECT] = subject_filing_key(document),
    }};
}
