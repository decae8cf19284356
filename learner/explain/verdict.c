#include "learner/verdict.h"

#include "learner/core/mailbox-private.h"
#include "learner/explain/reason.h"
#include "learner/explain/verdict-private.h"
#include "learner/image/match.h"
#include "learner/image/wording.h"

void wf_verdict_free(WfVerdict *verdict)
{
    if (!verdict)
        return;
    g_free(verdict->folder);
    g_free(verdict->guess);
    g_strfreev(verdict->choices);
    g_free(verdict->reason);
    g_strfreev(verdict->concepts);
    g_free(verdict);
}

WfStamp wf_verdict_stamp(const WfVerdict *verdict, const WfMailbox *mailbox)
{
    return (WfStamp){
        .status = verdict->status,
        .folder = verdict->folder,
        .reason = mailbox->settings->reason_header ? verdict->reason : NULL,
        .mailbox = mailbox->name,
        .confidence = verdict->confidence,
        .concepts = verdict->concepts,
        .separator = mailbox->settings->separator[0],
    };
}

WfVerdict *wf_verdict_of(const WfSnapshot *snapshot, const WfDecision *decision)
{
    WfVerdict *verdict = g_new0(WfVerdict, 1);
    verdict->status = WF_STATUS_INBOX;
    verdict->guess = g_strdup(wf_folders_name(snapshot->folders, decision->guess));
    verdict->choices = wf_decision_choices(snapshot, decision);
    verdict->confidence = decision->confidence;
    g_autofree char *reason = wf_reason(snapshot, decision);
    g_autofree char *pictures = wf_pictures_sentences(decision->document);
    verdict->reason = g_strjoin(" ", reason, pictures, NULL);
    verdict->concepts = wf_image_matches_concepts(decision->document);
    if (wf_decision_folder(decision) != WF_INBOX_ID) {
        gboolean on_arrival = snapshot->options.filing && !snapshot->options.once_read;
        verdict->status = on_arrival ? WF_STATUS_FILE : WF_STATUS_SUGGEST;
        verdict->folder = g_strdup(verdict->guess);
    }
    return verdict;
}
