/* Changing the user's mail itself: moving messages, creating folders and adding a message.
 *
 * Each call is one action in the history. wf_undo() moves the messages back, and removes the
 * folders that were created if they are empty. An import never takes these moves for the user's
 * own. Given a preview (preview.h), a call touches no mail, and its result says what it would have
 * done. */
#pragma once

#include "learner/doveadm.h"
#include "learner/feedback.h"
#include "learner/rules.h"
#include "learner/source.h"

typedef enum {
    WF_MAIL_ANY_IMPORT,
    /* For a service to all users: only through Dovecot or mail_path, because a path that was once
     * imported may since have become another user's. */
    WF_MAIL_SERVERS_OWN,
} WfMailTrust;

/* Opens the user's mail where mail_path says, else where it was last imported from. If the last
 * import read several places, it is the first that has an inbox which we can change. Without any
 * import it is WF_ERROR_NO_INPUT. */
WfSource *wf_user_mail_open(WfMailbox *mailbox, WfMailTrust trust, GError **error);

/* Mail in Dovecot is reached by running doveadm as the present user. A program that has given up
 * root can lend the mailbox a `doveadm` that a root process serves. It must outlive the mailbox. */
void wf_user_mail_use_doveadm(WfMailbox *mailbox, WfDoveadm *doveadm);

typedef struct {
    WfId id;
    char *subject;
    char *was_in; /* the folder that it was found in; NULL if it was not found */
    char *folder; /* where it belongs */
    char *stays;  /* why it is not moved, as a clause; NULL if it is, or if it lay there already */
    gboolean moved; /* or, in a preview, would be */
} WfRefiledMessage;

typedef struct {
    GPtrArray *created;  /* the names of the folders */
    GPtrArray *messages; /* WfRefiledMessage, in the order asked for */
    guint moved;
    guint failed; /* of those that stay, how many the system would not let us move */
} WfRefiled;

void wf_refiled_free(WfRefiled *refiled);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfRefiled, wf_refiled_free)

typedef enum {
    WF_REFILE_MOVE = 1 << 0,
    WF_REFILE_CREATE = 1 << 1, /* the folder, if the mail has none of that name */
} WfRefileFlags;

/* Does what wf_learn() does, and acts on the mail too. A message that cannot be moved is learned
 * all the same, but a folder that cannot be created fails the whole call. */
WfRefiled *wf_learn_and_refile(WfMailbox *mailbox, WfSource *source, const char *folder,
                               const GPtrArray *digests, const char *origin, WfRefileFlags flags,
                               WfLearned *learned, WfPreview *preview, GError **error);

/* Does what wf_rule_add() does, and creates the folder if the mail has none of that name. */
WfRefiled *wf_rule_add_and_create(WfMailbox *mailbox, WfSource *source, const char *folder,
                                  char **terms, const WfDigest *about, WfRuleReport *report,
                                  WfPreview *preview, GError **error);

typedef struct {
    const char *folder;
    char **terms;
} WfNewRule;

typedef struct {
    WfId id; /* of a message that is kept */
    const char *folder;
} WfWantedMove;

typedef struct {
    const char *description; /* for `history` */
    const char *origin;      /* as for wf_learn() */
    char **folders;          /* to create unless they exist; may be NULL */
    const WfNewRule *rules;  /* they come after the user's own */
    guint rule_count;
    const WfWantedMove *moves; /* each is also learned, as a lesson in bulk */
    guint move_count;
    gboolean only_from_inbox; /* a message that has left it meanwhile is not moved or learned */
    const GArray *kept;       /* the WfId of messages to learn as staying in the inbox, or NULL */
    gboolean starts_filing;   /* it switches the option "filing" on */
} WfRefiling;

/* Creates folders, adds rules and moves messages. If it is interrupted once a message has moved,
 * the next command that changes the mail or imports it completes all but the remaining moves. */
WfRefiled *wf_refile(WfMailbox *mailbox, WfSource *source, const WfRefiling *refiling,
                     WfPreview *preview, GError **error);

/* Adds an unread message to the inbox. We never delete mail, so wf_undo() moves it to the trash, if
 * there is one. Without a `description`, it is not entered in the history. */
gboolean wf_append_to_inbox(WfMailbox *mailbox, WfSource *source, GBytes *message,
                            const char *description, GError **error);
