/* The strengths that a user can give to a keyword. */
#pragma once

#include <glib.h>

/* How much the user wants a term to count. These numbers are stored, so their order is part of the
 * store's format. */
typedef enum {
    WF_EMPHASIS_IGNORED, /* in every folder */
    WF_EMPHASIS_AGAINST,
    WF_EMPHASIS_WEAKEST,
    WF_EMPHASIS_WEAKER,
    WF_EMPHASIS_NONE, /* it counts as was learned, and is no keyword */
    WF_EMPHASIS_FAINT,
    WF_EMPHASIS_NORMAL,
    WF_EMPHASIS_STRONG,
    WF_EMPHASIS_STRONGEST,
    WF_EMPHASES,
} WfEmphasis;

/* The name is one word, for programs. The description is for people, as in "counts half". */
const char *wf_emphasis_name(WfEmphasis emphasis);
const char *wf_emphasis_describe(WfEmphasis emphasis);
