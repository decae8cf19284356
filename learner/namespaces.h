/* Dovecot's namespaces, which tell whose folder an IMAP name means. */
#pragma once

#include "learner/doveadm.h"
#include "learner/settings.h"

typedef struct {
    char separator;
    char *prefix;      /* of the inbox's namespace: "INBOX.", or more often "" */
    GPtrArray *own;    /* the prefix of each personal namespace */
    GPtrArray *others; /* of each that is shared, public or virtual, up to its first variable */
    GHashTable *special_uses; /* a folder's IMAP name -> its special-use flags */
} WfNamespaces;

/* Asks doveconf, which fails for a user who cannot read every file that Dovecot's settings include.
 * Where there is no such program, there is one namespace, with no prefix. */
WfNamespaces *wf_namespaces_load(const WfSettings *settings, GError **error);

/* The same through the process that has stayed root. */
WfNamespaces *wf_namespaces_ask(const WfSettings *settings, WfDoveadm *doveadm, GError **error);

/* Moves are learned by a process that never was root, so each import leaves a copy of doveconf's
 * answer in the directory of the user's store. Without a copy, recalling is the same as loading. */
gboolean wf_namespaces_remember(WfDoveadm *doveadm, const char *directory, GError **error);
WfNamespaces *wf_namespaces_recall(const WfSettings *settings, const char *directory,
                                   GError **error);

void wf_namespaces_free(WfNamespaces *namespaces);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfNamespaces, wf_namespaces_free)

/* Our name for an IMAP folder, which is the name that reading its Maildir would give: it has no
 * namespace prefix, and "/" between levels. NULL if the folder is not the user's own, or if it
 * cannot be named in that way. */
char *wf_namespaces_folder(const WfNamespaces *namespaces, const char *imap_name);

/* The other way round: the IMAP name that a new folder of ours gets. A name that this server cannot
 * keep among the user's own folders is WF_ERROR_USAGE. */
char *wf_namespaces_imap_name(const WfNamespaces *namespaces, const char *name, GError **error);

/* The role that the server's settings give a folder; WF_ROLE_ORDINARY if they give none. */
WfFolderRole wf_namespaces_role(const WfNamespaces *namespaces, const char *imap_name);
