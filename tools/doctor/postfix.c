/* Checks that Postfix passes mail to the milter: first by reading its settings with postconf(1),
 * and then by sending a probe. */
#include "tools/doctor/checks.h"
#include "tools/doctor/postfix-probe.h"
#include "tools/doctor/probe.h"

#include <errno.h>
#include <grp.h>
#include <pwd.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define SETUP "run " WF_SHIPPED("postfix/setup")

typedef struct {
    WfChecks *checks;
    const char *socket;
    GHashTable *values; /* by "name", "smtp/inet/name" or "smtp/inet/chroot" */
} Postfix;

static gboolean load(Postfix *postfix, const char *program, const char *option, GError **error)
{
    g_autofree char *output = wf_checks_ask((const char *[]){program, option, NULL}, error);
    g_auto(GStrv) lines = g_strsplit(output ? output : "", "\n", -1);
    for (GStrv line = lines; *line; line++) {
        char *equals = strstr(*line, " =");
        if (equals)
            g_hash_table_insert(postfix->values, g_strndup(*line, equals - *line),
                                g_strstrip(g_strdup(equals + 2)));
    }
    return output != NULL;
}

/* The value that a service sees; with NULL, that of main.cf. */
static const char *value_of(const Postfix *postfix, const char *service, const char *name)
{
    g_autofree char *key = g_strconcat(service ? service : "", "/", name, NULL);
    const char *value = g_hash_table_lookup(postfix->values, key);
    value = value ? value : g_hash_table_lookup(postfix->values, name);
    return value ? value : "";
}

static gboolean any_has(const Postfix *postfix, const char *name, const char *text)
{
    GHashTableIter each;
    gpointer key;
    gpointer value;
    g_autofree char *ending = g_strconcat("/", name, NULL);
    g_hash_table_iter_init(&each, postfix->values);
    while (g_hash_table_iter_next(&each, &key, &value))
        if ((g_str_equal(key, name) || g_str_has_suffix(key, ending)) && strstr(value, text))
            return TRUE;
    return FALSE;
}

/* Services run in the queue directory, and a chrooted one sees nothing above it. */
static char *place_of(const Postfix *postfix, const char *service, const char *path)
{
    gboolean inside = *path != '/' || g_str_equal(value_of(postfix, service, "chroot"), "y");
    return g_build_filename(inside ? value_of(postfix, NULL, "queue_directory") : "/", path, NULL);
}

static gboolean is_our_socket(const Postfix *postfix, const char *place)
{
    struct stat theirs;
    struct stat ours;
    return g_str_equal(place, postfix->socket) ||
           (stat(place, &theirs) == 0 && stat(postfix->socket, &ours) == 0 &&
            theirs.st_dev == ours.st_dev && theirs.st_ino == ours.st_ino);
}

static gboolean may_write(const char *user, const char *path)
{
    const struct passwd *entry = getpwnam(user);
    pid_t child = entry ? fork() : -1;
    if (child == 0)
        _exit(initgroups(user, entry->pw_gid) || setgid(entry->pw_gid) || setuid(entry->pw_uid) ||
              access(path, W_OK));
    int status;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

static void check_access(const Postfix *postfix)
{
    const char *owner = value_of(postfix, NULL, "mail_owner");
    if (geteuid() != 0)
        wf_checks_note(postfix->checks, "Only root can check that %s may use the socket.", owner);
    else if (g_file_test(postfix->socket, G_FILE_TEST_EXISTS) && !may_write(owner, postfix->socket))
        wf_checks_problem(
            postfix->checks,
            WF_FIX("give the socket's directory the group %s and the mode 2750, leave "
                   "socket_group and socket_mode unset, and restart the milter",
                   owner),
            "The user %s may not use %s.", owner, postfix->socket);
}

/* `options` are what follows the socket in its braces. */
static void check_forgeries(const Postfix *postfix, const char *service, const char *options)
{
    const char *own = strstr(options, "default_action");
    const char *action =
        own ? own + strlen("default_action") : value_of(postfix, service, "milter_default_action");
    g_autofree char *cleanup =
        g_strconcat(value_of(postfix, service, "cleanup_service_name"), "/unix", NULL);
    if (g_str_has_prefix(action + strspn(action, " ="), "accept") &&
        !strstr(value_of(postfix, cleanup, "header_checks"), "whyfolder"))
        wf_checks_problem(postfix->checks, WF_FIX(SETUP),
                          "While the milter is down, Postfix's %s lets forged headers through.",
                          service);
}

/* Returns FALSE if none of the service's milters has our socket, or a socket with a name like
 * ours. */
static gboolean check_service(const Postfix *postfix, const char *service)
{
    g_autoptr(GRegex) milter =
        g_regex_new("(?|{\\s*unix:([^\\s,}]+)([^}]*)|unix:([^\\s,]+)())", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(milter, value_of(postfix, service, "smtpd_milters"), 0, &match);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *path = g_match_info_fetch(match, 1);
        g_autofree char *options = g_match_info_fetch(match, 2);
        g_autofree char *place = place_of(postfix, service, path);
        if (is_our_socket(postfix, place)) {
            check_forgeries(postfix, service, options);
            return TRUE;
        }
        if (!strstr(path, "whyfolder"))
            continue;
        gboolean astray = *path == '/' && !g_str_equal(place, path);
        wf_checks_problem(
            postfix->checks,
            astray ? WF_FIX("name the socket by a path relative to the queue directory, or " SETUP)
                   : WF_FIX("set socket = unix:%s in %s, and restart the milter", place,
                            postfix->checks->call->settings->path),
            "Postfix's %s%s looks for the milter at %s, not at %s.", service,
            astray ? " is chrooted, and so" : "", place, postfix->socket);
        return TRUE;
    }
    return FALSE;
}

static gboolean is_ours(const Postfix *postfix, const char *service)
{
    return g_str_equal(value_of(postfix, service, "syslog_name"), "postfix/whyfolder");
}

/* A content filter gives mail back to a service whose own content_filter is empty. */
static void check_bypass(const Postfix *postfix, const char *service)
{
    g_autofree char *key = g_strconcat(service, "/content_filter", NULL);
    const char *filter = g_hash_table_lookup(postfix->values, key);
    if (filter && !*filter && !is_ours(postfix, service))
        wf_checks_problem(postfix->checks, WF_FIX(SETUP),
                          "Mail from Postfix's %s bypasses whyfolder, and keeps forged headers.",
                          service);
}

/* Whether the service sends mail to other servers with our headers still in it. */
static gboolean leaks(const Postfix *postfix, const char *service)
{
    const char *command = value_of(postfix, service, "command");
    return (g_str_equal(command, "smtp") || g_str_has_prefix(command, "smtp ")) &&
           !is_ours(postfix, service) &&
           !strstr(value_of(postfix, service, "smtp_header_checks"), "whyfolder_header_checks");
}

static gboolean has_hop(const Postfix *postfix)
{
    return g_hash_table_contains(postfix->values, "whyfolder-split/unix/command");
}

static void check_services(const Postfix *postfix)
{
    guint listeners = 0;
    g_autofree char *leaking = NULL;
    g_autoptr(GList) keys =
        g_list_sort(g_hash_table_get_keys(postfix->values), (GCompareFunc)g_strcmp0);
    for (const GList *key = keys; key; key = key->next) {
        if (!g_str_has_suffix(key->data, "/command"))
            continue;
        g_autofree char *service = g_path_get_dirname(key->data);
        if (g_str_has_prefix(g_hash_table_lookup(postfix->values, key->data), "smtpd"))
            listeners += check_service(postfix, service);
        if (has_hop(postfix))
            check_bypass(postfix, service);
        if (!leaking && has_hop(postfix) && leaks(postfix, service))
            leaking = g_strdup(service);
    }
    if (leaking)
        wf_checks_problem(postfix->checks, WF_FIX(SETUP),
                          "Mail that leaves by Postfix's %s shows its recipient's folder and "
                          "reason, since smtp_header_checks lacks whyfolder's table.",
                          leaking);
    if (listeners == 0)
        wf_checks_problem(postfix->checks, WF_FIX(SETUP),
                          "Postfix does not pass mail to whyfolder.");
    else if (has_hop(postfix) && !any_has(postfix, "content_filter", "whyfolder-split"))
        wf_checks_problem(postfix->checks, WF_FIX(SETUP),
                          "No content_filter leads Postfix's mail to whyfolder-split.");
    else
        check_access(postfix);
}

/* Only the services' own soft_bounce in master.cf counts. A site that sets it in main.cf does so
 * for a test, and will turn it off again. */
static void check_hop_cannot_bounce(const Postfix *postfix)
{
    if (g_strcmp0(g_hash_table_lookup(postfix->values, "whyfolder-split/unix/soft_bounce"),
                  "yes") ||
        g_strcmp0(g_hash_table_lookup(postfix->values, "whyfolder-notice/unix/soft_bounce"), "yes"))
        wf_checks_problem(postfix->checks, WF_FIX(SETUP),
                          "Postfix's hop to whyfolder can refuse mail for good, and lose it: it "
                          "lacks soft_bounce, as the setup script of version 0.1 left it.");
}

static gboolean is_set(const Postfix *postfix, const char *name)
{
    return *value_of(postfix, NULL, name) != '\0';
}

/* A table may lead anywhere, so a site that has one gets the benefit of the doubt. */
static gboolean delivers_by_itself(const Postfix *postfix)
{
    static const char *const ways_round[] = {
        "mailbox_transport",  "mailbox_transport_maps",  "mailbox_command", "mailbox_command_maps",
        "fallback_transport", "fallback_transport_maps", "relay_domains",   NULL};
    if (is_set(postfix, "transport_maps"))
        return FALSE;
    if (is_set(postfix, "virtual_mailbox_domains"))
        return g_str_equal(value_of(postfix, NULL, "virtual_transport"), "virtual");
    for (const char *const *name = ways_round; *name; name++)
        if (is_set(postfix, *name))
            return FALSE;
    return is_set(postfix, "mydestination") &&
           g_str_has_prefix(value_of(postfix, NULL, "local_transport"), "local:");
}

static void check_lmtp_socket(const Postfix *postfix, const char *name)
{
    const char *transport = value_of(postfix, NULL, name);
    if (!g_str_has_prefix(transport, "lmtp:unix:"))
        return;
    g_autofree char *place = place_of(postfix, "lmtp/unix", transport + strlen("lmtp:unix:"));
    if (access(place, F_OK) != 0 && errno == ENOENT)
        wf_checks_problem(postfix->checks,
                          WF_FIX("start Dovecot with an LMTP listener there, or correct %s", name),
                          "Postfix cannot deliver: its %s leads to %s, which does not exist.", name,
                          place);
}

/* The probes end at the hop, so what comes after it can only be read from the settings. */
static void check_delivery(const Postfix *postfix)
{
    check_lmtp_socket(postfix, "virtual_transport");
    check_lmtp_socket(postfix, "local_transport");
    check_lmtp_socket(postfix, "mailbox_transport");
    if (postfix->checks->has_dovecot && delivers_by_itself(postfix))
        wf_checks_problem(postfix->checks,
                          WF_FIX("deliver through Dovecot, as whyfolder-deploy(7) describes"),
                          "Postfix writes mail into the mailboxes itself, so Dovecot's Sieve never "
                          "sees it and nothing is filed.");
}

/* Returns whether the probe arrived with its sender's address unchanged. */
static gboolean try_hop(const Postfix *postfix, WfHop hop)
{
    const char *what = hop == WF_HOP_SORTING ? "mail" : "bounces";
    WfHopProbe probe;
    g_autoptr(GError) error = NULL;
    if (!wf_probe_hop(value_of(postfix, NULL, "sendmail_path"),
                      value_of(postfix, NULL, "command_directory"), hop, &probe, &error))
        wf_checks_problem(postfix->checks, WF_FIX("run postfix check, and read the mail log"),
                          "Cannot send a probe through Postfix: %s", error->message);
    else if (probe.arrived)
        wf_checks_fine(postfix->checks, "A probe passed Postfix's hop for %s.", what);
    else if (probe.delay)
        wf_checks_problem(postfix->checks, WF_FIX(SETUP ", then postqueue -f"),
                          "Postfix defers %s on the way to whyfolder: %s", what, probe.delay);
    else
        wf_checks_problem(postfix->checks,
                          WF_FIX("unless Postfix is only busy, look for whyfolder.invalid in the "
                                 "mail log to see where the probe went"),
                          "A probe did not reach Postfix's hop for %s in %d seconds.", what,
                          WF_PROBE_SECONDS);
    g_free(probe.delay);
    if (hop == WF_HOP_SORTING && probe.arrived && !probe.sender_kept)
        wf_checks_note(postfix->checks, "Postfix rewrote the probe's sender, so the hop for "
                                        "bounces is not tried: that address would get mail.");
    return probe.arrived && probe.sender_kept;
}

static void try_hops(const Postfix *postfix)
{
    if (geteuid() != 0) {
        wf_checks_note(postfix->checks, "Only root can send a probe through Postfix.");
        return;
    }
    g_autofree char *program =
        g_build_filename(value_of(postfix, NULL, "command_directory"), "postfix", NULL);
    const char *config = value_of(postfix, NULL, "config_directory");
    g_autofree char *running =
        wf_checks_ask((const char *[]){program, "-c", config, "status", NULL}, NULL);
    if (!running)
        wf_checks_problem(postfix->checks, WF_FIX("start it; the mail log says why it stopped"),
                          "Postfix is not running.");
    else if (try_hop(postfix, WF_HOP_SORTING))
        try_hop(postfix, WF_HOP_NOTICES);
}

static gboolean is_set_up(const char *program)
{
    g_autofree char *usual =
        wf_checks_ask((const char *[]){program, "-dh", "config_directory", NULL}, NULL);
    const char *directory = g_getenv("MAIL_CONFIG") ? g_getenv("MAIL_CONFIG") : usual;
    g_autofree char *config = directory ? g_build_filename(directory, "main.cf", NULL) : NULL;
    return config && g_file_test(config, G_FILE_TEST_EXISTS);
}

gboolean wf_check_postfix(WfChecks *checks, const char *socket)
{
    g_autofree char *program = wf_checks_find_program("postconf");
    if (!program || !is_set_up(program))
        return FALSE;
    checks->check = "postfix";
    g_autoptr(GHashTable) values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Postfix postfix = {checks, socket, values};
    guint before = checks->problems;
    g_autoptr(GError) error = NULL;
    if (!load(&postfix, program, "-x", &error) || !load(&postfix, program, "-F", &error) ||
        !load(&postfix, program, "-Px", &error)) {
        wf_checks_problem(checks, WF_FIX("correct Postfix's settings"), "postconf fails: %s",
                          error->message);
        return TRUE;
    }
    if (has_hop(&postfix))
        check_hop_cannot_bounce(&postfix);
    check_services(&postfix);
    check_delivery(&postfix);
    if (checks->problems > before)
        return TRUE;
    wf_checks_fine(checks, "Postfix's settings pass mail to the milter.");
    if (has_hop(&postfix))
        try_hops(&postfix);
    return TRUE;
}
