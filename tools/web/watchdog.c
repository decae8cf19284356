#include "tools/web/watchdog.h"

#include "tools/web/limits.h"

#include <sys/socket.h>

typedef struct {
    int socket;
    gint64 deadline;
} Watch;

struct WfWatchdog {
    GMutex lock;
    GHashTable *watches; /* a set of Watch, by socket */
    guint timer;
};

static gboolean cut_if_late(void *key, G_GNUC_UNUSED void *value, G_GNUC_UNUSED void *data)
{
    const Watch *watch = key;
    if (g_get_monotonic_time() < watch->deadline)
        return FALSE;
    shutdown(watch->socket, SHUT_RDWR);
    return TRUE;
}

static gboolean patrol(void *data)
{
    WfWatchdog *watchdog = data;
    g_mutex_lock(&watchdog->lock);
    g_hash_table_foreach_remove(watchdog->watches, cut_if_late, NULL);
    g_mutex_unlock(&watchdog->lock);
    return G_SOURCE_CONTINUE;
}

WfWatchdog *wf_watchdog_new(void)
{
    WfWatchdog *watchdog = g_new0(WfWatchdog, 1);
    g_mutex_init(&watchdog->lock);
    watchdog->watches = g_hash_table_new_full(g_int_hash, g_int_equal, g_free, NULL);
    watchdog->timer = g_timeout_add_seconds(1, patrol, watchdog);
    return watchdog;
}

void wf_watchdog_free(WfWatchdog *watchdog)
{
    g_source_remove(watchdog->timer);
    g_hash_table_unref(watchdog->watches);
    g_mutex_clear(&watchdog->lock);
    g_free(watchdog);
}

void wf_watchdog_watch(WfWatchdog *watchdog, int socket)
{
    Watch *watch = g_new(Watch, 1);
    *watch =
        (Watch){socket, g_get_monotonic_time() + WF_WEB_TRANSFER_SECONDS_MAX * G_TIME_SPAN_SECOND};
    g_mutex_lock(&watchdog->lock);
    g_hash_table_add(watchdog->watches, watch);
    g_mutex_unlock(&watchdog->lock);
}

void wf_watchdog_release(WfWatchdog *watchdog, int socket)
{
    g_mutex_lock(&watchdog->lock);
    g_hash_table_remove(watchdog->watches, &socket);
    g_mutex_unlock(&watchdog->lock);
}
