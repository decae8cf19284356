/* How sorting has gone over time, and which folders it mixes up. */
#pragma once

#include "learner/mailbox.h"

/* When the oldest and the newest of the messages that a figure counts arrived; 0 for none. */
typedef struct {
    gint64 first, last;
} WfDates;

static inline void wf_dates_add(WfDates *dates, gint64 time)
{
    dates->first = dates->first ? MIN(dates->first, time) : time;
    dates->last = MAX(dates->last, time);
}

typedef enum {
    WF_BY_WEEK, /* from Monday, in local time */
    WF_BY_MONTH,
} WfPeriodKind;

typedef struct {
    guint messages;
    guint filed;     /* or suggested, while filing was off */
    guint corrected; /* of those, how many the user has elsewhere */
    guint untouched; /* and how many they merely left where we put them */
} WfFiling;

typedef struct {
    gint64 start;
    WfFiling delivered; /* mail that came with a verdict */
    WfFiling tried;     /* other sorted mail, as delivery would have filed it */
} WfPeriod;

typedef struct {
    char *belongs, *taken_for;
    guint count; /* of best guesses */
    guint filed; /* of those, how many were sure enough to file */
} WfConfusion;

typedef struct {
    WfPeriodKind kind;
    WfDates dates;
    GArray *periods;    /* WfPeriod, oldest first, from the first with mail to the last */
    GArray *confusions; /* WfConfusion, of those periods, commonest first */
} WfTrend;

#define WF_TREND_PERIODS_MAX 1000U

/* The figures for the last `periods` periods, at least 1, of which the last holds the newest
 * message. */
WfTrend *wf_trend(WfMailbox *mailbox, WfPeriodKind kind, guint periods, GError **error);
void wf_trend_free(WfTrend *trend);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfTrend, wf_trend_free)

/* The kind of period that suits the last `weeks` of mail. Where a week has few messages, one
 * mistake makes a spike, so months are better. */
gboolean wf_trend_choose_kind(WfMailbox *mailbox, guint weeks, WfPeriodKind *kind, GError **error);

/* How one folder has fared, counted as the periods are. */
typedef struct {
    guint kept;      /* messages that the user keeps there */
    guint right;     /* those of them that were filed there, or would have been */
    guint wrong;     /* filed there, but the user keeps them elsewhere */
    guint untouched; /* filed there and merely left */
} WfFolderRecord;

typedef struct {
    GHashTable *by_name; /* WfFolderRecord; a folder that no message concerns is left out */
    WfDates dates;
} WfFolderRecords;

/* Over the newest WF_TRACK_RECORD_MESSAGES. */
WfFolderRecords *wf_folder_records(WfMailbox *mailbox, GError **error);
void wf_folder_records_free(WfFolderRecords *records);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfFolderRecords, wf_folder_records_free)
