/* Adding a message, once only, even if the connection is cut before the server's answer. */
#include "learner/source/imap/connection.h"

static GBytes *with_crlf(GVariant *message)
{
    const char *text = g_variant_get_data(message);
    GString *lines = g_string_new(NULL);
    for (gsize i = 0; i < g_variant_get_size(message); i++) {
        if (text[i] == '\n' && (i == 0 || text[i - 1] != '\r'))
            g_string_append_c(lines, '\r');
        g_string_append_c(lines, text[i]);
    }
    return g_string_free_to_bytes(lines);
}

/* Sets `found` if the folder has this very message at or after that UID. */
static gboolean find_appended(WfImapListing *listing, WfImapSession *session, guint32 lowest,
                              GBytes *message, gboolean *found, GError **error)
{
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(WfImapEntry));
    for (guint i = 0; i < listing->entries->len && candidates->len < WF_IMAP_BATCH_MOST; i++) {
        const WfImapEntry *entry = &g_array_index(listing->entries, WfImapEntry, i);
        if (entry->uid >= lowest)
            g_array_append_val(candidates, *entry);
    }
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_ptr_array_set_size(texts, (gint)candidates->len);
    if (!wf_imap_listing_read(listing, session, listing->uidvalidity, candidates, texts, error))
        return FALSE;
    for (guint i = 0; i < texts->len; i++)
        *found |= texts->pdata[i] && g_bytes_equal(texts->pdata[i], message);
    return TRUE;
}

GVariant *wf_imap_answer_append(WfImapConnection *connection, GVariant *request, GError **error)
{
    WfImapSession *session = &connection->session;
    const char *folder;
    g_autoptr(GVariant) given = NULL;
    g_variant_get(request, "(^&ay@ay)", &folder, &given);
    g_autoptr(GBytes) message = with_crlf(given);
    WfImapListing *listing = wf_imap_listing_of(connection, folder);
    gboolean found = FALSE;
    if (!wf_imap_listing_update(listing, session, error) ||
        (connection->appended_from &&
         !find_appended(listing, session, connection->appended_from, message, &found, error)))
        return NULL;
    if (found)
        return g_variant_new("()");
    if (!connection->appended_from)
        connection->appended_from = wf_imap_listing_end(listing);

    g_autofree char *quoted = wf_imap_quote(folder);
    g_autofree char *line = g_strdup_printf("APPEND %s {%zu}", quoted, g_bytes_get_size(message));
    wf_imap_begin(session, line);
    gboolean asked = wf_imap_await_turn(session, NULL);
    if (asked)
        wf_imap_send(session, g_bytes_get_data(message, NULL), g_bytes_get_size(message));
    return wf_imap_finish(session, !asked, error) ? g_variant_new("()") : NULL;
}
