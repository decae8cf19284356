#include "learner/core/intake.h"

#include "learner/core/decision.h"
#include "learner/store/descriptions.h"

static guint32 delivered_folder(WfSnapshot *snapshot, const WfDigest *digest, const char *lies_in)
{
    g_autofree char *name = g_strdup(digest->delivered_folder);
    g_strdelimit(name, snapshot->settings->separator, '/');
    /* A folder is created only if the message really lies in it, because anyone may have written
     * the header. */
    const WfFolder *folder = g_strcmp0(name, lies_in) == 0
                                 ? wf_folders_ensure(snapshot->folders, name, NULL)
                                 : wf_folders_find(snapshot->folders, name);
    return folder ? folder->id : WF_NO_FOLDER;
}

WfExample *wf_intake_message(WfSnapshot *snapshot, WfDigest *digest, gint64 file_time,
                             const char *lies_in)
{
    WfExample *example = wf_example_get(snapshot->txn, &digest->id);
    if (example) {
        wf_descriptions_put_early(snapshot->txn, digest);
        return example;
    }

    /* A sender may write any date, but one that the file's own time bears out is true even if our
     * clock is slow. */
    gint64 now = MAX(g_get_real_time() / G_USEC_PER_SEC, wf_time_clamp(file_time));
    gint64 arrived = digest->arrived > 0 && digest->arrived <= now ? digest->arrived : file_time;
    digest->arrived = arrived > 0 ? MIN(arrived, now) : now;

    example = wf_example_new(&digest->id);
    example->arrived = digest->arrived;
    example->delivered_status = digest->delivered_status;
    example->delivered_folder = delivered_folder(snapshot, digest, lies_in);
    example->delivered_confidence = digest->delivered_confidence;
    wf_digest_put(snapshot->txn, digest);
    wf_descriptions_put_early(snapshot->txn, digest);
    wf_example_put(snapshot->txn, example);
    return example;
}

/* The folder that the user rejects by choosing the inbox for this message. */
static guint32 rejected_folder(WfSnapshot *snapshot, const WfExample *example)
{
    if (example->label.basis >= WF_BASIS_FILED && example->label.folder != WF_INBOX_ID)
        return example->label.folder;
    if (example->delivered_folder != WF_NO_FOLDER)
        return example->delivered_folder;
    g_autoptr(WfDigest) digest = wf_digest_get(snapshot->txn, &example->id);
    g_autoptr(WfDecision) decision = digest ? wf_decide(snapshot, digest, WF_DECIDE_AS_NEW) : NULL;
    return decision && decision->guess != WF_INBOX_ID ? decision->guess : WF_NO_FOLDER;
}

gboolean wf_intake_label(WfSnapshot *snapshot, WfExample *example, WfFolder *folder, WfBasis basis)
{
    /* What the user says is equally strong whether they say it of one message or of many. */
    WfBasis strength = MIN(basis, WF_BASIS_TAUGHT);
    WfBasis old_strength = MIN(example->label.basis, WF_BASIS_TAUGHT);
    gboolean takes_back = folder->id == WF_INBOX_ID && example->label.folder != WF_INBOX_ID;
    if ((old_strength > strength && !takes_back) ||
        (old_strength == strength && example->label.folder == folder->id))
        return FALSE;

    WfLabel label = {folder->id, basis, 0, WF_NO_FOLDER};
    folder->newest = MAX(folder->newest, example->arrived);
    if (wf_basis_is_deliberate(basis)) {
        label.acted = g_get_real_time();
        if (folder->id == WF_INBOX_ID)
            label.taken_from = rejected_folder(snapshot, example);
        /* Moving even an old message there shows that the folder is still in use. */
        folder->newest = wf_folders_newest(snapshot->folders);
    }
    wf_snapshot_relabel(snapshot, example, label);
    return TRUE;
}
