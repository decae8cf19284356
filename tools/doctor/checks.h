/* What `whyfolder doctor` has found so far, and the means that its checks share. */
#pragma once

#include "tools/command.h"

#include <sys/types.h>

#define WF_SHIPPED(file) WF_DATADIR "/" file

typedef struct {
    WfCall *call;
    const char *check; /* the one under way: "stores" */
    guint problems;

    /* What earlier checks leave for later ones. */
    uid_t account;
    char *mailbox; /* the first whose store is sound, or NULL */
    gboolean has_dovecot;
    gboolean self_served; /* Dovecot trusts no header, and so needs no milter */
    gboolean sealed;      /* the mail server asks the milter for sealed verdicts */
} WfChecks;

/* Each prints a finding. Only a problem, whose `fix` it takes, counts against the exit status. */
void wf_checks_fine(WfChecks *checks, const char *format, ...) G_GNUC_PRINTF(2, 3);
void wf_checks_note(WfChecks *checks, const char *format, ...) G_GNUC_PRINTF(2, 3);
void wf_checks_problem(WfChecks *checks, char *fix, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* A new string for a fix. */
#define WF_FIX(...) g_strdup_printf(__VA_ARGS__)

/* A new string: the user's login, or their number. */
char *wf_checks_user_name(uid_t uid);

/* Also looks where an ordinary user's PATH does not. */
char *wf_checks_find_program(const char *name);

/* A program's output without the blanks around it. The error is what it said in failing. */
char *wf_checks_ask(const char *const *argv, GError **error);

/* The checks, in the order that they run. */
void wf_check_stores(WfChecks *checks);
void wf_check_users(WfChecks *checks);
gboolean wf_check_dovecot(WfChecks *checks); /* each of these three is FALSE if there is none */
gboolean wf_check_postfix(WfChecks *checks, const char *socket);
gboolean wf_check_sendmail(WfChecks *checks, const char *socket);
void wf_check_milter(WfChecks *checks, const char *socket);
