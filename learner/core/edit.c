#include "learner/core/edit.h"

#include "learner/core/change.h"
#include "learner/core/trial.h"

/* A description names further terms until it is this many bytes long. */
#define DESCRIPTION_ENOUGH 120

/* A record that cannot be read counts as missing. So if the store is damaged, that is the error to
 * give, and not the edit's own complaint that there is no such rule or keyword. */
static gboolean apply(WfEdit *edit, WfSnapshot *snapshot, GError **error)
{
    g_autoptr(GError) complaint = NULL;
    gboolean applied = edit->apply(edit, snapshot, &complaint);
    if (!wf_txn_check(snapshot->txn, error))
        return FALSE;
    if (complaint)
        g_propagate_error(error, g_steal_pointer(&complaint));
    return applied;
}

static gboolean commit(WfEdit *edit, WfMailbox *mailbox, GError **error)
{
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(mailbox, WF_TXN_WRITE, error);
    if (!snapshot || !apply(edit, snapshot, error))
        return FALSE;
    return edit->description ? wf_change_commit(snapshot, edit->description, edit->message, error)
                             : wf_change_commit_unrecorded(snapshot, error);
}

static WfTrial *try_with(WfEdit *edit, WfMailbox *mailbox, GError **error)
{
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(mailbox, WF_TXN_READ, error);
    if (!snapshot)
        return NULL;
    g_autoptr(WfTrial) trial = wf_trial_new(snapshot);
    if (!apply(edit, snapshot, error) || !wf_trial_run_changed(trial, snapshot, error))
        return NULL;
    return g_steal_pointer(&trial);
}

static gboolean try(WfEdit *edit, WfMailbox *mailbox, WfPreview *preview, GError **error)
{
    g_autoptr(WfTrial) trial = try_with(edit, mailbox, error);
    g_autoptr(WfSnapshot) snapshot = trial ? wf_snapshot_take(mailbox, WF_TXN_READ, error) : NULL;
    return snapshot && wf_trial_compare(trial, snapshot, preview, error);
}

gboolean wf_edit_run(WfEdit *edit, WfMailbox *mailbox, WfPreview *preview, GError **error)
{
    gboolean ok = preview ? try(edit, mailbox, preview, error) : commit(edit, mailbox, error);
    g_clear_pointer(&edit->description, g_free);
    return ok;
}

char *wf_edit_describe(const char *command, const char *name, char **terms)
{
    GString *text = g_string_new(command);
    if (name)
        g_string_append_printf(text, " %s", name);
    for (char **term = terms; *term; term++) {
        if (text->len > DESCRIPTION_ENOUGH) {
            g_string_append_printf(text, " and %u more", g_strv_length(term));
            break;
        }
        g_string_append_printf(text, "%s %s", term > terms ? "," : name ? ":" : "", *term);
    }
    return g_string_free(text, FALSE);
}
