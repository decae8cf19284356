#include "tools/doctor/checks.h"

#include "tools/doctor/probe.h"

#define RESTART "systemctl restart whyfolder-milter"

/* An address of the first sound mailbox, as a mail server would give it; NULL if it has none. */
static char *address_of(const WfSettings *settings, const char *mailbox)
{
    if (strchr(mailbox, '@'))
        return g_strdup(mailbox);
    if (*settings->local_domains)
        return g_strconcat(mailbox, "@", *settings->local_domains, NULL);
    GHashTableIter each;
    gpointer address;
    gpointer owner;
    g_hash_table_iter_init(&each, settings->addresses);
    while (g_hash_table_iter_next(&each, &address, &owner))
        if (g_str_equal(owner, mailbox))
            return g_strdup(address);
    return NULL;
}

void wf_check_milter(WfChecks *checks, const char *socket)
{
    const WfSettings *settings = checks->call->settings;
    checks->check = "milter";
    g_autofree char *address = checks->mailbox ? address_of(settings, checks->mailbox) : NULL;
    if (checks->mailbox && !address)
        wf_checks_problem(checks,
                          WF_FIX("list your domains as local_domains in %s", settings->path),
                          "No address leads the milter to the mailbox %s.", checks->mailbox);

    g_autofree char *recipient = g_strdup_printf("<%s>", address ? address : "doctor@example.org");
    WfProbe probe;
    g_autoptr(GError) error = NULL;
    if (!wf_probe(socket, recipient, checks->sealed, &probe, &error))
        wf_checks_problem(checks, WF_FIX(RESTART "; if that fails, run whyfolder-milter --check"),
                          "The milter does not answer: %s.", error->message);
    else if (!probe.removed)
        wf_checks_problem(checks, WF_FIX("give whyfolder-milter a socket of its own"),
                          "Whatever listens on %s did not remove a forged header.", socket);
    else if (address && !probe.judged)
        wf_checks_problem(checks,
                          WF_FIX(RESTART ", as it may have other settings; its log has the cause"),
                          "The milter gave no %sverdict for %s, who is enrolled.",
                          checks->sealed ? "sealed " : "", address);
    else
        wf_checks_fine(checks, "The milter removed a forged header from a probe%s%s.",
                       address ? ", and judged it for " : "", address ? address : "");
}
