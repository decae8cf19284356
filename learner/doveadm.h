/* Asking doveadm about one user's mail.
 *
 * doveadm needs root, which no process that opens a store or parses mail may keep. So one process
 * stays root and serves; its child gives root up and asks. The child can have nothing run but the
 * few queries below, and only for the one user. */
#pragma once

#include "learner/settings.h"
#include "learner/source.h"

typedef struct WfDoveadm WfDoveadm;

/* Call it before fork(). Then the parent serves, and the child calls wf_doveadm_attach(). A
 * process that has not attached runs its queries itself. */
WfDoveadm *wf_doveadm_new(const WfSettings *settings, const char *user, GError **error);
void wf_doveadm_free(WfDoveadm *doveadm);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfDoveadm, wf_doveadm_free)

/* Returns when the child has ended. */
void wf_doveadm_serve(WfDoveadm *doveadm);
void wf_doveadm_attach(WfDoveadm *doveadm);

/* For a process that goes on with its own work: forks a child that serves, and attaches to it. */
gboolean wf_doveadm_start_server(WfDoveadm *doveadm, GError **error);

/* For a service to all users, which is about to give up root: forks a broker that stays root. From
 * then on, each new WfDoveadm of this process is served by a child of the broker. So is that of any
 * process that inherits both our environment and the descriptor of wf_doveadm_broker(). The broker
 * ends when this process does. Call it before any thread starts. */
gboolean wf_doveadm_start_broker(const WfSettings *settings, GError **error);

/* -1 if there is no broker. */
int wf_doveadm_broker(void);

/* The broker serves a new WfDoveadm only if its user has been admitted more often than dismissed.
 * Only the process that started the broker can do either, so a worker cannot choose whose mail it
 * reaches. Without a broker these do nothing. Safe in any thread. */
void wf_doveadm_admit(const char *user);
void wf_doveadm_dismiss(const char *user);

typedef enum {
    WF_QUERY_FOLDERS,       /* JSON: mailbox, guid; for each folder that the pattern matches */
    WF_QUERY_SUBSCRIPTIONS, /* JSON: mailbox */
    WF_QUERY_RIGHTS,        /* JSON: id, rights. WF_ERROR_USAGE without the acl plugin */
    WF_QUERY_MESSAGES,      /* JSON: uid, guid, flags, date.received.unixtime, size.virtual */
    WF_QUERY_TEXTS,         /* pager format: uid, size.physical, text */
    WF_QUERY_SCRIPTS, /* a line a Sieve script, " ACTIVE" after one. WF_ERROR_USAGE if no Sieve */
    WF_QUERY_SCRIPT,  /* JSON: "sieve script"; its name is given as the folder */
    WF_QUERY_SCRIPT_FILE, /* the text of an active script that is not listed, or nothing */
    WF_QUERY_NAMESPACES,  /* doveconf's sections: only root may be able to read all the settings */

    /* These change the mail, but none of them can delete a message. */
    WF_QUERY_CREATE,
    WF_QUERY_SUBSCRIBE,
    WF_QUERY_REMOVE_EMPTY,
    WF_QUERY_MOVE, /* through wf_doveadm_move() */
    WF_QUERY_SAVE, /* through wf_doveadm_save() */
    WF_QUERIES,
} WfQuery;

#define WF_QUERY_UIDS_MOST 256

/* Returns doveadm's output. `guid` is the folder's, and `uids` is a list with commas. Pass "" for
 * an argument that the query does not use. Only one thread may call this at a time. */
GBytes *wf_doveadm_ask(WfDoveadm *doveadm, WfQuery query, const char *folder, const char *guid,
                       const char *uids, GError **error);

/* The same as a new string, for a query that takes no more than a name. */
char *wf_doveadm_ask_text(WfDoveadm *doveadm, WfQuery query, const char *name, GError **error);

/* Moves messages, which are named as for wf_doveadm_ask(), to the folder `target`. */
gboolean wf_doveadm_move(WfDoveadm *doveadm, const char *folder, const char *guid, const char *uids,
                         const char *target, GError **error);

/* Adds a message to a folder. */
gboolean wf_doveadm_save(WfDoveadm *doveadm, const char *folder, GBytes *message, GError **error);

/* Every user that Dovecot knows. It runs doveadm itself. */
GStrv wf_doveadm_users(const WfSettings *settings, GError **error);

/* A new copy of the name that Dovecot's user database gives `user`. One that it does not know is
 * WF_ERROR_NO_USER. This too runs doveadm itself. */
char *wf_doveadm_find_user(const WfSettings *settings, const char *user, GError **error);

/* Whether this machine has a configuration file for Dovecot. */
gboolean wf_dovecot_is_configured(const WfSettings *settings);

/* A user's mail as Dovecot sees it, however it is stored: mdbox, compressed or plain. Only the
 * user's own folders are in it. `doveadm` must outlive it. */
WfSource *wf_dovecot_source(const WfSettings *settings, WfDoveadm *doveadm, GError **error);

/* The same, running doveadm as the present user. */
WfSource *wf_dovecot_source_of(const WfSettings *settings, const char *user, GError **error);

/* The wf_source_path() of either. */
#define WF_DOVECOT_SOURCE "doveadm"
