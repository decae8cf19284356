/* The option --about, which shows what feedback does to one message. */
#pragma once

#include "learner/impact.h"
#include "tools/command.h"

/* For a command's list of options. */
extern char *wf_about_option;
#define WF_ABOUT_OPTION                                         \
    {                                                           \
        "about", 0, 0, G_OPTION_ARG_FILENAME, &wf_about_option, \
            "Show what this does to that message", "FILE|ID"    \
    }

typedef struct {
    WfDigest *message; /* both are NULL without the option */
    WfImpact *impact;
} WfAbout;

/* Reads the message and tries the feedback on it. Call it before making the change. */
gboolean wf_about_try(const WfCall *call, const WfFeedback *feedback, WfAbout *about,
                      GError **error);
void wf_about_clear(WfAbout *about);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WfAbout, wf_about_clear)

/* Prints nothing for NULL. */
void wf_print_impact(const WfCall *call, const WfImpact *impact);
