/* The state of one explanation while it is being made. Each function here has its own file in this
 * folder. */
#pragma once

#include "learner/core/decision.h"
#include "learner/explain/marked.h"
#include "learner/phrasing.h"

typedef struct {
    WfSnapshot *snapshot;
    const WfQuestion *question;
    const WfDigest *digest;
    WfDecision *decision;
    WfExample *example; /* NULL if the message is not kept */
    WfLesson *lesson;   /* NULL if it is not learned */
    guint32 instead;    /* the folder asked about, or WF_NO_FOLDER */
    guint32 other;      /* that of the explanation's other side, or WF_NO_FOLDER */
    GArray *marks;      /* WfHighlight, in the message */
} WfInquiry;

/* Each fills in its style's part of the side for `folder`, with the heading, and adds marks. */
void wf_explain_by_keywords(const WfInquiry *inquiry, guint32 folder, WfFolderExplanation *side);
gboolean wf_explain_by_rules(const WfInquiry *inquiry, guint32 folder, WfFolderExplanation *side,
                             GError **error);
void wf_explain_by_similar(const WfInquiry *inquiry, guint32 folder, WfFolderExplanation *side);
void wf_similar_free(WfSimilar *similar);

char *wf_explain_summary(const WfInquiry *inquiry);
GStrv wf_explain_notes(const WfInquiry *inquiry);

/* A new array of WfFix, for an explanation that is otherwise complete. */
GArray *wf_explain_fixes(const WfInquiry *inquiry, const WfExplanation *explanation);

/* A folder's name within a sentence. */
static inline const char *wf_inquiry_place(const WfInquiry *inquiry, guint32 folder)
{
    const char *name = wf_folders_name(inquiry->snapshot->folders, folder);
    return name ? wf_place(name) : NULL;
}

static inline WfTone wf_inquiry_tone(const WfInquiry *inquiry, guint32 folder)
{
    return folder == inquiry->decision->guess ? WF_TONE_CHOSEN : WF_TONE_OTHER;
}

/* Whether the guess is the method's, so that what was learned may be given as its cause. */
static inline gboolean wf_inquiry_method_guessed(const WfInquiry *inquiry)
{
    return inquiry->decision->cause == WF_CAUSE_METHOD;
}
