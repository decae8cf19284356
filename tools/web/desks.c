#include "tools/web/desks.h"

#include "learner/error.h"
#include "tools/web/limits.h"

typedef struct {
    WfMailbox *mailbox;
    WfOpenMode mode;
    guint users;
} Desk;

struct WfDesks {
    const WfSettings *settings;
    GMutex lock;
    GCond freed;
    GHashTable *table; /* a mailbox's name -> Desk */
};

static void free_desk(void *desk)
{
    wf_mailbox_free(((Desk *)desk)->mailbox);
    g_free(desk);
}

WfDesks *wf_desks_new(const WfSettings *settings)
{
    WfDesks *desks = g_new0(WfDesks, 1);
    desks->settings = settings;
    g_mutex_init(&desks->lock);
    g_cond_init(&desks->freed);
    desks->table = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_desk);
    return desks;
}

void wf_desks_free(WfDesks *desks)
{
    g_hash_table_unref(desks->table);
    g_cond_clear(&desks->freed);
    g_mutex_clear(&desks->lock);
    g_free(desks);
}

static WfMailbox *open_desk(WfDesks *desks, const char *name, WfOpenMode mode, GError **error)
{
    WfMailbox *mailbox = wf_mailbox_open(desks->settings, name, mode, error);
    if (!mailbox)
        return NULL;
    wf_mailbox_set_lock_timeout(mailbox, WF_WEB_STORE_SECONDS_MAX);
    Desk *desk = g_new(Desk, 1);
    *desk = (Desk){mailbox, mode, 1};
    g_hash_table_insert(desks->table, g_strdup(name), desk);
    return mailbox;
}

WfMailbox *wf_desks_take(WfDesks *desks, const char *name, WfOpenMode mode, GError **error)
{
    gint64 deadline = g_get_monotonic_time() + WF_WEB_STORE_SECONDS_MAX * G_TIME_SPAN_SECOND;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&desks->lock);
    do {
        Desk *desk = g_hash_table_lookup(desks->table, name);
        if (!desk)
            return open_desk(desks, name, mode, error);
        if (mode == WF_OPEN_READ && desk->mode == WF_OPEN_READ &&
            wf_mailbox_is_current(desk->mailbox)) {
            desk->users++;
            return desk->mailbox;
        }
    } while (g_cond_wait_until(&desks->freed, &desks->lock, deadline));
    wf_fail(error, WF_ERROR_BUSY, "the store of %s is busy with another page", name);
    return NULL;
}

void wf_desks_return(WfDesks *desks, WfMailbox *mailbox)
{
    if (!mailbox)
        return;
    g_mutex_lock(&desks->lock);
    Desk *desk = g_hash_table_lookup(desks->table, wf_mailbox_name(mailbox));
    if (--desk->users == 0) {
        g_hash_table_remove(desks->table, wf_mailbox_name(mailbox));
        g_cond_broadcast(&desks->freed);
    }
    g_mutex_unlock(&desks->lock);
}
