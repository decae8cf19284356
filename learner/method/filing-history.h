/* Where the mail of one sender, list or thread has gone: in all, lately, and by the user's hand. */
#pragma once

#include "learner/method/lesson.h"

typedef enum {
    WF_MARK_TALLY,  /* `number` examples are in `folder` */
    WF_MARK_RECENT, /* lesson `number` was one of the last few; these are oldest first */
    WF_MARK_ACT,    /* lesson `number` was a move or a correction; likewise, by `acted` */
} WfMarkKind;

typedef struct {
    guint32 kind; /* WfMarkKind */
    guint32 folder;
    guint32 number;
    guint32 taken_from;
    gint64 acted;
} WfMark;

/* The trails that a message's ties lead to. Each is an array of WfMark, perhaps empty. */
typedef struct {
    WfTies ties;
    GArray *marks[WF_TIES];
} WfTrails;

void wf_trails_load(WfTrails *trails, WfTxn *txn, const WfTies *ties);
void wf_trails_clear(WfTrails *trails);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WfTrails, wf_trails_clear)

/* Both write the trails back. */
void wf_trails_add(WfTrails *trails, WfTxn *txn, guint32 lesson, const WfLabel *label);
void wf_trails_remove(WfTrails *trails, WfTxn *txn, guint32 lesson, guint32 folder);

typedef struct {
    double here, elsewhere;
} WfSplit;

/* How many of a trail's examples are in `folder`, and how many in others, the inbox among them. */
WfSplit wf_trail_tally(const GArray *marks, guint32 folder);

/* The same for its last few, the newest counting 1 and each older one less. */
WfSplit wf_trail_lately(const GArray *marks, guint32 folder);
