/* What all requests share. */
#pragma once

#include "tools/web/desks.h"
#include "tools/web/jobs.h"
#include "tools/web/sessions.h"
#include "tools/web/throttle.h"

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

    WfSessions *sessions;
    WfThrottle *throttle;
    WfDesks *desks;
    WfJobs *jobs;
} WfSite;

/* Fails unless the settings say where the site and its IMAP server are. */
WfSite *wf_site_new_server(const WfSettings *settings, GError **error);
WfSite *wf_site_new_personal(const WfSettings *settings, const char *owner, guint port,
                             char **mail);

void wf_site_free(WfSite *site);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfSite, wf_site_free)
