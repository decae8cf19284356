#include "learner/recent.h"

#include "learner/core/match-counts.h"
#include "learner/core/rewind.h"
#include "learner/explain/reason.h"
#include "learner/ops/search.h"
#include "learner/store/names.h"

typedef struct {
    WfSnapshot *snapshot;
    const WfRecentQuery *query;
    WfSearch *search;
    WfRecent *recent;
    GHashTable *passed_over; /* the WfId of messages that are known not to be wanted */
} Listing;

static void free_message(WfRecentMessage *message)
{
    g_free(message->id);
    g_free(message->from);
    g_free(message->from_name);
    g_free(message->subject);
    g_free(message->folder);
    g_free(message->reason);
    g_free(message->belongs);
    g_free(message->lies_in);
    g_free(message);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfRecentMessage, free_message)

void wf_recent_free(WfRecent *recent)
{
    if (recent)
        g_ptr_array_unref(recent->messages);
    g_free(recent);
}

static WfAct act_of(const WfExample *example)
{
    if (!wf_example_has_verdict(example))
        return wf_example_needs_rewind(example) ? WF_ACT_WOULD_HAVE : WF_ACT_WOULD;
    if (example->delivered_status == WF_STATUS_INBOX)
        return WF_ACT_LEFT;
    return example->delivered_status == WF_STATUS_FILE ? WF_ACT_FILED : WF_ACT_SUGGESTED;
}

/* Each of these two gives the folder of the verdict. */
static guint32 recall(WfRecentMessage *message, const WfExample *example, const WfDigest *digest)
{
    message->confidence = example->delivered_confidence;
    message->reason = *digest->delivered_reason ? g_strdup(digest->delivered_reason) : NULL;
    return message->act == WF_ACT_LEFT ? WF_INBOX_ID : example->delivered_folder;
}

static guint32 judge(WfRecentMessage *message, WfSnapshot *snapshot, const WfExample *example,
                     const WfDigest *digest, WfRecentFilter filter)
{
    g_autoptr(WfDecision) decision = wf_decide(snapshot, digest, WF_DECIDE_AS_NEW);
    message->confidence = decision->confidence;
    guint32 folder = wf_decision_folder(decision);
    /* Few messages pass this filter, and a reason takes as long as a verdict. */
    if (filter != WF_RECENT_MISFILED || (folder != WF_INBOX_ID && folder != example->label.folder))
        message->reason = wf_reason(snapshot, decision);
    return folder;
}

static WfStanding standing_of(const WfLabel *label, guint32 folder)
{
    if (label->basis < WF_BASIS_FILED)
        return WF_STANDING_UNSORTED;
    if (label->basis == WF_BASIS_FILED)
        return WF_STANDING_UNTOUCHED;
    return label->folder == folder ? WF_STANDING_AGREED : WF_STANDING_DIFFERED;
}

static WfShownBy shown_by(const WfExample *example)
{
    if (example->label.basis >= WF_BASIS_TAUGHT)
        return WF_SHOWN_BY_SAYING;
    return example->label.basis == WF_BASIS_MOVED && !wf_example_move_is_deduced(example)
               ? WF_SHOWN_BY_MOVING
               : WF_SHOWN_BY_FINDING;
}

/* The folder that holds it, preferring the one where it belongs; WF_NO_FOLDER if none does. */
static guint32 holder(const WfExample *example)
{
    guint32 found = WF_NO_FOLDER;
    for (guint i = 0; i < example->places->len; i++) {
        guint32 folder = g_array_index(example->places, WfPlace, i).folder;
        if (folder != WF_ARCHIVE_PLACE &&
            (found == WF_NO_FOLDER || folder == example->label.folder))
            found = folder;
    }
    return found;
}

static void locate(WfRecentMessage *message, const WfFolders *folders, const WfExample *example)
{
    message->lies_in = g_strdup(wf_folders_name(folders, holder(example)));
    if (message->lies_in)
        message->presence = WF_PRESENCE_IN_FOLDER;
    else if (wf_example_is_archived(example))
        message->presence = WF_PRESENCE_ARCHIVED;
    else if (example->left)
        message->presence = WF_PRESENCE_GONE;

    /* Our header only asks for a folder. The server may lack it, or the user's own filter may have
     * come first. */
    const WfFolder *folder = wf_folders_get(folders, example->delivered_folder);
    if (message->act != WF_ACT_FILED || !folder)
        return;
    message->folder_missing = folder->source == 0 && wf_places_hold(example->places, WF_INBOX_ID);
    message->reached_folder = example->label.basis == WF_BASIS_FILED ||
                              wf_places_hold(example->places, folder->id) ||
                              (!message->folder_missing && message->shown_by == WF_SHOWN_BY_MOVING);
}

static WfRecentMessage *describe(WfSnapshot *snapshot, const WfExample *example,
                                 const WfDigest *digest, WfRecentFilter filter)
{
    WfRecentMessage *message = g_new(WfRecentMessage, 1);
    *message = (WfRecentMessage){
        .id = wf_names_short_id(snapshot->txn, &example->id),
        .arrived = example->arrived,
        .from = g_strdup(digest->from),
        .from_name = g_strdup(digest->from_name),
        .subject = g_strdup(digest->subject),
        .act = act_of(example),
        .by_hand = example->label.basis >= WF_BASIS_MOVED,
        .shown_by = shown_by(example),
    };
    locate(message, snapshot->folders, example);
    guint32 folder = wf_example_has_verdict(example)
                         ? recall(message, example, digest)
                         : judge(message, snapshot, example, digest, filter);
    if (folder != WF_INBOX_ID)
        message->folder = g_strdup(wf_folders_name(snapshot->folders, folder));
    message->standing = standing_of(&example->label, folder);
    if (message->standing >= WF_STANDING_AGREED)
        message->belongs = g_strdup(wf_folders_name(snapshot->folders, example->label.folder));
    return message;
}

static gboolean is_wanted(const Listing *listing, const WfRecentMessage *message)
{
    switch (listing->query->filter) {
    case WF_RECENT_FILED:
        return message->folder != NULL;
    case WF_RECENT_UNSURE:
        return !message->folder && message->confidence < listing->snapshot->options.threshold;
    case WF_RECENT_MISFILED:
        return message->folder && message->standing == WF_STANDING_DIFFERED;
    default:
        return TRUE;
    }
}

static void note_if_guessed_right(const WfLesson *lesson, void *ids)
{
    const WfLessonHead *head = &lesson->head;
    if (head->guess == head->folder &&
        (head->habit_kind == WF_HABIT_NONE || head->habit_folder == head->folder))
        g_hash_table_add(ids, g_memdup2(&head->id, sizeof head->id));
}

/* A lesson records how its message was judged just before it was learned. If that guess was right,
 * and no rule or keyword applies, the search for misfiled mail need not judge it again. A wrong
 * guess is always judged again, because one that was unsure then may count as sure today. */
static gboolean pass_over_right_guesses(Listing *listing, GError **error)
{
    WfSnapshot *snapshot = listing->snapshot;
    g_array_unref(wf_sorted_list_lessons(snapshot, WF_RECENT_JUDGED_MOST, note_if_guessed_right,
                                         listing->passed_over));
    const WfUserRules *user_rules = wf_snapshot_user_rules(snapshot);
    g_autoptr(GArray) rules = wf_keywords_as_rules(user_rules->keywords);
    for (guint i = 0; i < user_rules->rules->len; i++) {
        WfRule rule = g_array_index(user_rules->rules, WfRule, i);
        g_ptr_array_ref(rule.terms);
        g_array_append_val(rules, rule);
    }
    g_autoptr(WfMatchCounts) matches =
        wf_match_counts_new(snapshot, rules, WF_RECENT_JUDGED_MOST, error);
    for (guint i = 0; matches && i < matches->sorted->len; i++)
        for (guint rule = 0; rule < rules->len; rule++)
            if (wf_match_counts_has(matches, i, rule))
                g_hash_table_remove(listing->passed_over,
                                    &g_array_index(matches->sorted, WfSorted, i).id);
    return matches != NULL;
}

/* Adds the newest that are wanted, either of those that must be unlearned or of the others. */
static void gather(Listing *listing, const GPtrArray *examples, gboolean unlearning)
{
    WfSnapshot *snapshot = listing->snapshot;
    guint found = 0;
    guint judged = 0;
    g_auto(WfRewind) rewind = {0};
    for (guint i = examples->len; i-- > 0 && found < listing->query->count;) {
        const WfExample *example = g_ptr_array_index(examples, i);
        if (example->expired || (act_of(example) == WF_ACT_WOULD_HAVE) != unlearning)
            continue;
        if (unlearning && g_hash_table_contains(listing->passed_over, &example->id)) {
            /* In a search, only the messages that are found count towards the limit. */
            judged += !listing->query->search || !*listing->query->search;
            continue;
        }
        g_autoptr(WfDigest) digest = wf_digest_get(snapshot->txn, &example->id);
        if (!digest || !wf_search_finds(listing->search, digest))
            continue;
        if (!wf_example_has_verdict(example) && judged++ >= WF_RECENT_JUDGED_MOST) {
            listing->recent->cut_short = TRUE;
            return;
        }
        if (unlearning)
            wf_rewind(snapshot, examples, i, &rewind);
        g_autoptr(WfRecentMessage) message =
            describe(snapshot, example, digest, listing->query->filter);
        if (is_wanted(listing, message)) {
            g_ptr_array_add(listing->recent->messages, g_steal_pointer(&message));
            found++;
        }
    }
}

static int compare_newest_first(const void *a, const void *b)
{
    gint64 first = (*(WfRecentMessage *const *)a)->arrived;
    gint64 second = (*(WfRecentMessage *const *)b)->arrived;
    return (first < second) - (first > second);
}

static WfRecent *recent_new(void)
{
    WfRecent *recent = g_new0(WfRecent, 1);
    recent->messages = g_ptr_array_new_with_free_func((GDestroyNotify)free_message);
    return recent;
}

WfRecent *wf_recent_one(WfMailbox *mailbox, const WfId *id, GError **error)
{
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(mailbox, WF_TXN_READ, error);
    if (!snapshot)
        return NULL;
    g_autoptr(WfRecent) recent = recent_new();
    g_autoptr(WfExample) example = wf_example_get(snapshot->txn, id);
    g_autoptr(WfDigest) digest = wf_digest_get(snapshot->txn, id);
    if (example && wf_example_needs_rewind(example))
        wf_rewind_to(snapshot, id);
    if (example && digest)
        g_ptr_array_add(recent->messages, describe(snapshot, example, digest, WF_RECENT_ALL));
    return wf_txn_check(snapshot->txn, error) ? g_steal_pointer(&recent) : NULL;
}

WfRecent *wf_recent(WfMailbox *mailbox, const WfRecentQuery *query, GError **error)
{
    g_autoptr(WfSearch) search = wf_search_new(query->search ? query->search : "", error);
    g_autoptr(WfSnapshot) snapshot = search ? wf_snapshot_take(mailbox, WF_TXN_READ, error) : NULL;
    if (!snapshot)
        return NULL;
    g_autoptr(WfRecent) recent = recent_new();
    g_autoptr(GHashTable) passed_over =
        g_hash_table_new_full(wf_id_hash, wf_id_equal, g_free, NULL);
    Listing listing = {snapshot, query, search, recent, passed_over};
    if (query->filter == WF_RECENT_MISFILED && !pass_over_right_guesses(&listing, error))
        return NULL;

    /* Unsorted mail comes first, while the model is whole. Then it is wound back. */
    g_autoptr(GPtrArray) examples = wf_examples_load(snapshot->txn);
    gather(&listing, examples, FALSE);
    gather(&listing, examples, TRUE);
    g_ptr_array_sort(recent->messages, compare_newest_first);
    g_ptr_array_set_size(recent->messages, (int)MIN(recent->messages->len, query->count));
    return wf_txn_check(snapshot->txn, error) ? g_steal_pointer(&recent) : NULL;
}

const char *wf_act_name(WfAct act)
{
    static const char *const names[] = {"filed", "suggested", "left", "would", "would_have"};
    return names[act];
}

const char *wf_standing_name(WfStanding standing)
{
    static const char *const names[] = {"unsorted", "untouched", "agreed", "differed"};
    return names[standing];
}
