/* What became of a message. The log and the metrics use the same words for it. */
#pragma once

typedef enum {
    WF_FATE_FILE,
    WF_FATE_SUGGEST,
    WF_FATE_INBOX,
    /* These leave the message without our headers. */
    WF_FATE_NOT_ENROLLED,
    WF_FATE_SEVERAL_MAILBOXES,
    WF_FATE_BUSY,
    WF_FATE_ERROR,
    WF_FATE_COUNT
} WfFate;

static inline const char *wf_fate_name(WfFate fate)
{
    static const char *const names[WF_FATE_COUNT] = {
        "file", "suggest", "inbox", "not-enrolled", "several-mailboxes", "busy", "error",
    };
    return names[fate];
}
