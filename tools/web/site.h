/* What all requests share. */
#pragma once

#include "learner/open-stores.h"
#include "tools/web/jobs.h"
#include "tools/web/sessions.h"
#include "tools/web/throttle.h"

typedef struct WfPageWorkers WfPageWorkers;
typedef struct WfPosts WfPosts;

typedef struct {
    const WfSettings *settings;

    /* Where browsers find it. */
    char *origin; /* "https://mail.example.org" */
    char *host;   /* the same without the scheme */
    char *path;   /* starts and ends with "/" */

    /* For one person. On a server the first two are NULL, and the list is empty. */
    char *owner;
    char *token; /* in the link that lets them in */
    GStrv mail;  /* absolute paths, from the command line */

    /* Only the server's own process has these. A page makes do with what its request holds. */
    WfSessions *sessions;
    WfThrottle *throttle;
    WfPageWorkers *pages;
    WfPosts *posts;
    WfJobs *jobs;

    WfOpenStores *stores; /* each worker fills its own copy, and the server's stays empty */
} WfSite;

/* Fails unless the settings say where the site and its IMAP server are. */
WfSite *wf_site_new_server(const WfSettings *settings, GError **error);
WfSite *wf_site_new_personal(const WfSettings *settings, const char *owner, guint port, char **mail,
                             GError **error);

void wf_site_free(WfSite *site);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfSite, wf_site_free)
