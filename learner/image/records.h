/* Pictures and concepts as the store holds them. */
#pragma once

#include "learner/concept/concept.h"
#include "learner/pool-picture.h"
#include "learner/store/store.h"

#define WF_CONCEPT_NAME_MAX 60 /* characters */
#define WF_CONCEPTS_MAX 200
#define WF_STRICTNESS_DEFAULT 50

/* Each is NULL or FALSE when the pool has no such picture. */
WfPoolPicture *wf_picture_get(WfTxn *txn, const WfId *id);
gboolean wf_picture_descriptor(WfTxn *txn, const WfId *id, WfDescriptor *descriptor);

/* For a record of WF_TABLE_PICTURES. NULL when it is damaged. */
WfPoolPicture *wf_picture_decode(WfTxn *txn, WfSlice key, WfSlice value);

void wf_picture_put(WfTxn *txn, const WfPoolPicture *picture, const WfDescriptor *descriptor,
                    WfSlice thumbnail);

/* The first returns a new array of every WfPoolPicture. The second returns a new array of the keys
 * of a table that is keyed by WfId. Both are in order of id, which is in effect a random order. */
GPtrArray *wf_pictures_all(WfTxn *txn);
GArray *wf_table_ids(WfTxn *txn, WfTable table);

/* Removes these WfId from the pool and from every concept. */
void wf_pictures_delete(WfTxn *txn, const GArray *ids);

/* One mark that the user gave to one picture. */
typedef struct {
    WfId picture;
    guint32 side; /* WfSide; WF_SIDE_UNKNOWN takes an example back */
    guint32 step; /* from 1; all that one `teach` gave shares a step */
} WfTag;

/* All that the user gave for one concept. */
typedef struct {
    char *name;
    WfScorer scorer;
    guint strictness; /* a picture matches when its score is above this many percent */
    GArray *tags;     /* WfTag, in order of step */
} WfTeaching;

WfTeaching *wf_teaching_new(const char *name);
void wf_teaching_free(WfTeaching *teaching);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfTeaching, wf_teaching_free)

/* A new copy of a typed name as it is stored: without case, and evenly spaced. */
char *wf_concept_name_clean(const char *typed, GError **error);
gboolean wf_strictness_check(gint64 strictness, GError **error);

/* A new list, in order. */
GStrv wf_concept_names(WfTxn *txn);

/* Loads a concept by its name as that is stored. Returns NULL when there is none. */
WfTeaching *wf_teaching_get(WfTxn *txn, const char *name);

/* Loads a concept by its name as a user typed it. If there is none, the error suggests a similar
 * name. */
WfTeaching *wf_teaching_find(WfTxn *txn, const char *typed, GError **error);

/* The same, but for an unknown name it returns a new concept without examples. */
WfTeaching *wf_teaching_ensure(WfTxn *txn, const char *typed, GError **error);

/* Fails past WF_CONCEPTS_MAX and WF_EXAMPLES_MAX. */
gboolean wf_teaching_put(WfTxn *txn, const WfTeaching *teaching, GError **error);

guint wf_teaching_steps(const WfTeaching *teaching);

/* Returns a new array with the latest WfTag, as of `step`, of each picture that was an example
 * then. */
GArray *wf_teaching_examples(const WfTeaching *teaching, guint step);

/* The place of a picture in an array of WfTag, or the array's length. */
guint wf_tags_find(const GArray *tags, const WfId *picture);
guint wf_tags_count(const GArray *tags, WfSide side);

static inline gboolean wf_teaching_matches(const WfTeaching *teaching, double score)
{
    return score > teaching->strictness / 100.0;
}

/* For sorting scores, the highest first. */
static inline int wf_order_falling(double a, double b)
{
    return (a < b) - (a > b);
}
