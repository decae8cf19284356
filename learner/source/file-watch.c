#include "learner/source/file-watch.h"

#include "learner/error.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <sys/inotify.h>
#include <unistd.h>

#define ARRIVAL_EVENTS (IN_CREATE | IN_MOVED_TO)
#define EVENTS (ARRIVAL_EVENTS | IN_DELETE | IN_MOVED_FROM | IN_MOVE_SELF | IN_ONLYDIR)
#define EVENT_BYTES (16 * (sizeof(struct inotify_event) + NAME_MAX + 1))

typedef enum {
    HOLDS_FOLDERS = 1,
    HOLDS_MAIL,
    HOLDS_NEW_MAIL,
} Directory;

struct WfFileWatch {
    int fd;
    GHashTable *directories; /* from a watch descriptor to its Directory */
};

WfFileWatch *wf_file_watch_new(GError **error)
{
    int fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    if (fd < 0) {
        wf_fail_errno(error, errno, "cannot watch files");
        return NULL;
    }
    WfFileWatch *watch = g_new(WfFileWatch, 1);
    *watch = (WfFileWatch){fd, g_hash_table_new(NULL, NULL)};
    return watch;
}

void wf_file_watch_free(WfFileWatch *watch)
{
    if (!watch)
        return;
    close(watch->fd);
    g_hash_table_unref(watch->directories);
    g_free(watch);
}

static WfSourceChanges any_change_in(Directory kind)
{
    return kind == HOLDS_NEW_MAIL ? WF_CHANGE_INBOX | WF_CHANGE_OTHER : WF_CHANGE_OTHER;
}

/* A directory may have changed before it was watched, so a new one counts as changed. One that
 * cannot be watched is left to the caller's next look at everything. */
static WfSourceChanges add(WfFileWatch *watch, const char *parent, const char *part, Directory kind)
{
    g_autofree char *path = g_build_filename(parent, part, NULL);
    int descriptor = inotify_add_watch(watch->fd, path, EVENTS);
    return descriptor >= 0 && g_hash_table_insert(watch->directories, GINT_TO_POINTER(descriptor),
                                                  GINT_TO_POINTER(kind))
               ? any_change_in(kind)
               : WF_CHANGE_NONE;
}

static WfSourceChanges add_folders(WfFileWatch *watch, const WfSource *source)
{
    const GPtrArray *folders = wf_source_folders(source);
    WfSourceChanges changes = WF_CHANGE_NONE;
    /* The inboxes come first, since the system allows each user only so many watches. */
    for (guint i = 0; i < folders->len; i++) {
        const WfSourceFolder *folder = folders->pdata[i];
        if (folder->role == WF_ROLE_INBOX && !folder->foreign)
            changes |= add(watch, folder->path, "new", HOLDS_NEW_MAIL) |
                       add(watch, folder->path, "cur", HOLDS_NEW_MAIL);
    }
    changes |= add(watch, wf_source_path(source), NULL, HOLDS_FOLDERS);
    for (guint i = 0; i < folders->len; i++) {
        const WfSourceFolder *folder = folders->pdata[i];
        if (folder->role != WF_ROLE_INBOX && !folder->foreign)
            changes |= add(watch, folder->path, "new", HOLDS_MAIL) |
                       add(watch, folder->path, "cur", HOLDS_MAIL);
    }
    return changes;
}

static WfSourceChanges interpret(WfFileWatch *watch, const struct inotify_event *event)
{
    if (event->mask & IN_Q_OVERFLOW)
        return WF_CHANGE_INBOX | WF_CHANGE_OTHER;
    void *key = GINT_TO_POINTER(event->wd);
    Directory kind = GPOINTER_TO_INT(g_hash_table_lookup(watch->directories, key));
    if (event->mask & IN_IGNORED)
        g_hash_table_remove(watch->directories, key);
    /* Servers and sync programs keep rewriting files of their own beside the folders. */
    if (kind == HOLDS_FOLDERS && event->len > 0 && !(event->mask & IN_ISDIR))
        return WF_CHANGE_NONE;
    return event->mask & ARRIVAL_EVENTS ? any_change_in(kind) : WF_CHANGE_OTHER;
}

static WfSourceChanges read_events(WfFileWatch *watch)
{
    g_autofree char *buffer = g_malloc(EVENT_BYTES);
    WfSourceChanges changes = WF_CHANGE_NONE;
    for (ssize_t size; (size = read(watch->fd, buffer, EVENT_BYTES)) > 0;) {
        for (const char *at = buffer; at < buffer + size;) {
            const struct inotify_event *event = (const void *)at;
            changes |= interpret(watch, event);
            at += sizeof *event + event->len;
        }
    }
    return changes;
}

gboolean wf_file_watch_wait(WfFileWatch *watch, const WfSource *source, int stop_fd,
                            guint milliseconds, WfSourceChanges *changes, GError **error)
{
    gint64 end = g_get_monotonic_time() + milliseconds * G_TIME_SPAN_MILLISECOND;
    *changes = add_folders(watch, source);
    /* No event would ever come from a mailbox that went away before it could be watched. */
    if (access(wf_source_path(source), F_OK) < 0)
        return wf_fail_errno(error, errno, "cannot watch %s", wf_source_path(source));
    *changes |= read_events(watch);
    while (*changes == WF_CHANGE_NONE) {
        struct pollfd fds[] = {{.fd = watch->fd, .events = POLLIN},
                               {.fd = stop_fd, .events = POLLIN}};
        gint64 left = (end - g_get_monotonic_time()) / G_TIME_SPAN_MILLISECOND;
        int ready = poll(fds, G_N_ELEMENTS(fds), (int)CLAMP(left, 0, G_MAXINT));
        if (ready < 0 && errno != EINTR)
            return wf_fail_errno(error, errno, "cannot watch %s", wf_source_path(source));
        if (ready == 0 || fds[1].revents)
            break;
        *changes = read_events(watch);
    }
    return TRUE;
}
