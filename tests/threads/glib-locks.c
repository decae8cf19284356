/* Tells ThreadSanitizer of GLib's locks, which are futexes that it cannot see. tests/endure links
 * this in, with ld's --wrap for each function here. It adds only the order that GLib promises, and
 * hides no access. GRWLock and GThread are pthreads', and need no help. */
#include <glib.h>
#include <sanitizer/tsan_interface.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*,readability-identifier-naming) */
#define WRAP(type, name, ...)        \
    type __real_##name(__VA_ARGS__); \
    type __wrap_##name(__VA_ARGS__); \
    type __wrap_##name(__VA_ARGS__)

WRAP(void, g_mutex_lock, GMutex *mutex)
{
    __real_g_mutex_lock(mutex);
    __tsan_acquire(mutex);
}

WRAP(void, g_mutex_unlock, GMutex *mutex)
{
    __tsan_release(mutex);
    __real_g_mutex_unlock(mutex);
}

WRAP(gboolean, g_cond_wait_until, GCond *cond, GMutex *mutex, gint64 end)
{
    __tsan_release(mutex);
    gboolean signalled = __real_g_cond_wait_until(cond, mutex, end);
    __tsan_acquire(mutex);
    return signalled;
}

WRAP(void, g_async_queue_push_front, GAsyncQueue *queue, gpointer item)
{
    __tsan_release(item);
    __real_g_async_queue_push_front(queue, item);
}

WRAP(gpointer, g_async_queue_timeout_pop, GAsyncQueue *queue, guint64 timeout)
{
    gpointer item = __real_g_async_queue_timeout_pop(queue, timeout);
    if (item)
        __tsan_acquire(item);
    return item;
}

typedef struct {
    GOnce *once;
    GThreadFunc function;
    gpointer argument;
} Once;

static gpointer run_once(gpointer data)
{
    const Once *call = data;
    gpointer result = call->function(call->argument);
    __tsan_release((void *)&call->once->status);
    return result;
}

WRAP(gpointer, g_once_impl, GOnce *once, GThreadFunc function, gpointer argument)
{
    gpointer result = __real_g_once_impl(once, run_once, &(Once){once, function, argument});
    __tsan_acquire((void *)&once->status);
    return result;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*,readability-identifier-naming) */
