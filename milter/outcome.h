/* What became of a message. The log and the metrics use the same words for it. */
#pragma once

typedef enum {
    WF_MILTER_FILE,
    WF_MILTER_SUGGEST,
    WF_MILTER_INBOX,
    /* These leave the message without our headers. */
    WF_MILTER_NOT_ENROLLED,
    WF_MILTER_SEVERAL_MAILBOXES,
    WF_MILTER_BUSY,
    WF_MILTER_ERROR,
    WF_MILTER_COUNT
} WfMilterOutcome;

static inline const char *wf_milter_outcome_name(WfMilterOutcome outcome)
{
    static const char *const names[WF_MILTER_COUNT] = {
        "file", "suggest", "inbox", "not-enrolled", "several-mailboxes", "busy", "error",
    };
    return names[outcome];
}
