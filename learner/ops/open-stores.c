#include "learner/open-stores.h"

#include "learner/core/mailbox-private.h"
#include "learner/ops/judge-private.h"

#include <sys/resource.h>

enum {
    OPEN_MAX = 32,
    /* So many keep the pages and rows that were read of them, which are some megabytes each. The
     * others keep only what is slow to make again, such as their compiled rules. */
    WARM_MAX = 2,
    DESCRIPTORS_A_STORE = 3,
};

typedef struct {
    WfMailbox *mailbox;
    WfOpenMode mode;
    gboolean warm;
} OpenStore;

struct WfOpenStores {
    const WfSettings *settings;
    WfJudge *judge;
    guint capacity;
    GQueue open; /* OpenStore, the most recently used first */
};

WfOpenStores *wf_open_stores_new(const WfSettings *settings)
{
    struct rlimit descriptors = {0};
    getrlimit(RLIMIT_NOFILE, &descriptors);
    WfOpenStores *stores = g_new0(WfOpenStores, 1);
    stores->settings = settings;
    stores->judge = wf_judge_new();
    stores->capacity = CLAMP(descriptors.rlim_cur / 3 / DESCRIPTORS_A_STORE, 1, OPEN_MAX);
    return stores;
}

static void close_store(WfOpenStores *stores, OpenStore *store)
{
    wf_judge_forget(stores->judge, store->mailbox);
    wf_mailbox_free(store->mailbox);
    g_free(store);
}

void wf_open_stores_free(WfOpenStores *stores)
{
    if (!stores)
        return;
    while (stores->open.length > 0)
        close_store(stores, g_queue_pop_head(&stores->open));
    wf_judge_free(stores->judge);
    g_free(stores);
}

WfJudge *wf_open_stores_judge(const WfOpenStores *stores)
{
    return stores->judge;
}

/* Takes it out of the queue. NULL if it is not open. */
static OpenStore *take(WfOpenStores *stores, const char *name)
{
    for (GList *link = stores->open.head; link; link = link->next) {
        OpenStore *store = link->data;
        if (g_str_equal(store->mailbox->name, name)) {
            g_queue_delete_link(&stores->open, link);
            return store;
        }
    }
    return NULL;
}

/* Leaves room for one more store that is open and warm. */
static void make_room(WfOpenStores *stores)
{
    if (stores->open.length == stores->capacity)
        close_store(stores, g_queue_pop_tail(&stores->open));
    OpenStore *cooling = g_queue_peek_nth(&stores->open, WARM_MAX - 1);
    if (cooling && cooling->warm) {
        cooling->warm = FALSE;
        wf_judge_shrink(stores->judge, cooling->mailbox);
        wf_store_drop_pages(cooling->mailbox->store);
    }
}

WfMailbox *wf_open_stores_get(WfOpenStores *stores, const char *name, WfOpenMode mode,
                              GError **error)
{
    OpenStore *store = take(stores, name);
    /* Only a reader notices that its file has been written over with a copy. */
    if (store && (mode != WF_OPEN_READ || store->mode != WF_OPEN_READ ||
                  !wf_mailbox_is_current(store->mailbox)))
        close_store(stores, g_steal_pointer(&store));
    make_room(stores);
    if (!store) {
        WfMailbox *mailbox = wf_mailbox_open(stores->settings, name, mode, error);
        if (!mailbox)
            return NULL;
        store = g_new(OpenStore, 1);
        *store = (OpenStore){.mailbox = mailbox, .mode = mode};
    }
    store->warm = TRUE;
    g_queue_push_head(&stores->open, store);
    return store->mailbox;
}
