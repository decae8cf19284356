#include "learner/method/block.h"

#include "learner/method/likeness.h"
#include "learner/store/habits.h"

#include <math.h>

/* A message is of a rescued one's kind if it is nearer to it than the mail in the folder is on
 * average, by this share of the remaining way. The tolerance settles it for the rescue where all
 * the messages are the same. */
#define KIND_NEARER 0.14
#define KIND_TOLERANCE 0.02

/* A later move ends a rescue if the moved message has this share of what makes the kind. */
#define OVERRULING_SHARE 0.6

/* A feature marks a kind of mail if chance would split the messages so cleanly this seldom. A long
 * message has more features that may do so by luck, so the bound falls in proportion for one that
 * has more than a short notice does (Bonferroni's correction). */
#define CHANCE_MOST 0.004
#define SHORT_NOTICE_FEATURES 30.0

/* It may turn up on the other side once for so many times on its own. */
#define STRAY_ONE_IN 8

/* A sender's or list's mail is mostly kept if, of at least so many kept messages, there are this
 * many for each one in the folder. */
#define MOSTLY_KEPT_LEAST 8
#define MOSTLY_KEPT_RATIO 3

guint64 wf_block_id_of_rescue(const WfId *message)
{
    return wf_hash(wf_hash_text(0, "rescue"), message, sizeof *message);
}

guint64 wf_block_id_of_kept(const WfFilingHistories *histories)
{
    return wf_hash_text(wf_habit_id(histories), "kept");
}

/* A rescue says that such mail belongs in the inbox, so it holds against every folder. Choosing the
 * inbox for mail that was not going anywhere else is no rescue. */
static gboolean is_rescue(const WfFilingEntry *entry)
{
    return entry->kind == WF_FILING_ENTRY_RESCUE && entry->folder != WF_NO_FOLDER;
}

static gboolean is_move_after(const WfFilingEntry *entry, const WfFilingEntry *rescue)
{
    return entry->kind == WF_FILING_ENTRY_MOVE && entry->time > rescue->time;
}

static gboolean is_lifted(WfTxn *txn, const WfFilingEntry *rescue, const WfLesson *rescued)
{
    return wf_lifted_at(txn, wf_block_id_of_rescue(&rescued->head.id)) >= rescue->time;
}

static double nearer_than(double likeness)
{
    return likeness + KIND_NEARER * (1 - likeness);
}

/* How like the rescued message another has to be, to be of its kind. */
static double kind_boundary(const WfComparand *of_rescued, const GPtrArray *filed)
{
    double usual = 0;
    for (guint i = 0; i < filed->len; i++)
        usual += wf_likeness_to(of_rescued, filed->pdata[i]) / filed->len;
    return nearer_than(usual) - KIND_TOLERANCE;
}

/* A new array that says, for each feature of the message by its number, how many of the lessons
 * have it too. */
static guint *count_having(const WfComparand *of_message, const GPtrArray *lessons)
{
    guint *having = g_new0(guint, of_message->lesson->count + 1);
    for (guint i = 0; i < lessons->len; i++) {
        const WfLesson *lesson = lessons->pdata[i];
        for (guint k = 0; k < lesson->count; k++)
            having[wf_key_index_get(&of_message->numbers, lesson->keys[k])]++;
    }
    return having;
}

/* A new array with a weight for each feature of the message, by its number. Only those count that
 * it shares with the rescued message and that not nearly all the filed mail has. They make its
 * kind. */
static double *weigh_kind(const WfComparand *of_message, const WfLesson *rescued,
                          const GPtrArray *filed, double *total)
{
    g_autofree guint *having = count_having(of_message, filed);
    double *weights = g_new0(double, of_message->lesson->count + 1);
    *total = 0;
    for (guint i = 0; i < rescued->count; i++) {
        guint32 number = wf_key_index_get(&of_message->numbers, rescued->keys[i]);
        if (!number)
            continue;
        double lacking = 1 - (double)having[number] / MAX(filed->len, 1);
        weights[number] = lacking * rescued->values[i] * of_message->lesson->values[number - 1];
        *total += weights[number];
    }
    return weights;
}

/* Whether the user has since filed mail of that kind by hand. Moves of other mail, however many, do
 * not wear a rescue down. */
static gboolean is_overruled(WfTxn *txn, const GArray *entries, const WfFilingEntry *rescue,
                             const WfComparand *of_message, const WfLesson *rescued,
                             const GPtrArray *filed)
{
    double total;
    g_autofree double *weights = weigh_kind(of_message, rescued, filed, &total);
    for (guint i = 0; i < entries->len; i++) {
        const WfFilingEntry *entry = wf_filing_entry(entries, i);
        g_autoptr(WfLesson) moved =
            is_move_after(entry, rescue) ? wf_lesson_numbered(txn, entry->number) : NULL;
        double shared = 0;
        for (guint k = 0; moved && k < moved->count; k++)
            shared += weights[wf_key_index_get(&of_message->numbers, moved->keys[k])];
        if (moved && shared >= OVERRULING_SHARE * total)
            return TRUE;
    }
    return FALSE;
}

static gboolean rescue_covers(WfTxn *txn, const GArray *entries, const WfFilingEntry *rescue,
                              const WfLesson *rescued, const WfComparand *of_message)
{
    double likeness = wf_likeness_to(of_message, rescued);
    if (likeness < KIND_NEARER - KIND_TOLERANCE || is_lifted(txn, rescue, rescued))
        return FALSE;
    g_autoptr(GPtrArray) filed =
        wf_filing_history_lessons(txn, entries, WF_FILING_ENTRY_RECENT, rescue->folder, G_MAXUINT);
    g_auto(WfComparand) of_rescued = {0};
    wf_comparand_init(&of_rescued, rescued);
    return likeness >= kind_boundary(&of_rescued, filed) &&
           !is_overruled(txn, entries, rescue, of_message, rescued, filed);
}

static gboolean is_like_a_rescue(WfTxn *txn, const GArray *entries, const WfComparand *of_message)
{
    for (guint i = 0; i < entries->len; i++) {
        const WfFilingEntry *entry = wf_filing_entry(entries, i);
        g_autoptr(WfLesson) rescued =
            is_rescue(entry) ? wf_lesson_numbered(txn, entry->number) : NULL;
        if (rescued && rescue_covers(txn, entries, entry, rescued, of_message))
            return TRUE;
    }
    return FALSE;
}

static const WfFilingEntry *last_rescue(const GArray *entries)
{
    for (guint i = entries->len; i-- > 0;)
        if (is_rescue(wf_filing_entry(entries, i)))
            return wf_filing_entry(entries, i);
    return NULL;
}

/* A thread is narrow already, so all of it follows the user's last word. */
static gboolean is_thread_rescued(WfTxn *txn, const GArray *entries)
{
    const WfFilingEntry *rescue = last_rescue(entries);
    for (guint i = 0; rescue && i < entries->len; i++)
        if (is_move_after(wf_filing_entry(entries, i), rescue))
            return FALSE;
    g_autoptr(WfLesson) rescued = rescue ? wf_lesson_numbered(txn, rescue->number) : NULL;
    return rescued && !is_lifted(txn, rescue, rescued);
}

gboolean wf_block_rescue_holds(WfTxn *txn, const WfFilingHistories *histories,
                               const WfFilingEntry *rescue, const WfLesson *rescued)
{
    g_auto(WfComparand) of_rescued = {0};
    wf_comparand_init(&of_rescued, rescued);
    return is_rescue(rescue) && rescue_covers(txn, histories->entries[wf_filing_origin(histories)],
                                              rescue, rescued, &of_rescued);
}

/* One side of a sender's or list's recent mail: what is in the folder, or what is in the inbox. */
typedef struct {
    guint messages;
    double likeness; /* to the new message, on average */
    guint *having;   /* for each feature of the new message, how many of them have it too */
} Side;

static Side count_side(WfTxn *txn, const GArray *entries, guint32 folder,
                       const WfComparand *of_message)
{
    g_autoptr(GPtrArray) lessons =
        wf_filing_history_lessons(txn, entries, WF_FILING_ENTRY_RECENT, folder, G_MAXUINT);
    Side side = {lessons->len, 0, count_having(of_message, lessons)};
    for (guint i = 0; i < lessons->len; i++)
        side.likeness += wf_likeness_to(of_message, lessons->pdata[i]) / lessons->len;
    return side;
}

static double combinations(guint of, guint chosen)
{
    double ways = 1;
    for (guint i = 0; i < chosen; i++)
        ways = ways * (of - i) / (i + 1);
    return ways;
}

/* Of the message's features that are all but confined to one side, the least chance that one would
 * be so if the side were drawn by lot. It is the hypergeometric probability, as in Fisher's test.
 */
static double least_chance(const Side *side, const Side *other, guint features)
{
    double least = 1;
    for (guint i = 1; i <= features; i++) {
        guint here = side->having[i];
        guint there = other->having[i];
        if (here >= WF_HABIT_LENGTH && there * STRAY_ONE_IN <= here)
            least = fmin(least, combinations(side->messages, here) *
                                    combinations(other->messages, there) /
                                    combinations(side->messages + other->messages, here + there));
    }
    return least;
}

/* Mail that is merely neglected is a random part of its sender's. Mail that is kept on purpose has
 * something in common, such as the words "review requested", that the filed mail lacks. */
static gboolean is_kept_kind(WfTxn *txn, const WfFilingHistories *histories,
                             const WfComparand *of_message, WfHabit habit, guint32 folder)
{
    const GArray *entries = histories->entries[wf_filing_origin(histories)];
    Side kept = count_side(txn, entries, WF_INBOX_ID, of_message);
    Side filed = count_side(txn, entries, folder, of_message);
    double kept_by_chance = least_chance(&kept, &filed, of_message->lesson->count);
    double filed_by_chance = least_chance(&filed, &kept, of_message->lesson->count);
    g_free(kept.having);
    g_free(filed.having);

    gboolean mostly_kept = habit.folder != folder && kept.messages >= MOSTLY_KEPT_LEAST &&
                           kept.messages >= MOSTLY_KEPT_RATIO * filed.messages &&
                           filed.likeness < nearer_than(kept.likeness) + KIND_TOLERANCE;
    double chance_most = CHANCE_MOST / fmax(1, of_message->lesson->count / SHORT_NOTICE_FEATURES);
    gboolean is_kept = fmin(kept_by_chance, filed_by_chance) <= chance_most
                           ? kept_by_chance < filed_by_chance
                           : mostly_kept;
    return is_kept && !wf_lifted_at(txn, wf_block_id_of_kept(histories));
}

static gboolean may_have_kept_kind(const GArray *entries, guint32 folder)
{
    WfSplit recent = wf_filing_history_recent(entries, folder, G_MININT64);
    return recent.here > 0 && recent.elsewhere >= WF_HABIT_LENGTH;
}

gboolean wf_block_keeps(WfTxn *txn, const WfFilingHistories *histories, const WfLesson *message,
                        WfHabit habit, guint32 folder)
{
    if (!may_have_kept_kind(histories->entries[wf_filing_origin(histories)], folder))
        return FALSE;
    g_auto(WfComparand) of_message = {0};
    wf_comparand_init(&of_message, message);
    return is_kept_kind(txn, histories, &of_message, habit, folder);
}

WfBlock wf_block_find(WfTxn *txn, const WfFilingHistories *histories, const WfVector *vector,
                      WfHabit habit, guint32 folder)
{
    WfFilingKeyKind origin = wf_filing_origin(histories);
    const GArray *entries = histories->entries[origin];
    if (folder == WF_INBOX_ID)
        return (WfBlock){WF_BLOCK_NONE, origin};
    if (is_thread_rescued(txn, histories->entries[WF_FILING_KEY_THREAD]))
        return (WfBlock){WF_BLOCK_RESCUED, WF_FILING_KEY_THREAD};
    gboolean may_be_kept = may_have_kept_kind(entries, folder);
    if (!may_be_kept && !last_rescue(entries))
        return (WfBlock){WF_BLOCK_NONE, origin};

    g_autoptr(WfLesson) message = wf_lesson_of_vector(vector);
    g_auto(WfComparand) of_message = {0};
    wf_comparand_init(&of_message, message);
    if (is_like_a_rescue(txn, entries, &of_message))
        return (WfBlock){WF_BLOCK_RESCUED, origin};
    gboolean kept = may_be_kept && is_kept_kind(txn, histories, &of_message, habit, folder);
    return (WfBlock){kept ? WF_BLOCK_KEPT : WF_BLOCK_NONE, origin};
}
