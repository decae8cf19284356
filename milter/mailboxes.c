#include "milter/mailboxes.h"

#include "learner/error.h"

/* A name keeps its slot until its store is closed, so that no thread opens the store again while
 * another is still closing it. */
typedef struct {
    char *name;
    GRWLock lock;       /* shared to judge; exclusive to open or close */
    WfMailbox *mailbox; /* NULL while closed */
    guint users;
    GList link; /* in `idle` while it has no users */
} Slot;

struct WfMailboxes {
    const WfSettings *settings;
    guint capacity;

    GMutex lock; /* guards what follows, and each slot's users and link; never held over I/O */
    GHashTable *slots;
    GQueue idle; /* the most recently used first */
};

static void slot_free(gpointer data)
{
    Slot *slot = data;
    g_rw_lock_clear(&slot->lock);
    g_free(slot->name);
    g_free(slot);
}

WfMailboxes *wf_mailboxes_new(const WfSettings *settings, guint capacity)
{
    WfMailboxes *mailboxes = g_new0(WfMailboxes, 1);
    mailboxes->settings = settings;
    mailboxes->capacity = capacity;
    g_mutex_init(&mailboxes->lock);
    mailboxes->slots = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, slot_free);
    return mailboxes;
}

static Slot *enter(WfMailboxes *mailboxes, const char *name)
{
    g_autoptr(GMutexLocker) locked G_GNUC_UNUSED = g_mutex_locker_new(&mailboxes->lock);
    Slot *slot = g_hash_table_lookup(mailboxes->slots, name);
    if (!slot) {
        slot = g_new0(Slot, 1);
        slot->name = g_strdup(name);
        slot->link.data = slot;
        g_rw_lock_init(&slot->lock);
        g_hash_table_insert(mailboxes->slots, slot->name, slot);
    } else if (slot->users == 0) {
        g_queue_unlink(&mailboxes->idle, &slot->link);
    }
    slot->users++;
    return slot;
}

/* Returns, entered, a slot whose store must be closed to make room; or NULL. */
static Slot *leave(WfMailboxes *mailboxes, Slot *slot)
{
    g_autoptr(GMutexLocker) locked G_GNUC_UNUSED = g_mutex_locker_new(&mailboxes->lock);
    if (--slot->users > 0)
        return NULL;
    if (slot->mailbox)
        g_queue_push_head_link(&mailboxes->idle, &slot->link);
    else
        g_hash_table_remove(mailboxes->slots, slot->name);

    if (mailboxes->idle.length <= mailboxes->capacity)
        return NULL;
    Slot *oldest = g_queue_pop_tail_link(&mailboxes->idle)->data;
    oldest->users++;
    return oldest;
}

static gboolean is_ready(const Slot *slot)
{
    return slot->mailbox && wf_mailbox_is_current(slot->mailbox);
}

/* A user who is not enrolled is not remembered as such, so enrolling counts at once. */
static gboolean reopen(const WfSettings *settings, Slot *slot, GError **error)
{
    g_clear_pointer(&slot->mailbox, wf_mailbox_free);
    g_autoptr(WfMailbox) mailbox = wf_mailbox_open(settings, slot->name, WF_OPEN_READ, error);
    if (!mailbox)
        return FALSE;
    if (!wf_mailbox_is_enrolled(mailbox))
        return wf_fail(error, WF_ERROR_NO_USER, "%s is not enrolled", slot->name);
    slot->mailbox = g_steal_pointer(&mailbox);
    return TRUE;
}

static GArray *headers_for(WfMailbox *mailbox, WfJudge *judge, GBytes *message, GError **error)
{
    g_autoptr(WfVerdict) verdict = wf_judge_message(judge, mailbox, message, error);
    if (!verdict)
        return NULL;
    WfStamp stamp = wf_verdict_stamp(verdict, mailbox);
    return wf_stamp_headers(&stamp);
}

static GArray *judge_in(const WfSettings *settings, Slot *slot, WfJudge *judge, GBytes *message,
                        GError **error)
{
    g_autoptr(GRWLockReaderLocker) shared G_GNUC_UNUSED = g_rw_lock_reader_locker_new(&slot->lock);
    if (is_ready(slot))
        return headers_for(slot->mailbox, judge, message, error);
    g_clear_pointer(&shared, g_rw_lock_reader_locker_free);

    g_autoptr(GRWLockWriterLocker) exclusive G_GNUC_UNUSED =
        g_rw_lock_writer_locker_new(&slot->lock);
    if (!is_ready(slot) && !reopen(settings, slot, error))
        return NULL;
    return headers_for(slot->mailbox, judge, message, error);
}

GArray *wf_mailboxes_judge(WfMailboxes *mailboxes, const char *name, WfJudge *judge,
                           GBytes *message, GError **error)
{
    Slot *slot = enter(mailboxes, name);
    GArray *headers = judge_in(mailboxes->settings, slot, judge, message, error);
    while ((slot = leave(mailboxes, slot))) {
        g_autoptr(GRWLockWriterLocker) exclusive G_GNUC_UNUSED =
            g_rw_lock_writer_locker_new(&slot->lock);
        g_clear_pointer(&slot->mailbox, wf_mailbox_free);
    }
    return headers;
}
