/* A command is a description of itself and one function; dispatch.c does the rest. */
#pragma once

#include "learner/error.h"
#include "learner/mailbox.h"
#include "learner/preview.h"

typedef enum {
    WF_NEEDS_NOTHING,
    WF_NEEDS_SETTINGS, /* and to be the service account */
    WF_NEEDS_READ,     /* and the mailbox, opened so */
    WF_NEEDS_CHANGE,
    WF_NEEDS_ENROL,
} WfNeeds;

typedef struct {
    const char *program;         /* as typed */
    char *config, *store, *user; /* the global options as typed, or NULL */
    gboolean json;
    int error_fd;       /* from --error-fd; 0 without it */
    WfPreview *preview; /* NULL without --dry-run; printed once the command has filled it in */
    char **args;        /* what is left when the options are gone */
    guint count;

    gboolean parses_in_place; /* set before preparing, to start no workers for parsing mail */

    WfSettings *settings;
    WfMailbox *mailbox;
    int status; /* for a command that went on after something failed */
} WfCall;

#define WF_ANY_NUMBER G_MAXUINT

typedef struct {
    const char *name;            /* one or more words: "keyword add" */
    const char *arguments;       /* "FOLDER [FILE...]" */
    const char *summary;         /* one line, for the list of commands */
    const char *details;         /* for --help, in lines of under 80 columns */
    const char *example;         /* each line is indented when shown */
    const GOptionEntry *options; /* take strings as G_OPTION_ARG_FILENAME, which no locale alters */
    guint least, most;           /* arguments */
    gboolean json;               /* it takes --json */
    gboolean dry_run;            /* it takes --dry-run */
    WfNeeds needs;
    gboolean (*run)(WfCall *call, GError **error);
    const char *helper; /* instead of all that: the program that has this family of commands */
} WfCommand;

/* In a list of commands, this starts a group of them in --help. */
#define WF_HEADING(text) (&(const WfCommand){.name = "", .summary = (text)})

/* The whole of main() for a program with these commands, a NULL-terminated list. */
int wf_dispatch(const WfCommand *const *commands, int argc, char **argv);

/* Gets a call what it needs, for a command that asked for less at first. */
gboolean wf_call_prepare(WfCall *call, WfNeeds needs, GError **error);

/* Reports a failure that does not stop the command, but will show in its exit status. */
void wf_call_complain(WfCall *call, const GError *error);
