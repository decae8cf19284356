#include "learner/waiting.h"

#include "learner/core/decision.h"
#include "learner/core/targets.h"
#include "learner/folder-name.h"

#include <math.h>

#define OPENING_CHARACTERS 160

/* These two keep a page quick however full the inbox is. After so many messages have been judged
 * only to be passed over, the rest are taken as unsettled. */
#define JUDGED_IN_VAIN_MOST 300U
/* Mail like a message is sought among so many of the newest that wait. */
#define COMPARED_MOST 1000U

typedef struct {
    WfSnapshot *snapshot;
    GPtrArray *examples; /* all, in order of arrival */
    gboolean has_folders;
    guint judged_in_vain;
} Inbox;

static void clear_inbox(Inbox *inbox)
{
    g_clear_pointer(&inbox->examples, g_ptr_array_unref);
    g_clear_pointer(&inbox->snapshot, wf_snapshot_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Inbox, clear_inbox)

static gboolean can_be_offered(const WfSnapshot *snapshot, guint32 id)
{
    const WfFolder *folder = wf_folders_get(snapshot->folders, id);
    return id != WF_INBOX_ID && folder && !folder->deleted &&
           !wf_target_is_special(snapshot, folder->name);
}

static gboolean open_inbox(Inbox *inbox, WfMailbox *mailbox, GError **error)
{
    inbox->snapshot = wf_snapshot_take(mailbox, WF_TXN_READ, error);
    if (!inbox->snapshot)
        return FALSE;
    inbox->examples = wf_examples_load(inbox->snapshot->txn);
    for (guint32 id = 0; !inbox->has_folders && id < wf_folders_limit(inbox->snapshot->folders);
         id++)
        inbox->has_folders = can_be_offered(inbox->snapshot, id);
    return TRUE;
}

static gboolean waits(const WfExample *example)
{
    const WfLabel *label = &example->label;
    return !example->expired && wf_places_hold(example->places, WF_INBOX_ID) &&
           (label->basis <= WF_BASIS_FILED ||
            (label->basis == WF_BASIS_LYING && label->folder == WF_INBOX_ID));
}

/* Without any folder, it is no feat to be sure of the inbox. */
static gboolean is_settled(Inbox *inbox, const WfExample *example)
{
    WfSnapshot *snapshot = inbox->snapshot;
    if (!inbox->has_folders)
        return FALSE;
    /* For a message that has been learned, only the judgement from before that is a fair one. */
    g_autoptr(WfLesson) lesson = wf_lesson_get(snapshot->txn, &example->id);
    if (lesson)
        return lesson->head.guess == WF_INBOX_ID &&
               lesson->head.confidence >= snapshot->options.threshold;
    g_autoptr(WfDigest) digest = inbox->judged_in_vain < JUDGED_IN_VAIN_MOST
                                     ? wf_digest_get(snapshot->txn, &example->id)
                                     : NULL;
    g_autoptr(WfDecision) decision = digest ? wf_decide(snapshot, digest, WF_DECIDE_AS_NEW) : NULL;
    gboolean settled =
        decision && decision->guess == WF_INBOX_ID && decision->doubt == WF_DOUBT_NONE;
    inbox->judged_in_vain += settled;
    return settled;
}

/* A message that was left in the inbox has taught the model that it does not belong in the very
 * folder that it is most like. Its lesson is taken out, or that folder would not be offered. */
static WfDecision *decide_afresh(WfSnapshot *snapshot, const WfDigest *digest)
{
    g_autoptr(WfLesson) lesson = wf_lesson_get(snapshot->txn, &digest->id);
    if (lesson)
        wf_model_unlearn(snapshot->model, lesson);
    return wf_decide(snapshot, digest, WF_DECIDE_AS_NEW);
}

static double score_of(const WfDecision *decision, guint32 folder)
{
    if (folder == decision->guess)
        return INFINITY;
    return folder < decision->prediction->limit ? decision->prediction->scores[folder] : -INFINITY;
}

static int compare_scores(const void *a, const void *b, void *decision)
{
    double first = score_of(decision, *(const guint32 *)a);
    double second = score_of(decision, *(const guint32 *)b);
    return (first < second) - (first > second);
}

/* Unlike wf_decision_choices(), this also offers a folder that is still empty. */
static GStrv choices_for(const WfSnapshot *snapshot, const WfExample *example, WfDecision *decision)
{
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint32 id = 0; id < wf_folders_limit(snapshot->folders); id++)
        if (can_be_offered(snapshot, id) && !wf_places_hold(example->places, id))
            g_array_append_val(ids, id);
    g_array_sort_with_data(ids, compare_scores, decision);
    GStrv names = g_new0(char *, WF_CHOICES + 1);
    for (guint i = 0; i < MIN(ids->len, WF_CHOICES); i++)
        names[i] = g_strdup(wf_folders_name(snapshot->folders, g_array_index(ids, guint32, i)));
    return names;
}

static char *opening_of(const char *text)
{
    GString *opening = g_string_new("");
    guint count = 0;
    for (const char *at = text; *at && count < OPENING_CHARACTERS; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        gboolean space = g_unichar_isspace(character);
        if (space && (count == 0 || opening->str[opening->len - 1] == ' '))
            continue;
        g_string_append_unichar(opening, space ? ' ' : character);
        count++;
    }
    return g_strchomp(g_string_free(opening, FALSE));
}

static void free_message(WfWaitingMessage *message)
{
    g_free(message->id);
    g_free(message->from);
    g_free(message->from_name);
    g_free(message->subject);
    g_free(message->opening);
    g_strfreev(message->choices);
    g_free(message);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfWaitingMessage, free_message)

static WfWaitingMessage *describe(WfSnapshot *snapshot, const WfExample *example,
                                  const WfDigest *digest)
{
    g_autoptr(WfDecision) decision = decide_afresh(snapshot, digest);
    WfWaitingMessage *message = g_new(WfWaitingMessage, 1);
    *message = (WfWaitingMessage){
        .id = wf_id_to_hex(&example->id),
        .arrived = example->arrived,
        .from = g_strdup(digest->from),
        .from_name = g_strdup(digest->from_name),
        .subject = g_strdup(digest->subject),
        .opening = opening_of(digest->text),
        .unread = example->reading == WF_READING_UNREAD,
        .urgent = decision->doubt == WF_DOUBT_URGENT,
        .choices = choices_for(snapshot, example, decision),
        .sure = can_be_offered(snapshot, wf_decision_folder(decision)),
    };
    return message;
}

static WfWaiting *waiting_new(void)
{
    WfWaiting *waiting = g_new0(WfWaiting, 1);
    waiting->messages = g_ptr_array_new_with_free_func((GDestroyNotify)free_message);
    return waiting;
}

void wf_waiting_free(WfWaiting *waiting)
{
    if (waiting)
        g_ptr_array_unref(waiting->messages);
    g_free(waiting);
}

WfWaiting *wf_waiting(WfMailbox *mailbox, gboolean settled_too, guint most, GError **error)
{
    g_auto(Inbox) inbox = {0};
    if (!open_inbox(&inbox, mailbox, error))
        return NULL;
    g_autoptr(WfWaiting) waiting = waiting_new();
    for (guint i = inbox.examples->len; i-- > 0 && !waiting->more;) {
        const WfExample *example = inbox.examples->pdata[i];
        if (!waits(example))
            continue;
        if (!settled_too && is_settled(&inbox, example)) {
            waiting->settled++;
            continue;
        }
        waiting->more = waiting->messages->len == most;
        g_autoptr(WfDigest) digest = wf_digest_get(inbox.snapshot->txn, &example->id);
        if (digest && !waiting->more)
            g_ptr_array_add(waiting->messages, describe(inbox.snapshot, example, digest));
    }
    return wf_txn_check(inbox.snapshot->txn, error) ? g_steal_pointer(&waiting) : NULL;
}

static const char *thread_of(const WfDigest *digest)
{
    return *digest->references ? *digest->references : digest->message_id;
}

typedef enum {
    KIN_NONE,
    KIN_PERSON, /* people write about many things, so the sender alone says little */
    KIN_CLOSE,  /* the same list, thread or automatic sender */
} Kinship;

static Kinship kinship(const WfDigest *a, const WfDigest *b)
{
    if (*thread_of(a) && g_str_equal(thread_of(a), thread_of(b)))
        return KIN_CLOSE;
    if (*a->list || *b->list)
        return g_str_equal(a->list, b->list) ? KIN_CLOSE : KIN_NONE;
    if (!*a->from || !g_str_equal(a->from, b->from))
        return KIN_NONE;
    return wf_digest_is_automatic(a) && wf_digest_is_automatic(b) ? KIN_CLOSE : KIN_PERSON;
}

static gboolean goes_the_same_way(const WfWaitingMessage *message, Kinship kin, const char *folder)
{
    if (g_str_equal(folder, WF_INBOX))
        return kin == KIN_CLOSE && !message->sure;
    if (g_strcmp0(*message->choices, folder) == 0)
        return kin == KIN_CLOSE || message->sure;
    return kin == KIN_CLOSE && !message->sure;
}

WfWaiting *wf_waiting_like(WfMailbox *mailbox, const WfDigest *message, const char *folder,
                           guint most, GError **error)
{
    g_auto(Inbox) inbox = {0};
    if (!open_inbox(&inbox, mailbox, error))
        return NULL;
    WfSnapshot *snapshot = inbox.snapshot;
    g_autoptr(GPtrArray) urgent =
        wf_user_rules_parse(snapshot, (char *[]){"is:urgent", NULL}, error);
    if (!urgent)
        return NULL;
    g_autoptr(WfWaiting) like = waiting_new();
    guint compared = 0;
    for (guint i = inbox.examples->len; i-- > 0 && compared < COMPARED_MOST && !like->more;) {
        const WfExample *example = inbox.examples->pdata[i];
        g_autoptr(WfDigest) digest =
            waits(example) ? wf_digest_get(snapshot->txn, &example->id) : NULL;
        compared += digest != NULL;
        Kinship kin = digest ? kinship(message, digest) : KIN_NONE;
        if (kin == KIN_NONE)
            continue;
        g_autoptr(WfDocument) document = wf_snapshot_document(snapshot, digest);
        g_autoptr(WfWaitingMessage) other = describe(snapshot, example, digest);
        if (wf_term_match(urgent->pdata[0], document, NULL) ||
            !goes_the_same_way(other, kin, folder))
            continue;
        like->more = like->messages->len == most;
        if (!like->more)
            g_ptr_array_add(like->messages, g_steal_pointer(&other));
    }
    return wf_txn_check(snapshot->txn, error) ? g_steal_pointer(&like) : NULL;
}

static char *neighbour(Inbox *inbox, guint from, int step)
{
    gboolean among_waiting = waits(inbox->examples->pdata[from]);
    /* Past the oldest, the index wraps round and so ends the loop too. */
    for (guint i = from + step; i < inbox->examples->len; i += step) {
        const WfExample *example = inbox->examples->pdata[i];
        if (among_waiting ? waits(example) && !is_settled(inbox, example) : !example->expired)
            return wf_id_to_hex(&example->id);
    }
    return NULL;
}

gboolean wf_waiting_place(WfMailbox *mailbox, const WfDigest *message, WfWaitingPlace *place,
                          GError **error)
{
    g_auto(Inbox) inbox = {0};
    if (!open_inbox(&inbox, mailbox, error))
        return FALSE;
    for (guint i = 0; i < inbox.examples->len; i++) {
        const WfExample *example = inbox.examples->pdata[i];
        if (!wf_id_equal(&example->id, &message->id))
            continue;
        place->waits = waits(example);
        place->newer = neighbour(&inbox, i, 1);
        place->older = neighbour(&inbox, i, -1);
        g_autoptr(WfDecision) decision = decide_afresh(inbox.snapshot, message);
        place->choices = choices_for(inbox.snapshot, example, decision);
    }
    return wf_txn_check(inbox.snapshot->txn, error);
}

void wf_waiting_place_clear(WfWaitingPlace *place)
{
    g_strfreev(place->choices);
    g_free(place->newer);
    g_free(place->older);
}
