/* Who is signed in. Sessions live in memory, so a restart ends them all. Safe in any thread. */
#pragma once

#include <glib.h>
#include <jansson.h>

typedef struct WfSessions WfSessions;

/* A copy of what a request needs of its session. */
typedef struct {
    char *mailbox; /* NULL: there is no session */
    char *token;   /* that each of its forms must carry */
} WfVisitor;

void wf_visitor_clear(WfVisitor *visitor);

WfSessions *wf_sessions_new(guint idle_seconds);
void wf_sessions_free(WfSessions *sessions);

/* Returns the new session's key, for the cookie. If the mailbox then has too many sessions, the one
 * that was used longest ago ends. */
char *wf_sessions_begin(WfSessions *sessions, const char *mailbox);

/* Here and below, `key` comes from a cookie and may be anything. Finding a session counts as using
 * it. */
WfVisitor wf_sessions_find(WfSessions *sessions, const char *key);
void wf_sessions_end(WfSessions *sessions, const char *key);

/* Takes a notice for the session's next page, or NULL, and returns the one that was waiting. */
json_t *wf_sessions_swap_notice(WfSessions *sessions, const char *key, json_t *notice);
