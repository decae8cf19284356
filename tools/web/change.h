/* The course of every change: a form is posted to the page that it is on, and is first only tried.
 * The preview's own form then makes the change, and the page says what it did and offers Undo. */
#pragma once

#include "learner/preview.h"
#include "tools/report/report.h"
#include "tools/web/request.h"

/* Either replies, or leaves the page to show itself with a problem beside a field. */
gboolean wf_change_take(WfRequest *request, gboolean *replied, GError **error);

/* The rest is for actions. */
typedef struct {
    WfRequest *request;
    WfMailbox *mailbox;
    const GArray *form;
    int variant;        /* from the table of actions */
    WfPreview *preview; /* NULL when it is meant */
    json_t *account;    /* "what" and "notes", true both before and after */
    const char *field;  /* that a problem is shown beside */
    char *next;         /* a new link to go on to; NULL: the same */
} WfChange;

typedef struct {
    const char *name; /* the value of the button "do" */
    gboolean (*run)(WfChange *change, GError **error);
    const char *field; /* at first */
    int variant;
    gboolean at_once; /* it has nothing to preview, and nothing to undo */
} WfFormAction;

/* Each ends with one that has no name. */
extern const WfFormAction wf_mail_actions[];
extern const WfFormAction wf_concept_actions[];

/* The first sentence is the change itself, and any others are notes on it. Takes `sentence`. */
void wf_change_say(WfChange *change, json_t *sentence);
void wf_change_say_remarks(WfChange *change, const WfRemarks *remarks);

/* The form's "folder" as it is stored, in a new string. A problem is blamed on that field. */
char *wf_change_folder(WfChange *change, GError **error);

/* Adds a rule that files mail with these terms in the form's folder. */
gboolean wf_change_add_rule(WfChange *change, char **terms, GError **error);
