/* whyfolder-web, which `whyfolder web` runs. */
#include "learner/account.h"
#include "learner/doveadm.h"
#include "learner/imap.h"
#include "learner/import.h"
#include "learner/source.h"
#include "tools/command.h"
#include "tools/output.h"
#include "tools/web/page-workers.h"
#include "tools/web/server.h"

#include <glib-unix.h>
#include <unistd.h>

#define TEND_SECONDS 5

static gboolean for_server;
static int chosen_port = -1;

static gboolean stop(void *loop)
{
    g_main_loop_quit(loop);
    return G_SOURCE_CONTINUE;
}

typedef struct {
    WfSite *site;
    GMainLoop *loop;
    gboolean failed;
} Tending;

static gboolean tend(void *data)
{
    Tending *tending = data;
    tending->failed = !wf_page_workers_tend(tending->site->pages);
    if (tending->failed)
        g_main_loop_quit(tending->loop);
    return G_SOURCE_CONTINUE;
}

static gboolean serve(WfSite *site, int socket, guint port, GError **error)
{
    signal(SIGPIPE, SIG_IGN);
    g_autoptr(GMainLoop) loop = g_main_loop_new(NULL, FALSE);
    g_unix_signal_add(SIGINT, stop, loop);
    g_unix_signal_add(SIGTERM, stop, loop);
    g_autoptr(WfServer) server = wf_server_start(site, socket, error);
    if (!server)
        return FALSE;
    if (site->owner) {
        wf_say(
            "Open this link in your browser. It lets in whoever has it, until you press Ctrl-C.");
        wf_say("  %s%ssign-in?token=%s", site->origin, site->path, site->token);
    } else {
        wf_say("Listening on 127.0.0.1:%u for %s%s", port, site->origin, site->path);
    }
    fflush(stdout);
    Tending tending = {site, loop, FALSE};
    guint timer = g_timeout_add_seconds(TEND_SECONDS, tend, &tending);
    g_main_loop_run(loop);
    g_source_remove(timer);
    return !tending.failed ||
           wf_fail(error, WF_ERROR_IO, "the process that starts the workers has ended");
}

static gboolean needs_broker(const WfSettings *settings)
{
    return geteuid() == 0 && !settings->mail_path && wf_dovecot_is_configured(settings);
}

static gboolean run_server(WfCall *call, GError **error)
{
    if (call->count > 0 || call->user)
        return wf_fail(error, WF_ERROR_USAGE, "--server is for all users, and takes no mailbox");
    /* Unlike other commands it faces the network, so it keeps none of root's right to read. */
    call->settings = wf_settings_load(call->config, call->store, error);
    if (!call->settings || !wf_account_create_store(call->settings, error) ||
        (needs_broker(call->settings) && !wf_doveadm_start_broker(call->settings, error)) ||
        !wf_account_assume(call->settings, FALSE, error))
        return FALSE;
    guint port = chosen_port < 0 ? call->settings->web_port : (guint)chosen_port;
    g_autoptr(WfSite) site = wf_site_new_server(call->settings, error);
    int socket = site ? wf_server_listen(&port, error) : -1;
    return socket >= 0 && serve(site, socket, port, error);
}

/* Checks what the user named, and signs in to IMAP accounts while there is a terminal to ask for
 * the password on. The pages' workers and the imports then share those connections. */
static gboolean open_mail(char **named, char **imported, GError **error)
{
    wf_imap_share_accounts();
    for (char **path = *named ? named : imported; *path; path++) {
        if (!*named && !wf_imap_is_url(*path))
            continue;
        g_autoptr(GError) problem = NULL;
        g_autoptr(WfSource) source = wf_source_open(*path, &problem);
        if (source)
            continue;
        /* Rules and reasons are in the store, so the page is of use while the server is away. */
        if (*named || !g_error_matches(problem, WF_ERROR, WF_ERROR_BUSY)) {
            g_propagate_error(error, g_steal_pointer(&problem));
            return FALSE;
        }
        wf_warn("%s; until that changes, the page cannot move mail or show new mail",
                problem->message);
    }
    return TRUE;
}

static gboolean run_personal(WfCall *call, GError **error)
{
    if (!wf_call_prepare(call, WF_NEEDS_READ, error))
        return FALSE;
    g_autofree char *owner = g_strdup(wf_mailbox_name(call->mailbox));
    g_auto(GStrv) imported = wf_import_last_paths(call->mailbox);
    g_clear_pointer(&call->mailbox, wf_mailbox_free);
    if (!open_mail(call->args, imported, error))
        return FALSE;
    guint port = MAX(chosen_port, 0);
    int socket = wf_server_listen(&port, error);
    if (socket < 0)
        return FALSE;
    g_autoptr(WfSite) site = wf_site_new_personal(call->settings, owner, port, call->args, error);
    if (!site)
        return FALSE;
    if (call->count > 0)
        wf_jobs_start(site->jobs, owner, WF_JOB_ENROL, site->mail);
    return serve(site, socket, port, error);
}

static gboolean run(WfCall *call, GError **error)
{
    if (chosen_port < -1 || chosen_port > G_MAXUINT16)
        return wf_fail(error, WF_ERROR_USAGE, "a port is a number up to %u", G_MAXUINT16);
    call->parses_in_place = TRUE; /* which is the worker that makes the page */
    return for_server ? run_server(call, error) : run_personal(call, error);
}

static const GOptionEntry options[] = {
    {"port", 0, 0, G_OPTION_ARG_INT, &chosen_port, "Listen on this port of 127.0.0.1", "NUMBER"},
    {"server", 0, 0, G_OPTION_ARG_NONE, &for_server,
     "Serve all users, who sign in with their mail password", NULL},
    G_OPTION_ENTRY_NULL,
};

static const WfCommand web = {
    .name = "web",
    .arguments = "[MAILBOX...]",
    .summary = "See the reasons and teach, in a web browser",
    .details = "It prints a private link. It learns from each MAILBOX and keeps up with it; with\n"
               "none, with the mail that you last imported. See \"man whyfolder-web\".",
    .example = "whyfolder web ~/Maildir",
    .options = options,
    .most = WF_ANY_NUMBER,
    .run = run,
};

int main(int argc, char **argv)
{
    static const WfCommand *const commands[] = {&web, NULL};
    return wf_dispatch(commands, argc, argv);
}
