#include "learner/ops/import/backlog.h"

#include <math.h>

/* Mail may wait this long for an answer before anybody thinks of filing it. */
#define SETTLED_SECONDS (7 * WF_DAY_SECONDS)

/* A message has been passed over once the user has put away this many newer ones. */
#define PASSED_OVER_BY 3

/* Mail that has not been passed over is a backlog if this user would leave so many messages in a
 * row in the inbox less often than this. */
#define BACKLOG_CHANCE 0.01

/* Somebody who keeps this share of their mail in the inbox may have nothing to put away for months,
 * above all while we file for them. Their backlog reaches back only so far from the newest mail. */
#define KEEPER_SHARE 0.2
#define KEEPER_BACKLOG_SECONDS (30 * WF_DAY_SECONDS)

static gboolean merely_lies_in_inbox(const WfExample *example)
{
    const WfLabel *label = &example->label;
    return wf_places_hold(example->places, WF_INBOX_ID) &&
           (label->basis < WF_BASIS_FILED ||
            (label->basis == WF_BASIS_LYING && label->folder == WF_INBOX_ID));
}

static gboolean is_left(const WfExample *example)
{
    return merely_lies_in_inbox(example) && example->reading == WF_READING_READ;
}

/* Unread mail in a folder was more likely put there by a filter than by the user. */
static gboolean is_put_away(const WfExample *example)
{
    return example->label.basis > WF_BASIS_FILED && example->places->len > 0 &&
           example->reading != WF_READING_UNREAD && !wf_places_hold(example->places, WF_INBOX_ID);
}

/* The share of the first `count` examples that the user has left in the inbox, by Laplace's rule.
 */
static double share_left(const GPtrArray *examples, guint count)
{
    guint left = 0;
    guint all = 0;
    for (guint i = 0; i < count; i++) {
        const WfExample *example = g_ptr_array_index(examples, i);
        left += is_left(example);
        all += is_left(example) || example->label.basis >= WF_BASIS_FILED;
    }
    return (left + 1.0) / (all + 2.0);
}

gint64 wf_backlog_start(const GPtrArray *examples, gint64 now)
{
    gint64 settled = now - SETTLED_SECONDS;
    gint64 newest = 0;
    gint64 start = 0;
    guint left = 0;
    guint put_away = 0;
    guint older = examples->len;
    while (older > 0 && put_away < PASSED_OVER_BY) {
        const WfExample *example = g_ptr_array_index(examples, --older);
        if (wf_time_is_future(example->arrived, now))
            continue;
        newest = MAX(newest, example->arrived);
        start = example->arrived;
        left += is_left(example);
        put_away += is_put_away(example);
    }
    double share = share_left(examples, older);
    if (put_away < PASSED_OVER_BY || pow(share, left) >= BACKLOG_CHANCE)
        return settled;
    if (share >= KEEPER_SHARE)
        start = MAX(start, newest - KEEPER_BACKLOG_SECONDS);
    /* Mail of the very same second cannot be told to be newer. */
    return MIN(start + 1, settled);
}

WfLabel wf_backlog_label(const WfExample *example, gint64 start)
{
    if (!merely_lies_in_inbox(example) || example->reading == WF_READING_UNKNOWN)
        return example->label;
    if (is_left(example) && example->arrived < start)
        return (WfLabel){WF_INBOX_ID, WF_BASIS_LYING, 0, WF_NO_FOLDER};
    return example->label.basis == WF_BASIS_LYING ? WF_NO_LABEL : example->label;
}
