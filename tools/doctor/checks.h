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
    char *mailbox;        /* the first whose store is sound, or NULL */
    gboolean self_served; /* Dovecot trusts no header, and so needs no milter */
} WfExam;

/* Each prints a finding. Only a problem, whose `fix` it takes, counts against the exit status. */
void wf_exam_fine(WfExam *exam, const char *format, ...) G_GNUC_PRINTF(2, 3);
void wf_exam_note(WfExam *exam, const char *format, ...) G_GNUC_PRINTF(2, 3);
void wf_exam_problem(WfExam *exam, char *fix, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* A new string for a fix. */
#define WF_FIX(...) g_strdup_printf(__VA_ARGS__)

/* A new string: the user's login, or their number. */
char *wf_exam_user_name(uid_t uid);

/* Also looks where an ordinary user's PATH does not. */
char *wf_exam_find_program(const char *name);

/* A program's output without the blanks around it. The error is what it said in failing. */
char *wf_exam_ask(const char *const *argv, GError **error);

/* The checks, in the order that they run. */
void wf_exam_stores(WfExam *exam);
gboolean wf_exam_dovecot(WfExam *exam); /* each of these three is FALSE if there is none */
gboolean wf_exam_postfix(WfExam *exam, const char *socket);
gboolean wf_exam_sendmail(WfExam *exam, const char *socket);
void wf_exam_milter(WfExam *exam, const char *socket);
