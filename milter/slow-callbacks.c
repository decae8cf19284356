#include "milter/slow-callbacks.h"

#include "milter/own-socket.h"

#include <unistd.h>

/* The time between our connections to ourselves. It is also roughly the longest that one slow
 * message can delay another. */
#define PAUSE (20 * G_TIME_SPAN_MILLISECOND)

static GMutex lock;
static GCond begun;
static gint waiting;

static gpointer watch(G_GNUC_UNUSED gpointer unused)
{
    for (;;) {
        g_mutex_lock(&lock);
        while (g_atomic_int_get(&waiting) == 0)
            g_cond_wait(&begun, &lock);
        g_mutex_unlock(&lock);

        g_usleep(PAUSE);
        int fd = g_atomic_int_get(&waiting) > 0 ? wf_own_socket_connect() : -1;
        if (fd >= 0)
            close(fd);
    }
    return NULL;
}

void wf_slow_callbacks_watch(void)
{
    g_thread_unref(g_thread_new("slow-callbacks", watch, NULL));
}

void wf_slow_callback_begin(void)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    if (g_atomic_int_add(&waiting, 1) == 0)
        g_cond_signal(&begun);
}

void wf_slow_callback_end(void)
{
    g_atomic_int_add(&waiting, -1);
}
