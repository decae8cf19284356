/* Makes the calls of refile.h that no command makes by itself, for the Python tests.
 *
 *     refile CONFIG STORE USER append <MESSAGE
 *     refile CONFIG STORE USER organise FOLDER TERM ID...
 */
#include "learner/refile.h"
#include "learner/account.h"
#include "learner/lookup.h"
#include "learner/message.h"

#include <stdio.h>

static gboolean append(WfMailbox *mailbox, WfSource *source, GError **error)
{
    g_autoptr(GBytes) message = wf_message_load(NULL, NULL, error);
    return message && wf_append_to_inbox(mailbox, source, message, "append", error);
}

static gboolean organise(WfMailbox *mailbox, WfSource *source, char **args, GError **error)
{
    guint count = g_strv_length(args + 2);
    g_autofree WfWantedMove *moves = g_new(WfWantedMove, count);
    for (guint i = 0; i < count; i++) {
        g_autoptr(WfDigest) digest = wf_lookup(mailbox, args[2 + i], error);
        if (!digest)
            return FALSE;
        moves[i] = (WfWantedMove){digest->id, args[0]};
    }
    char *folders[] = {args[0], NULL};
    char *terms[] = {args[1], NULL};
    const WfNewRule rule = {args[0], terms};
    const WfRefiling refiling = {.description = "organise",
                                 .origin = "a test",
                                 .folders = folders,
                                 .rules = &rule,
                                 .rule_count = 1,
                                 .moves = moves,
                                 .move_count = count};
    g_autoptr(WfRefiled) refiled = wf_refile(mailbox, source, &refiling, NULL, error);
    return refiled != NULL;
}

static gboolean run(char **args, GError **error)
{
    g_autoptr(WfSettings) settings = wf_settings_load(args[0], args[1], error);
    if (!settings || !wf_account_assume(settings, FALSE, error))
        return FALSE;
    g_autoptr(WfMailbox) mailbox = wf_mailbox_open(settings, args[2], WF_OPEN_CHANGE, error);
    WfMailTrust trust = settings->account ? WF_MAIL_SERVERS_OWN : WF_MAIL_ANY_IMPORT;
    g_autoptr(WfSource) source = mailbox ? wf_user_mail_open(mailbox, trust, error) : NULL;
    if (!source)
        return FALSE;
    return g_str_equal(args[3], "append") ? append(mailbox, source, error)
                                          : organise(mailbox, source, args + 4, error);
}

int main(G_GNUC_UNUSED int argc, char **argv)
{
    wf_mail_init();
    g_autoptr(GError) error = NULL;
    if (run(argv + 1, &error))
        return 0;
    fprintf(stderr, "%s\n", error->message);
    return 1;
}
