#include "learner/ops/proposals/names.h"

#include "learner/base/fold.h"
#include "learner/core/targets.h"
#include "learner/ops/proposals/traits.h"
#include "learner/text/skeleton.h"

/* In characters. A longer display name is a slogan, and the domain names the sender better. */
#define FOLDER_NAME_MOST 30

/* What people call such a folder. We propose the first name unless they have one of the others. */
static const char *const kind_names[WF_PROPOSAL_KINDS] = {
    [WF_PROPOSAL_LISTS] = "Lists,Mailing lists,Listen,Mailinglisten,Listes,Listas,Liste,Lijsten",
    [WF_PROPOSAL_NEWSLETTERS] = "Newsletters,Newsletter,Infolettres,Boletines,Nieuwsbrieven,"
                                "Boletins,Promotions,Werbung",
    [WF_PROPOSAL_RECEIPTS] = "Receipts,Invoices,Bills,Orders,Purchases,Rechnungen,Belege,"
                             "Bestellungen,Factures,Commandes,Facturas,Recibos,Fatture,Ricevute,"
                             "Facturen,Faturas",
    [WF_PROPOSAL_NOTIFICATIONS] = "Notifications,Notices,Alerts,Benachrichtigungen,Notificaciones,"
                                  "Notifiche,Meldingen,Notificações",
};

static char *first_label(const char *domain)
{
    return g_strndup(domain, strcspn(domain, ".@"));
}

/* "Staff announcements" for staff.announcements@example.org, but "Example" for news@example.org. */
static char *name_by_address(const char *address)
{
    const char *domain = wf_registered_domain(address);
    g_autofree char *local = g_strndup(address, strcspn(address, "@+"));
    gboolean tells = wf_address_use(address) == WF_ADDRESS_NEWS && strpbrk(local, "._-");
    char *name = tells ? g_strdelimit(g_steal_pointer(&local), "._-", ' ')
                       : first_label(domain ? domain : address);
    *name = g_ascii_toupper(*name);
    return name;
}

char *wf_bulk_sender_name(const WfBulkSender *sender)
{
    if (sender->kind == WF_PROPOSAL_LISTS)
        return first_label(sender->address);
    return sender->name ? g_strdup(sender->name) : name_by_address(sender->address);
}

/* Senders choose their names, and servers give a meaning to "/", ".", "*" and other signs. */
static char *only_words(const char *name)
{
    GString *words = g_string_new(NULL);
    for (; *name; name = g_utf8_next_char(name)) {
        gunichar c = g_utf8_get_char(name);
        gboolean joins = c == '-' && words->len > 0;
        g_string_append_unichar(words,
                                g_unichar_isalnum(c) || g_unichar_ismark(c) || joins ? c : ' ');
    }
    return wf_squeeze_spaces(g_string_free(words, FALSE));
}

char *wf_folder_for_sender(const WfSnapshot *snapshot, const WfBulkSender *sender)
{
    g_autofree char *name = wf_bulk_sender_name(sender);
    if (sender->name && (strchr(name, '@') || g_utf8_strlen(name, -1) > FOLDER_NAME_MOST)) {
        g_free(name);
        name = name_by_address(sender->address);
    }
    g_autofree char *words = only_words(name);
    g_autofree char *clean = wf_folder_name_clean(words, NULL);
    if (!clean || wf_folder_role(clean) != WF_ROLE_ORDINARY ||
        wf_folder_kind(snapshot->settings, clean) != WF_FOLDER_ORDINARY)
        return NULL;
    const WfFolder *existing = wf_folder_named(snapshot, clean);
    return g_strdup(existing ? existing->name : clean);
}

char *wf_folder_for_kind(const WfSnapshot *snapshot, WfProposalKind kind)
{
    g_auto(GStrv) names = g_strsplit(kind_names[kind], ",", -1);
    for (char **name = names; *name; name++) {
        const WfFolder *existing = wf_folder_named(snapshot, *name);
        if (existing)
            return g_strdup(existing->name);
    }
    return g_strdup(*names);
}

const WfFolder *wf_folder_named(const WfSnapshot *snapshot, const char *name)
{
    g_autofree char *wanted = wf_fold_name(name);
    for (guint32 id = WF_INBOX_ID + 1; id < wf_folders_limit(snapshot->folders); id++) {
        const WfFolder *folder = wf_folders_get(snapshot->folders, id);
        if (!folder)
            continue;
        const char *slash = strrchr(folder->name, '/');
        g_autofree char *level = wf_fold_name(slash ? slash + 1 : folder->name);
        if (g_str_equal(level, wanted) && wf_target_hold(snapshot->folders, folder) == WF_HOLD_NONE)
            return folder;
    }
    return NULL;
}
