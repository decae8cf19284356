/* The course of every change. A form is posted to the page that it is on, and is answered with a
 * redirect: to its preview, whose own form then makes the change, or back to the page, which says
 * what was done and offers Undo, or shows a problem beside a field. */
#pragma once

#include "learner/preview.h"
#include "tools/report/report.h"
#include "tools/web/request.h"

/* Whether a posted form must first be kept as a draft (posts.h), and previewed. */
gboolean wf_change_needs_preview(const GArray *form);

/* Makes the change that was posted, or previews the request's draft. */
gboolean wf_change_take(WfRequest *request, GError **error);

/* The number of the newest change in the history, or 0. */
gboolean wf_change_find_last(WfMailbox *mailbox, guint *number, GError **error);

/* The history says that a change came from here. */
#define WF_CHANGE_ORIGIN "the web page"

/* The rest of this file is for the functions that carry out actions. */
typedef struct {
    WfRequest *request;
    WfMailbox *mailbox;
    const GArray *form;
    int variant;        /* from the table of actions */
    WfPreview *preview; /* NULL when the change is really made */
    json_t *account;    /* what the user is told, in words that suit both preview and outcome */
    const char *field;  /* the one beside which an error is shown */
    char *next;         /* a new link to go on to afterwards, or NULL to stay on this page */
} WfChange;

typedef struct {
    const char *name; /* the value of the button "do" */
    gboolean (*run)(WfChange *change, GError **error);
    const char *field; /* an error is shown beside this field, unless `run` names another */
    int variant;
    gboolean at_once; /* it is made without a preview */
} WfFormAction;

/* Each of these tables ends with an action that has no name. */
extern const WfFormAction wf_keyword_actions[];
extern const WfFormAction wf_rule_actions[];
extern const WfFormAction wf_option_actions[];
extern const WfFormAction wf_history_actions[];
extern const WfFormAction wf_inbox_actions[];
extern const WfFormAction wf_sort_actions[];
extern const WfFormAction wf_concept_actions[];
extern const WfFormAction wf_start_actions[];
extern const WfFormAction wf_habit_actions[];

/* The first sentence is the change itself, and any others are notes on it. Takes `sentence`. */
void wf_change_say(WfChange *change, json_t *sentence);
void wf_change_say_remarks(WfChange *change, const WfRemarks *remarks);

/* The form's "folder" as it is stored, in a new string. An error is shown beside that field. A
 * folder that does not exist is an error if `is_new` is NULL, and otherwise sets `*is_new`. */
char *wf_change_folder(WfChange *change, gboolean *is_new, GError **error);

/* From rule-actions.c. Adds a rule that files mail with these terms in the form's folder. */
gboolean wf_change_add_rule(WfChange *change, char **terms, GError **error);
