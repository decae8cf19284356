#include "tools/catch-up.h"

#include "learner/imap.h"
#include "learner/import.h"
#include "tools/output.h"
#include "tools/report/recent.h"

#include <unistd.h>

/* Whoever asks a question will not wait minutes for another import to finish. */
#define LOCK_SECONDS 10

static gboolean is_on_server(const WfCall *call)
{
    return call->user && !call->store && call->settings->path;
}

/* Without paths, this opens all of the user's mail on this server, as `users import` does. That
 * needs no earlier import, of which a store that was restored from a backup has no record. */
static GPtrArray *open_mail(const WfCall *call, char **paths, GError **error)
{
    if (*paths)
        return wf_sources_open(paths, error);
    gboolean in_dovecot = is_on_server(call) && wf_dovecot_is_configured(call->settings);
    WfSource *source = wf_user_mail_open(
        call->mailbox, in_dovecot ? WF_MAIL_SERVERS_OWN : WF_MAIL_ANY_IMPORT, error);
    if (!source)
        return NULL;
    GPtrArray *sources = g_ptr_array_new_with_free_func((GDestroyNotify)wf_source_free);
    g_ptr_array_add(sources, source);
    return sources;
}

static gboolean import_again(WfCall *call, WfMailAccess *access, const GPtrArray *sources,
                             gboolean whole, GError **error)
{
    if (!wf_mail_access_allow_changes(access, error))
        return FALSE;
    wf_mailbox_set_lock_timeout(call->mailbox, LOCK_SECONDS);
    g_autoptr(WfImported) imported =
        whole ? wf_import_whole(call->mailbox, sources->pdata[0], wf_progress, error)
              : wf_import_sources(call->mailbox, sources, wf_progress, error);
    return imported != NULL;
}

static void warn_of_old_answer(const char *what_failed, const GError *error)
{
    g_autofree char *cause = wf_error_text(error);
    wf_warn("this is as of the last import, since %s: %s", what_failed, cause);
}

static GPtrArray *read_new_mail(WfCall *call, WfMailAccess *access)
{
    /* In a script or a pipeline, nobody expects such a question to stop for a password. */
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
        wf_imap_never_ask();
    g_auto(GStrv) paths = wf_import_last_paths(call->mailbox);
    g_autoptr(GError) error = NULL;
    GPtrArray *sources = open_mail(call, paths, &error);
    if (!sources) {
        gboolean never_imported = !*paths && g_error_matches(error, WF_ERROR, WF_ERROR_NO_INPUT);
        if (!never_imported)
            warn_of_old_answer("neither new mail nor Junk and Trash could be read", error);
        return g_ptr_array_new();
    }
    for (guint i = 0; i < sources->len; i++)
        wf_source_keep_lists(sources->pdata[i]);
    if (!import_again(call, access, sources, !*paths, &error))
        warn_of_old_answer("new mail could not be read", error);
    return sources;
}

GPtrArray *wf_catch_up(WfCall *call, WfMailAccess *access, GError **error)
{
    if (!is_on_server(call) || wf_mailbox_is_enrolled(call->mailbox))
        return read_new_mail(call, access);
    wf_fail_hint(error, WF_ERROR_NO_USER, "\"whyfolder users list\" shows who is enrolled",
                 "the user %s is unknown or not enrolled", wf_mailbox_name(call->mailbox));
    return NULL;
}

static void print_discarded(const WfCall *call, const WfDiscarded *discarded)
{
    if (call->json) {
        wf_print_json(wf_report_discarded(discarded));
        return;
    }
    g_autofree char *when = wf_time_text(discarded->digest->arrived);
    g_autofree char *text = wf_discarded_text(discarded);
    wf_say("%s  %s", when, discarded->digest->from);
    wf_say_wrapped("  ", "Subject: %s", discarded->digest->subject);
    wf_say_wrapped("  ", "%s", text);
    wf_say("%s", "");
}

guint wf_say_discarded(const WfCall *call, const GPtrArray *sources, WfDiscardedQuery query,
                       WfRecent *known)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(WfDiscardedSearch) search = wf_discarded_find(sources, &query, &error);
    if (!search) {
        wf_warn("junk and deleted mail could not be searched: %s", error->message);
        return 0;
    }
    gboolean is_empty = search->found->len == 0 && (!known || known->messages->len == 0);
    g_autofree char *limit = is_empty ? wf_partly_read_text(search) : NULL;
    if (limit)
        wf_warn("%s", limit);
    if (known)
        wf_discarded_merge(search->found, known);
    for (guint i = 0; i < search->found->len; i++)
        print_discarded(call, &g_array_index(search->found, WfDiscarded, i));
    return search->found->len;
}
