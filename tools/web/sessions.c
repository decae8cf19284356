#include "tools/web/sessions.h"

#include "tools/web/limits.h"
#include "tools/web/secret.h"

typedef struct {
    WfVisitor visitor;
    gint64 begun, used; /* by the clock on the wall, which goes on while a laptop sleeps */
    json_t *notice;
} Session;

struct WfSessions {
    GMutex lock;
    GHashTable *table; /* by the key's hash, so that the time of a search tells nothing of keys */
    GTimeSpan idle;
};

void wf_visitor_clear(WfVisitor *visitor)
{
    g_clear_pointer(&visitor->mailbox, g_free);
    g_clear_pointer(&visitor->token, g_free);
}

static void free_session(void *data)
{
    Session *session = data;
    wf_visitor_clear(&session->visitor);
    json_decref(session->notice);
    g_free(session);
}

WfSessions *wf_sessions_new(guint idle_seconds)
{
    WfSessions *sessions = g_new0(WfSessions, 1);
    g_mutex_init(&sessions->lock);
    sessions->table = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_session);
    sessions->idle = idle_seconds * G_TIME_SPAN_SECOND;
    return sessions;
}

void wf_sessions_free(WfSessions *sessions)
{
    g_hash_table_unref(sessions->table);
    g_mutex_clear(&sessions->lock);
    g_free(sessions);
}

static char *hash_of(const char *key)
{
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, key ? key : "", -1);
}

static gboolean has_expired(const WfSessions *sessions, const Session *session)
{
    gint64 now = g_get_real_time();
    return now - session->used > sessions->idle ||
           now - session->begun > WF_WEB_SESSION_HOURS_MAX * G_TIME_SPAN_HOUR;
}

static void make_room(WfSessions *sessions, const char *mailbox)
{
    const char *stalest = NULL;
    gint64 earliest = G_MAXINT64;
    guint count = 0;
    GHashTableIter iter;
    g_hash_table_iter_init(&iter, sessions->table);
    for (void *hash, *value; g_hash_table_iter_next(&iter, &hash, &value);) {
        const Session *session = value;
        if (has_expired(sessions, session)) {
            g_hash_table_iter_remove(&iter);
        } else if (g_str_equal(session->visitor.mailbox, mailbox)) {
            count++;
            stalest = session->used < earliest ? hash : stalest;
            earliest = MIN(earliest, session->used);
        }
    }
    if (count >= WF_WEB_SESSIONS_EACH_MAX)
        g_hash_table_remove(sessions->table, stalest);
}

char *wf_sessions_begin(WfSessions *sessions, const char *mailbox)
{
    char *key = wf_secret_new();
    Session *session = g_new(Session, 1);
    gint64 now = g_get_real_time();
    *session = (Session){{g_strdup(mailbox), wf_secret_new()}, now, now, NULL};
    g_mutex_lock(&sessions->lock);
    make_room(sessions, mailbox);
    g_hash_table_insert(sessions->table, hash_of(key), session);
    g_mutex_unlock(&sessions->lock);
    return key;
}

WfVisitor wf_sessions_find(WfSessions *sessions, const char *key)
{
    g_autofree char *hash = hash_of(key);
    WfVisitor visitor = {0};
    g_mutex_lock(&sessions->lock);
    Session *session = g_hash_table_lookup(sessions->table, hash);
    if (session && !has_expired(sessions, session)) {
        session->used = g_get_real_time();
        visitor = (WfVisitor){g_strdup(session->visitor.mailbox), g_strdup(session->visitor.token)};
    }
    g_mutex_unlock(&sessions->lock);
    return visitor;
}

void wf_sessions_end(WfSessions *sessions, const char *key)
{
    g_autofree char *hash = hash_of(key);
    g_mutex_lock(&sessions->lock);
    g_hash_table_remove(sessions->table, hash);
    g_mutex_unlock(&sessions->lock);
}

json_t *wf_sessions_swap_notice(WfSessions *sessions, const char *key, json_t *notice)
{
    g_autofree char *hash = hash_of(key);
    json_t *waiting = NULL;
    g_mutex_lock(&sessions->lock);
    Session *session = g_hash_table_lookup(sessions->table, hash);
    if (session) {
        waiting = session->notice;
        session->notice = g_steal_pointer(&notice);
    }
    g_mutex_unlock(&sessions->lock);
    json_decref(notice);
    return waiting;
}
