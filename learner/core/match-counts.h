/* Going through the mail that the user has sorted, to see what matches where. */
#pragma once

#include "learner/core/user-rules.h"
#include "learner/track-record.h"

typedef struct {
    WfId id;
    guint32 folder;
} WfSorted;

/* A new array of the last `most` WfSorted, newest first. */
GArray *wf_sorted_list(WfSnapshot *snapshot, guint most);

/* The same, and it calls `visit` with the lesson of each. That is far quicker than reading it. */
typedef void (*WfSortedLessonFunc)(const WfLesson *lesson, void *data);
GArray *wf_sorted_list_lessons(WfSnapshot *snapshot, guint most, WfSortedLessonFunc visit,
                               void *data);

/* Calls `visit` with each one's document and its place in `sorted`, on all cores. The document is
 * one of wf_document_new_lazy(). */
typedef void (*WfSortedFunc)(const WfDocument *document, guint place, void *data);
gboolean wf_sorted_visit(WfSnapshot *snapshot, const GArray *sorted, WfSortedFunc visit, void *data,
                         GError **error);

typedef struct {
    GArray *sorted;
    const GArray *rules; /* WfRule; borrowed */
    guint8 *matches;     /* for each message, for each rule */
    int *untried;        /* for each rule, the messages on which a search was cut short */

    /* The messages with pictures, by whether those have been examined. */
    int pictures_known, pictures_unknown;
} WfMatchCounts;

WfMatchCounts *wf_match_counts_new(WfSnapshot *snapshot, const GArray *rules, guint most,
                                   GError **error);
void wf_match_counts_free(WfMatchCounts *matches);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfMatchCounts, wf_match_counts_free)

static inline gboolean wf_match_counts_has(const WfMatchCounts *matches, guint message, guint rule)
{
    return matches->matches[(gsize)message * matches->rules->len + rule] == TRUE;
}

/* The caller frees its `rival`. */
WfTrackRecord wf_match_counts_record(const WfMatchCounts *matches, guint rule,
                                     const WfFolders *folders);

/* A new array with a WfRule of one term for each of these WfKeyword. It borrows the terms. */
GArray *wf_keywords_as_rules(const GArray *keywords);

/* A count of matches in which each of these WfKeyword stands as a rule with one term. It also
 * counts afresh the records that keywords earn their confidence by. Returns a new array of
 * WfTrackRecord. */
GArray *wf_match_counts_of_keywords(WfSnapshot *snapshot, const GArray *keywords, GError **error);
