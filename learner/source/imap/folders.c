/* Finding, creating and removing folders. */
#include "learner/source/imap/connection.h"

#include "learner/error.h"
#include "learner/folder-name.h"
#include "learner/source/layout.h"

/* Asking who can read a folder takes a command for each, so the answers are kept for so long. */
#define SHARING_KEPT (10 * G_TIME_SPAN_MINUTE)

#define REMOVING_SUFFIX " (being removed)"

static gboolean is_lost(const GError *error)
{
    return error && !g_error_matches(error, WF_ERROR, WF_ERROR_IO);
}

static void add_namespaces(GVariantBuilder *namespaces, const struct mailimap_namespace_item *item,
                           GPtrArray *own)
{
    for (clistiter *cell = wf_clist_first(item ? item->ns_data_list : NULL); cell;
         cell = cell->next) {
        const struct mailimap_namespace_info *info = cell->data;
        g_variant_builder_add(namespaces, "(^ayyb)", info->ns_prefix, info->ns_delimiter,
                              own != NULL);
        if (own)
            g_ptr_array_add(own, g_strdup(info->ns_prefix));
    }
}

/* Adds the prefix of each personal namespace to `own`. */
static gboolean find_namespaces(WfImapSession *session, GVariantBuilder *namespaces, GPtrArray *own,
                                GError **error)
{
    if (wf_imap_can(session, "NAMESPACE")) {
        if (!wf_imap_command(session, error, "NAMESPACE"))
            return FALSE;
        const struct mailimap_namespace_data *data = wf_imap_extension_data(
            session, MAILIMAP_EXTENSION_NAMESPACE, MAILIMAP_NAMESPACE_TYPE_NAMESPACE);
        add_namespaces(namespaces, data ? data->ns_personal : NULL, own);
        add_namespaces(namespaces, data ? data->ns_other : NULL, NULL);
        add_namespaces(namespaces, data ? data->ns_shared : NULL, NULL);
    }
    if (own->len > 0)
        return TRUE;
    if (!wf_imap_command(session, error, "LIST \"\" \"\""))
        return FALSE;
    clistiter *first = clist_begin(wf_imap_results(session)->rsp_mailbox_list);
    const struct mailimap_mailbox_list *root = clist_content(first);
    g_variant_builder_add(namespaces, "(^ayyb)", "", root ? root->mb_delimiter : 0, TRUE);
    g_ptr_array_add(own, g_strdup(""));
    return TRUE;
}

/* A new string with spaces between the flags; NULL if the folder cannot hold mail. */
static char *flags_of(const struct mailimap_mbx_list_flags *flags)
{
    if (flags && flags->mbf_type == MAILIMAP_MBX_LIST_FLAGS_SFLAG &&
        flags->mbf_sflag == MAILIMAP_MBX_LIST_SFLAG_NOSELECT)
        return NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    for (clistiter *cell = wf_clist_first(flags ? flags->mbf_oflags : NULL); cell;
         cell = cell->next) {
        const char *name = ((struct mailimap_mbx_list_oflag *)cell->data)->of_flag_ext;
        if (name &&
            (!g_ascii_strcasecmp(name, "NonExistent") || !g_ascii_strcasecmp(name, "Noselect")))
            return NULL;
        if (name)
            g_string_append_printf(text, "\\%s ", name);
    }
    return g_utf8_make_valid(text->str, -1);
}

/* Adds each folder's name and flags to `found`. */
static gboolean list(WfImapSession *session, const char *verb, const char *prefix,
                     GHashTable *found, GError **error)
{
    gboolean subscribed = g_str_equal(verb, "LSUB");
    /* RFC 6154 lets a server leave out the special uses unless they are asked for. */
    gboolean ask =
        !subscribed && wf_imap_can(session, "SPECIAL-USE") && wf_imap_can(session, "LIST-EXTENDED");
    g_autofree char *pattern = g_strconcat(prefix, "*", NULL);
    g_autofree char *quoted = wf_imap_quote(pattern);
    if (!wf_imap_command(session, error, "%s \"\" %s%s", verb, quoted,
                         ask ? " RETURN (SPECIAL-USE)" : ""))
        return FALSE;
    const struct mailimap_response_info *results = wf_imap_results(session);
    for (clistiter *cell =
             wf_clist_first(subscribed ? results->rsp_mailbox_lsub : results->rsp_mailbox_list);
         cell; cell = cell->next) {
        const struct mailimap_mailbox_list *folder = cell->data;
        char *flags = flags_of(folder->mb_flag);
        gboolean is_inbox = g_ascii_strcasecmp(folder->mb_name, "INBOX") == 0;
        if (flags)
            g_hash_table_insert(found, g_strdup(is_inbox ? "INBOX" : folder->mb_name), flags);
    }
    return TRUE;
}

static GHashTable *names_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

/* Adds those who can read the folder. A server that will not tell shows none. */
static gboolean find_readers(WfImapSession *session, const char *folder, GHashTable *readers,
                             GError **error)
{
    g_autoptr(GError) problem = NULL;
    if (!wf_imap_folder_command(session, "GETACL", folder, "", &problem)) {
        if (!is_lost(problem))
            return wf_imap_session_open(session, error);
        g_propagate_error(error, g_steal_pointer(&problem));
        return FALSE;
    }
    const struct mailimap_acl_acl_data *acl =
        wf_imap_extension_data(session, MAILIMAP_EXTENSION_ACL, MAILIMAP_ACL_TYPE_ACL_DATA);
    for (clistiter *cell = wf_clist_first(acl ? acl->idrights_list : NULL); cell;
         cell = cell->next) {
        const struct mailimap_acl_identifier_rights *item = cell->data;
        if (*item->identifer != '-' && strchr(item->rights, 'r'))
            g_hash_table_insert(readers, g_strdup(item->identifer), NULL);
    }
    return TRUE;
}

/* A folder counts as shared if someone can read it who cannot read the inbox. That leaves out the
 * owner, by whatever name, and the administrator whom some providers put on every folder. */
static gboolean find_shared(WfImapConnection *connection, GHashTable *folders, GError **error)
{
    WfImapSession *session = &connection->session;
    if (!wf_imap_can(session, "ACL"))
        return TRUE;
    if (g_get_monotonic_time() - connection->shared_since > SHARING_KEPT) {
        g_hash_table_remove_all(connection->shared);
        connection->shared_since = g_get_monotonic_time();
    }
    g_autoptr(GHashTable) usual = NULL;
    g_autofree const char **names = (const char **)g_hash_table_get_keys_as_array(folders, NULL);
    for (const char **name = names; *name; name++) {
        if (g_hash_table_contains(connection->shared, *name))
            continue;
        if (!usual && !find_readers(session, "INBOX", usual = names_new(), error))
            return FALSE;
        g_autoptr(GHashTable) readers = names_new();
        if (!find_readers(session, *name, readers, error))
            return FALSE;
        gboolean shared = FALSE;
        GHashTableIter iter;
        void *reader;
        for (g_hash_table_iter_init(&iter, readers); g_hash_table_iter_next(&iter, &reader, NULL);)
            shared |= !g_hash_table_contains(usual, reader);
        g_hash_table_insert(connection->shared, g_strdup(*name), GINT_TO_POINTER(shared));
    }
    return TRUE;
}

GVariant *wf_imap_answer_folders(WfImapConnection *connection, G_GNUC_UNUSED GVariant *request,
                                 GError **error)
{
    WfImapSession *session = &connection->session;
    g_auto(GVariantBuilder) namespaces = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(ayyb)"));
    g_autoptr(GPtrArray) own = g_ptr_array_new_with_free_func(g_free);
    if (!wf_imap_finish_moves(connection, error) ||
        !find_namespaces(session, &namespaces, own, error))
        return NULL;

    g_autoptr(GHashTable) folders = names_new();
    g_autoptr(GHashTable) subscribed = names_new();
    g_hash_table_insert(folders, g_strdup("INBOX"), g_strdup(""));
    for (guint i = 0; i < own->len; i++)
        if (!list(session, "LIST", own->pdata[i], folders, error) ||
            !list(session, "LSUB", own->pdata[i], subscribed, error))
            return NULL;
    if (!find_shared(connection, folders, error))
        return NULL;

    g_auto(GVariantBuilder) found = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(aysbb)"));
    GHashTableIter iter;
    void *name;
    void *flags;
    for (g_hash_table_iter_init(&iter, folders); g_hash_table_iter_next(&iter, &name, &flags);)
        g_variant_builder_add(&found, "(^aysbb)", name, flags,
                              g_hash_table_contains(subscribed, name),
                              g_hash_table_lookup(connection->shared, name) != NULL);
    return g_variant_new(WF_IMAP_FOLDERS_REPLY, &namespaces, &found);
}

GPtrArray *wf_imap_keeping_folders(WfImapSession *session, GError **error)
{
    g_auto(GVariantBuilder) namespaces = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(ayyb)"));
    g_autoptr(GPtrArray) own = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) folders = names_new();
    if (!find_namespaces(session, &namespaces, own, error))
        return NULL;
    /* Only the first namespace is taken, since Dovecot keeps its virtual folders in a further one.
     */
    if (!list(session, "LIST", own->pdata[0], folders, error))
        return NULL;
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    GHashTableIter iter;
    void *name;
    void *flags;
    for (g_hash_table_iter_init(&iter, folders); g_hash_table_iter_next(&iter, &name, &flags);) {
        gboolean is_real = TRUE;
        for (guint i = 1; i < own->len; i++)
            is_real &= !*(char *)own->pdata[i] || !g_str_has_prefix(name, own->pdata[i]);
        WfFolderRole role = wf_folder_role_of_flags(flags);
        g_autofree char *decoded = wf_layout_name(name, "");
        role = role == WF_ROLE_ORDINARY ? wf_folder_role(decoded) : role;
        if (is_real && role != WF_ROLE_ALL && role != WF_ROLE_VIRTUAL && role != WF_ROLE_TRASH &&
            role != WF_ROLE_JUNK)
            g_ptr_array_add(names, g_strdup(name));
    }
    return names;
}

GVariant *wf_imap_answer_create(WfImapConnection *connection, GVariant *request, GError **error)
{
    WfImapSession *session = &connection->session;
    const char *folder;
    gboolean subscribe;
    g_variant_get(request, "(^&ayb)", &folder, &subscribe);
    g_autoptr(GError) problem = NULL;
    /* An earlier try, or another client, may have created it. */
    if (!wf_imap_folder_command(session, "CREATE", folder, "", &problem) &&
        (is_lost(problem) || !wf_imap_select(session, folder, FALSE, NULL))) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return NULL;
    }
    return !subscribe || wf_imap_folder_command(session, "SUBSCRIBE", folder, "", error)
               ? g_variant_new("()")
               : NULL;
}

/* Leaves the inbox selected, since servers hang up on a client whose folder is renamed. */
static gboolean check_empty(WfImapSession *session, const char *folder, char separator,
                            GError **error)
{
    g_autofree char *prefix = g_strdup_printf("%s%c", folder, separator);
    g_autoptr(GHashTable) children = names_new();
    if (!wf_imap_select(session, folder, FALSE, error))
        return FALSE;
    guint32 messages = session->state.exists;
    return wf_imap_select(session, "INBOX", FALSE, error) &&
           list(session, "LIST", prefix, children, error) &&
           (messages + g_hash_table_size(children) == 0 ||
            wf_fail(error, WF_ERROR_IO, "the folder is not empty"));
}

/* DELETE takes a folder's mail with it, and a message could arrive just after we have looked. So
 * the folder first gets a name to which nobody sends mail, and is looked into once more. */
GVariant *wf_imap_answer_remove(WfImapConnection *connection, GVariant *request, GError **error)
{
    WfImapSession *session = &connection->session;
    const char *folder;
    char separator;
    g_variant_get(request, "(^&ayy)", &folder, &separator);
    g_autofree char *aside = g_strconcat(folder, REMOVING_SUFFIX, NULL);
    g_autofree char *quoted_aside = wf_imap_quote(aside);
    g_autofree char *quoted = wf_imap_quote(folder);
    gboolean is_aside = wf_imap_select(session, aside, FALSE, NULL);
    if (!is_aside && (!check_empty(session, folder, separator, error) ||
                      !wf_imap_folder_command(session, "RENAME", folder, quoted_aside, error)))
        return NULL;
    g_autoptr(GError) problem = NULL;
    if (!check_empty(session, aside, separator, &problem) ||
        !wf_imap_folder_command(session, "DELETE", aside, "", &problem)) {
        if (is_lost(problem) || wf_imap_folder_command(session, "RENAME", aside, quoted, error))
            g_propagate_error(error, g_steal_pointer(&problem));
        return NULL;
    }
    /* Some servers move the subscription along with the folder, and some refuse both. */
    wf_imap_folder_command(session, "UNSUBSCRIBE", folder, "", NULL);
    wf_imap_folder_command(session, "UNSUBSCRIBE", aside, "", NULL);
    return g_variant_new("()");
}
