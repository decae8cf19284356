/* The mailbox's options that the page offers as a row of buttons. */
#pragma once

typedef struct {
    const char *value, *label, *meaning;
} WfOptionChoice;

typedef struct {
    const char *name; /* of the option, of its field and of its action */
    const char *title;
    WfOptionChoice choices[4]; /* up to one that has no value */
} WfChoosable;

enum {
    WF_CHOOSE_BOLDNESS,
    WF_CHOOSE_WHEN,
    WF_CHOOSE_SUMMARY,
    WF_CHOOSABLES
};

extern const WfChoosable wf_choosables[WF_CHOOSABLES];
