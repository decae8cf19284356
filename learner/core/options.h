/* What one user has chosen for their mailbox. Each option is stored as text, under its name. */
#pragma once

#include "learner/method/method.h"

typedef enum {
    WF_SUMMARY_OFF,
    WF_SUMMARY_DAILY,
    WF_SUMMARY_WEEKLY,
} WfSummaryPeriod;

typedef struct {
    gboolean filing;    /* delivery may move mail */
    gboolean once_read; /* but not on arrival: mail is filed a day after it was read */
    gboolean threads;   /* a reply follows its thread */
    double threshold;   /* the confidence that filing takes: "boldness", lowered by `once_read` */
    char *language;     /* NULL: the site's */
    const WfMethod *method;
    double delta, theta; /* how hard keywords constrain the method bayes */
    WfSummaryPeriod summary;
} WfOptions;

void wf_options_load(WfOptions *options, WfTxn *txn);
void wf_options_clear(WfOptions *options);

/* Checks and stores one. Choosing "default" removes it. A wrong name or value is WF_ERROR_USAGE. */
gboolean wf_option_set(WfTxn *txn, const char *name, const char *value, GError **error);

/* A new string: what is stored, else the default. NULL where the default is the site's. */
char *wf_option_get(WfTxn *txn, const char *name);

/* A new list of every option's name. */
GStrv wf_option_names(void);
