#include "tools/catch-up.h"

#include "learner/discarded.h"
#include "learner/import.h"
#include "tools/output.h"
#include "tools/report/recent.h"

/* Whoever asks a question will not wait minutes for another import to finish. */
#define LOCK_SECONDS 10

static gboolean has_url(char **paths)
{
    for (; *paths; paths++)
        if (g_uri_peek_scheme(*paths))
            return TRUE;
    return FALSE;
}

static const WfSource *import_again(WfCall *call, WfMailAccess *access, char **paths,
                                    GError **error)
{
    const WfSource *source = wf_mail_access_open(access, NULL, error);
    if (!source || !wf_mail_access_allow_changes(access, error))
        return NULL;
    wf_mailbox_set_lock_timeout(call->mailbox, LOCK_SECONDS);
    g_autoptr(WfImported) imported =
        *paths ? wf_import(call->mailbox, paths, wf_progress, error)
               : wf_import_whole(call->mailbox, source, wf_progress, error);
    return imported ? source : NULL;
}

const WfSource *wf_catch_up(WfCall *call, WfMailAccess *access)
{
    g_auto(GStrv) paths = wf_import_last_paths(call->mailbox);
    if (has_url(paths))
        return NULL;
    g_autoptr(GError) error = NULL;
    const WfSource *source = import_again(call, access, paths, &error);
    gboolean never_imported = !*paths && g_error_matches(error, WF_ERROR, WF_ERROR_NO_INPUT);
    if (!source && !never_imported)
        wf_warn("this is as of the last import, since new mail could not be read: %s",
                error->message);
    return source;
}

guint wf_say_discarded(const WfCall *call, const WfSource *source, const char *words,
                       const char *message_id, WfRecent *known)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) found = source ? wf_discarded_find(source, words, message_id, &error) : NULL;
    if (error)
        wf_warn("junk and deleted mail could not be searched: %s", error->message);
    if (found && known)
        wf_discarded_merge(found, known);
    for (guint i = 0; found && i < found->len; i++) {
        const WfDiscarded *discarded = &g_array_index(found, WfDiscarded, i);
        if (call->json) {
            wf_print_json(wf_report_discarded(discarded));
            continue;
        }
        g_autofree char *when = wf_time_text(discarded->digest->arrived);
        g_autofree char *text = wf_discarded_text(discarded);
        wf_say("%s  %s", when, discarded->digest->from);
        wf_say_wrapped("  ", "Subject: %s", discarded->digest->subject);
        wf_say_wrapped("  ", "%s", text);
        wf_say("%s", "");
    }
    return found ? found->len : 0;
}
