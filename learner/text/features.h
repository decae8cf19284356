/* What the methods see of a message. */
#pragma once

#include "learner/text/document.h"

/* Raise this number with any change that gives a message different features. Every model is then
 * learned again. */
#define WF_FEATURES_VERSION 2

typedef enum {
    WF_FEATURE_WORD, /* in the subject or the text */
    WF_FEATURE_SUBJECT_WORD,
    WF_FEATURE_SENDER,
    WF_FEATURE_DOMAIN, /* the sender's */
    WF_FEATURE_RECIPIENT,
    WF_FEATURE_PEOPLE, /* the whole set: sender and recipients */
    WF_FEATURE_LIST,
    WF_FEATURE_LINK,
    WF_FEATURE_ATTACHMENT, /* its type */
    WF_FEATURE_MARK,       /* a header that marks bulk or automatic mail */
} WfFeatureKind;

typedef struct {
    guint64 key; /* its lowest bits are as well mixed as any, and its highest hold the kind */
    float strength;
    WfSpan span; /* where the message first shows it */
} WfFeature;

#define WF_FEATURE_KIND_SHIFT 60

static inline WfFeatureKind wf_feature_kind(guint64 key)
{
    return (WfFeatureKind)(key >> WF_FEATURE_KIND_SHIFT);
}

/* `hash` is a WfWord's stem. */
static inline guint64 wf_feature_key(WfFeatureKind kind, guint64 hash)
{
    return (guint64)kind << WF_FEATURE_KIND_SHIFT | hash >> (64 - WF_FEATURE_KIND_SHIFT);
}

/* For the kinds that are not words: `text` is as the digest has it. */
guint64 wf_feature_key_of_text(WfFeatureKind kind, const char *text);

/* A new array of WfFeature, each key once. The spans point into the document's digest. */
GArray *wf_features_extract(const WfDocument *document);

/* The kinds of filing history that a message belongs to. */
typedef enum {
    WF_FILING_KEY_SENDER,
    WF_FILING_KEY_PEOPLE,
    WF_FILING_KEY_LIST,
    WF_FILING_KEY_THREAD,  /* by References */
    WF_FILING_KEY_SUBJECT, /* the same words, but for "Re:" and its like */
    WF_FILING_KEYS,
} WfFilingKeyKind;

/* Messages with an equal key share that filing history. A key is 0 if the message has no such
 * thing, for example no list. */
typedef struct {
    guint64 keys[WF_FILING_KEYS];
} WfFilingKeys;

WfFilingKeys wf_filing_keys_of(const WfDocument *document);
