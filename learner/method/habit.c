#include "learner/method/habit.h"

#include "learner/method/likeness.h"
#include "learner/store/habits.h"

#include <math.h>

/* A sender's habit takes a message that is at least this like one of the last moved ones, and at
 * least this share as like it as those are to each other. */
#define LIKENESS_LEAST 0.08
#define LIKENESS_SHARE 0.4
#define MOVES_COMPARED 8

/* A sender with no more messages than this in a folder, which are this alike, has shown only that
 * one of their topics belongs there. */
#define ONE_TOPIC_MESSAGES_MOST 5
#define ONE_TOPIC_LIKENESS 0.3

/* People, unlike programs, write about many things, so their mail has to be this alike. */
#define LIKENESS_LEAST_FOR_PEOPLE 0.5

/* The one folder, the inbox aside, that holds any of the history's mail, if it holds `least`. */
static guint32 only_folder(const GArray *entries, guint32 least)
{
    const WfFilingEntry *only = NULL;
    for (guint i = 0; i < entries->len; i++) {
        const WfFilingEntry *entry = wf_filing_entry(entries, i);
        if (entry->kind != WF_FILING_ENTRY_TALLY || entry->folder == WF_INBOX_ID)
            continue;
        if (only)
            return WF_NO_FOLDER;
        only = entry;
    }
    return only && only->number >= least ? only->folder : WF_NO_FOLDER;
}

/* The user's last moves into folders, as far back as they all chose the same one. */
typedef struct {
    guint32 folder;
    guint length;
    gint64 began;  /* when the first of the last WF_HABIT_LENGTH was made */
    gint64 latest; /* when the last was made */
} Run;

static Run last_run(const GArray *entries, gint64 since)
{
    Run run = {WF_NO_FOLDER, 0, 0, 0};
    for (guint i = entries->len; i-- > 0;) {
        const WfFilingEntry *entry = wf_filing_entry(entries, i);
        if (entry->kind != WF_FILING_ENTRY_MOVE || entry->time <= since)
            continue;
        if (run.length == 0)
            run = (Run){entry->folder, 0, 0, entry->time};
        if (entry->folder != run.folder)
            break;
        if (++run.length <= WF_HABIT_LENGTH)
            run.began = entry->time;
    }
    return run;
}

static guint rescues_since(const GArray *entries, gint64 since)
{
    guint count = 0;
    for (guint i = 0; i < entries->len; i++)
        count += wf_filing_entry(entries, i)->kind == WF_FILING_ENTRY_RESCUE &&
                 wf_filing_entry(entries, i)->time > since;
    return count;
}

/* Saving an issue of a newsletter now and then, while the others stay in the inbox or go to the
 * archive, is no habit. So the mail that has arrived since the moves began counts too. */
static gboolean is_followed(const GArray *entries, const Run *run)
{
    WfSplit since = wf_filing_history_recent(entries, run->folder, run->began);
    return run->length >= WF_HABIT_LENGTH && since.elsewhere <= fmax(since.here, WF_HABIT_LENGTH);
}

/* Whether most of the recent mail lies in the folder or, for somebody who has only lately begun to
 * file it, all of the very latest. */
static gboolean mostly_lies_in(const GArray *entries, guint32 folder)
{
    guint in_a_row = 0;
    for (guint i = 0; i < entries->len; i++)
        if (wf_filing_entry(entries, i)->kind == WF_FILING_ENTRY_RECENT)
            in_a_row = wf_filing_entry(entries, i)->folder == folder ? in_a_row + 1 : 0;
    WfSplit recent = wf_filing_history_recent(entries, folder, G_MININT64);
    return recent.here >= recent.elsewhere || in_a_row >= 2 * WF_HABIT_LENGTH;
}

guint64 wf_habit_id(const WfFilingHistories *histories)
{
    guint64 key = GUINT64_TO_BE(histories->filing_keys.keys[wf_filing_origin(histories)]);
    return wf_hash(wf_hash_text(0, "habit"), &key, sizeof key);
}

static WfHabit habit_since(const WfFilingHistories *histories, gint64 lifted)
{
    gboolean is_list = wf_filing_origin(histories) == WF_FILING_KEY_LIST;
    const GArray *entries = histories->entries[wf_filing_origin(histories)];
    Run run = last_run(entries, lifted);
    if (rescues_since(entries, run.latest) >= WF_HABIT_LENGTH)
        return WF_NO_HABIT;
    if (is_followed(entries, &run) && (is_list || only_folder(entries, 1) == run.folder))
        return (WfHabit){is_list ? WF_HABIT_LIST_MOVED : WF_HABIT_SENDER_MOVED, run.folder};

    guint32 folder = is_list && !lifted ? only_folder(entries, WF_HABIT_LENGTH) : WF_NO_FOLDER;
    return folder != WF_NO_FOLDER && mostly_lies_in(entries, folder)
               ? (WfHabit){WF_HABIT_LIST, folder}
               : WF_NO_HABIT;
}

WfHabit wf_habit_of_origin(WfTxn *txn, const WfFilingHistories *histories)
{
    /* The store is asked only where there is a habit to lose, which is the rarer case. */
    WfHabit habit = habit_since(histories, 0);
    if (habit.kind == WF_HABIT_NONE)
        return habit;
    /* Somebody whom the user writes to is a person, and people write about many things. */
    if (habit.kind == WF_HABIT_SENDER_MOVED &&
        wf_is_correspondent(txn, histories->filing_keys.keys[WF_FILING_KEY_SENDER]))
        return WF_NO_HABIT;
    gint64 lifted = wf_lifted_at(txn, wf_habit_id(histories));
    return lifted ? habit_since(histories, lifted) : habit;
}

typedef struct {
    double nearest;    /* the message's likeness to the most alike of them */
    double among_them; /* their likeness to the first, on average */
} Comparison;

/* `lessons` has at least two. */
static Comparison compare(const WfVector *vector, const GPtrArray *lessons)
{
    g_autoptr(WfLesson) message = wf_lesson_of_vector(vector);
    g_auto(WfComparand) of_message = {0};
    g_auto(WfComparand) of_first = {0};
    wf_comparand_init(&of_message, message);
    wf_comparand_init(&of_first, lessons->pdata[0]);
    Comparison result = {wf_likeness_to(&of_message, lessons->pdata[0]), 0};
    for (guint i = 1; i < lessons->len; i++) {
        result.nearest = fmax(result.nearest, wf_likeness_to(&of_message, lessons->pdata[i]));
        result.among_them += wf_likeness_to(&of_first, lessons->pdata[i]) / (lessons->len - 1);
    }
    return result;
}

static gboolean is_like_moved_mail(WfTxn *txn, const GArray *entries, guint32 folder,
                                   const WfVector *vector, double least)
{
    g_autoptr(GPtrArray) moved =
        wf_filing_history_lessons(txn, entries, WF_FILING_ENTRY_MOVE, folder, MOVES_COMPARED);
    if (moved->len < 2)
        return FALSE;
    Comparison found = compare(vector, moved);
    return found.nearest >= fmax(least, LIKENESS_SHARE * found.among_them);
}

gboolean wf_habit_is_new_topic(WfTxn *txn, const WfFilingHistories *histories,
                               const WfVector *vector, guint32 folder)
{
    const GArray *entries = histories->entries[WF_FILING_KEY_SENDER];
    if (wf_filing_origin(histories) != WF_FILING_KEY_SENDER ||
        wf_filing_history_tally(entries, folder).here > ONE_TOPIC_MESSAGES_MOST)
        return FALSE;
    g_autoptr(GPtrArray) filed =
        wf_filing_history_lessons(txn, entries, WF_FILING_ENTRY_RECENT, folder, G_MAXUINT);
    if (filed->len < 2)
        return FALSE;
    Comparison found = compare(vector, filed);
    return found.among_them >= ONE_TOPIC_LIKENESS &&
           found.nearest < LIKENESS_SHARE * found.among_them;
}

WfHabit wf_habit_find(WfTxn *txn, const WfFilingHistories *histories, const WfVector *vector,
                      WfTraits traits)
{
    WfHabit habit = wf_habit_of_origin(txn, histories);
    if (habit.kind == WF_HABIT_SENDER_MOVED &&
        !is_like_moved_mail(txn, histories->entries[WF_FILING_KEY_SENDER], habit.folder, vector,
                            traits & WF_TRAIT_AUTOMATIC ? LIKENESS_LEAST
                                                        : LIKENESS_LEAST_FOR_PEOPLE))
        habit = WF_NO_HABIT;
    if (habit.kind != WF_HABIT_NONE || !(traits & WF_TRAIT_REPLY))
        return habit;
    guint32 folder = only_folder(histories->entries[WF_FILING_KEY_THREAD], 1);
    return folder == WF_NO_FOLDER ? WF_NO_HABIT : (WfHabit){WF_HABIT_THREAD, folder};
}
