/* Tells ThreadSanitizer of GLib's locks, which are futexes that it cannot see. tests/endure links
 * this in, with ld's --wrap for each function here. It adds only the order that GLib promises, and
 * hides no access of ours. GRWLock and GThread are pthreads', and need no help. */
#include <glib.h>
#include <sanitizer/tsan_interface.h>

#define RETRY_MICROSECONDS 1000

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

/* A queue is a list under a mutex, and the list's links pass from thread to thread too. */
WRAP(void, g_async_queue_push_front, GAsyncQueue *queue, gpointer item)
{
    g_async_queue_lock(queue);
    __tsan_acquire(queue);
    g_async_queue_push_front_unlocked(queue, item);
    __tsan_release(queue);
    g_async_queue_unlock(queue);
}

WRAP(gpointer, g_async_queue_timeout_pop, GAsyncQueue *queue, guint64 timeout)
{
    for (gint64 end = g_get_monotonic_time() + (gint64)timeout;; g_usleep(RETRY_MICROSECONDS)) {
        g_async_queue_lock(queue);
        __tsan_acquire(queue);
        gpointer item = g_async_queue_try_pop_unlocked(queue);
        __tsan_release(queue);
        g_async_queue_unlock(queue);
        if (item || g_get_monotonic_time() >= end)
            return item;
    }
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

/* GLib shares time zones under a lock that it takes by itself, out of the linker's reach. What it
 * does inside these two calls is therefore not watched; they run no code of ours. */
void AnnotateIgnoreWritesBegin(const char *file, int line);
void AnnotateIgnoreWritesEnd(const char *file, int line);

WRAP(GDateTime *, g_mime_utils_header_decode_date, const char *text)
{
    AnnotateIgnoreWritesBegin(__FILE__, __LINE__);
    GDateTime *date = __real_g_mime_utils_header_decode_date(text);
    AnnotateIgnoreWritesEnd(__FILE__, __LINE__);
    return date;
}

WRAP(void, g_date_time_unref, GDateTime *date)
{
    AnnotateIgnoreWritesBegin(__FILE__, __LINE__);
    __real_g_date_time_unref(date);
    AnnotateIgnoreWritesEnd(__FILE__, __LINE__);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*,readability-identifier-naming) */

/* GLib makes the lock for GVariant's types when it is first needed, and publishes it with an atomic
 * operation that ThreadSanitizer cannot see. So we have it made before any thread starts. */
__attribute__((constructor)) static void make_variant_lock(void)
{
    g_variant_unref(g_variant_new_strv(NULL, 0));
}
