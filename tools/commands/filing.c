#include "learner/address.h"
#include "learner/feedback.h"
#include "learner/own-script.h"
#include "learner/status.h"
#include "tools/commands.h"
#include "tools/output.h"
#include "tools/report/status.h"

#include <unistd.h>

static gboolean add_rules;

/* `script` receives the user's Sieve script as it is now, or NULL to go by the copy of the last
 * import. This must come before the call gives up root, without which Dovecot may not answer. */
static gboolean fetch_script(const WfCall *call, char **script, GError **error)
{
    g_autoptr(WfSettings) settings = wf_settings_load(call->config, call->store, NULL);
    if (!settings || !settings->path || call->store || !wf_dovecot_is_configured(settings))
        return TRUE;
    g_autofree char *name =
        wf_address_mailbox(settings, call->user ? call->user : g_get_user_name(), NULL);
    g_autoptr(WfDoveadm) doveadm = name ? wf_doveadm_new(settings, name, NULL) : NULL;
    g_autoptr(GError) problem = NULL;
    *script = doveadm ? wf_own_script_fetch(doveadm, &problem) : NULL;
    if (g_error_matches(problem, WF_ERROR, WF_ERROR_NO_INPUT)) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return FALSE;
    }
    if (problem && geteuid() == 0 && !g_error_matches(problem, WF_ERROR, WF_ERROR_NO_USER))
        wf_warn("cannot read the user's Sieve script: %s", problem->message);
    return TRUE;
}

static void print_rules(const char *heading, const GPtrArray *rules)
{
    wf_say("%s", heading);
    for (guint i = 0; i < rules->len; i++) {
        g_autoptr(GString) command = g_string_new("  whyfolder rule add INBOX");
        for (GStrv term = g_ptr_array_index(rules, i); *term; term++) {
            g_autofree char *quoted = g_shell_quote(*term);
            g_string_append_printf(command, " %s", quoted);
        }
        wf_say("%s", command->str);
    }
}

/* Fails if filing would move mail that the user's own script keeps in the inbox. */
static gboolean respect_script(const WfCall *call, const char *script, GError **error)
{
    guint added = 0;
    g_auto(WfOverrides) overrides = {0};
    if ((script && !call->preview && !wf_own_script_update(call->mailbox, script, &added, error)) ||
        !wf_own_script_overrides(call->mailbox, script, &overrides, error))
        return FALSE;
    gboolean adding = add_rules && !call->preview && overrides.tests->len == 0;
    if (adding && !wf_own_script_add_rules(call->mailbox, &overrides, error))
        return FALSE;
    if (added && !call->json)
        wf_say("Added %u rule%s for mail that your Sieve script keeps in the inbox.", added,
               wf_plural(added));
    if (overrides.rules->len && !call->json)
        print_rules(adding
                        ? "Added these rules, for mail that your Sieve script keeps in the inbox:"
                        : "Your Sieve script keeps some mail in the inbox. These rules do so too:",
                    overrides.rules);
    for (guint i = 0; !call->json && i < overrides.tests->len; i++)
        wf_say(
            "No rule can express this test of your Sieve script, which keeps mail in the inbox: %s",
            (const char *)g_ptr_array_index(overrides.tests, i));
    fflush(stdout);
    return adding || wf_overrides_refuse(&overrides, error);
}

static gboolean run(WfCall *call, GError **error)
{
    const char *word = call->args[0];
    char **folders = call->args + 1;
    gboolean on = g_ascii_strcasecmp(word, "on") == 0;
    if (!on && g_ascii_strcasecmp(word, "off") != 0)
        return wf_fail(error, WF_ERROR_USAGE, "\"%s\" is neither on nor off", word);

    gboolean starting = on && !*folders;
    if (add_rules && !starting)
        return wf_fail(error, WF_ERROR_USAGE, "--add-rules goes only with a plain \"filing on\"");
    g_autofree char *script = NULL;
    if ((starting && !fetch_script(call, &script, error)) ||
        !wf_call_prepare(call, WF_NEEDS_CHANGE, error) ||
        (starting && !respect_script(call, script, error)))
        return FALSE;

    if (*folders ? !wf_set_folder_filing(call->mailbox, folders, on, call->preview, error)
                 : !wf_set_option(call->mailbox, "filing", word, call->preview, error))
        return FALSE;
    if (call->preview)
        return TRUE;
    if (call->json) {
        wf_print_json(json_pack("{sb so}", "filing", on, "folders", wf_json_texts(folders)));
        return TRUE;
    }
    if (!*folders) {
        g_autoptr(WfMailboxStatus) status = on ? wf_status(call->mailbox, error) : NULL;
        if (on && !status)
            return FALSE;
        g_autofree char *text = wf_filing_text(status, on);
        wf_say("%s", text);
    }
    for (char **folder = folders; *folder; folder++) {
        g_autofree char *text = wf_folder_filing_text(*folder, on);
        wf_say("%s", text);
    }
    return TRUE;
}

static const GOptionEntry options[] = {
    {"add-rules", 0, 0, G_OPTION_ARG_NONE, &add_rules,
     "Add the inbox rules that your Sieve script needs", NULL},
    G_OPTION_ENTRY_NULL,
};

const WfCommand wf_command_filing = {
    .name = "filing",
    .arguments = "on|off [FOLDER...]",
    .summary = "Let delivery move mail, or stop it",
    .details = "Filing starts off, and only you turn it on. With folders, it switches just\n"
               "those: off for one that you would rather fill by hand, on for one that was left\n"
               "out. It stops if your own Sieve script keeps mail that filing would move.",
    .example = "whyfolder filing on\nwhyfolder filing off Family",
    .options = options,
    .least = 1,
    .most = WF_ANY_NUMBER,
    .json = TRUE,
    .dry_run = TRUE,
    .run = run,
};
