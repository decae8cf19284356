#include "learner/discarded.h"

#include "learner/lookup.h"
#include "learner/message.h"
#include "learner/ops/search.h"

typedef struct {
    WfSearch *search;
    const char *message_id;
    GArray *found;
} Query;

static void clear_discarded(void *data)
{
    wf_digest_free(((WfDiscarded *)data)->digest);
}

static int compare_newest_first(const void *a, const void *b)
{
    gint64 first = ((const WfSourceMessage *)a)->modified;
    gint64 second = ((const WfSourceMessage *)b)->modified;
    return (first < second) - (first > second);
}

static gboolean is_written_by_user(const WfSourceFolder *folder)
{
    return folder->role == WF_ROLE_SENT || folder->role == WF_ROLE_DRAFTS;
}

/* WF_PRESENCE_UNKNOWN for a message that is the import's business. */
static WfPresence presence_of(const WfSourceMessage *message)
{
    if (message->folder->role == WF_ROLE_JUNK)
        return WF_PRESENCE_IN_JUNK;
    if (message->folder->role == WF_ROLE_TRASH)
        return WF_PRESENCE_IN_TRASH;
    if (is_written_by_user(message->folder))
        return WF_PRESENCE_IN_FOLDER;
    return message->deleted ? WF_PRESENCE_MARKED_DELETED : WF_PRESENCE_UNKNOWN;
}

/* A message that cannot be read is not the one that is wanted, as far as anybody can tell. */
static void look_at(const WfSource *source, const WfSourceMessage *message, Query *query)
{
    g_autoptr(GBytes) bytes = wf_source_read(source, message, NULL);
    g_autoptr(WfDigest) digest = bytes ? wf_digest_read(bytes, WF_READ_TEXT, NULL) : NULL;
    if (!digest || !wf_search_finds(query->search, digest) ||
        (query->message_id && !g_str_equal(query->message_id, digest->message_id)))
        return;
    /* A search by words is for mail that came in, and not for what the user wrote about it. */
    if (!query->message_id && is_written_by_user(message->folder) &&
        digest->delivered_status == WF_STATUS_NONE)
        return;
    if (!digest->arrived)
        digest->arrived = message->modified;
    WfDiscarded discarded = {message->folder, presence_of(message), g_steal_pointer(&digest)};
    g_array_append_val(query->found, discarded);
}

static gboolean look_in(const WfSource *source, const WfSourceFolder *folder, Query *query,
                        GError **error)
{
    g_autoptr(GArray) messages = wf_source_list(source, folder, error);
    if (!messages)
        return FALSE;
    for (guint i = messages->len; i-- > 0;)
        if (presence_of(&g_array_index(messages, WfSourceMessage, i)) == WF_PRESENCE_UNKNOWN)
            g_array_remove_index_fast(messages, i);
    g_array_sort(messages, compare_newest_first);
    guint count = MIN(messages->len, WF_DISCARDED_READ_MOST);
    for (guint i = 0; i < count; i++)
        wf_source_expect(source, &g_array_index(messages, WfSourceMessage, i));
    for (guint i = 0; i < count; i++)
        look_at(source, &g_array_index(messages, WfSourceMessage, i), query);
    return TRUE;
}

GArray *wf_discarded_find(const WfSource *source, const char *words, const char *message_id,
                          GError **error)
{
    g_autoptr(WfSearch) search = wf_search_new(words ? words : "", error);
    if (!search)
        return NULL;
    g_autofree char *bare = message_id ? wf_bare_message_id(message_id) : NULL;
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(WfDiscarded));
    g_array_set_clear_func(found, clear_discarded);
    Query query = {search, bare, found};

    const GPtrArray *folders = wf_source_folders(source);
    for (guint i = 0; i < folders->len; i++) {
        const WfSourceFolder *folder = g_ptr_array_index(folders, i);
        if (folder->role != WF_ROLE_ALL && folder->role != WF_ROLE_VIRTUAL &&
            !look_in(source, folder, &query, error))
            return NULL;
    }
    return g_steal_pointer(&found);
}

static WfRecentMessage *find_known(const WfRecent *known, const WfId *id)
{
    g_autofree char *hex = wf_id_to_hex(id);
    for (guint i = 0; i < known->messages->len; i++) {
        WfRecentMessage *message = g_ptr_array_index(known->messages, i);
        if (g_str_has_prefix(hex, message->id))
            return message;
    }
    return NULL;
}

void wf_discarded_merge(GArray *found, WfRecent *known)
{
    for (guint i = found->len; i-- > 0;) {
        const WfDiscarded *discarded = &g_array_index(found, WfDiscarded, i);
        WfRecentMessage *message = find_known(known, &discarded->digest->id);
        if (!message)
            continue;
        if (message->presence == WF_PRESENCE_GONE || message->presence == WF_PRESENCE_UNKNOWN) {
            message->presence = discarded->presence;
            message->lies_in = g_strdup(discarded->folder->name);
            message->found_by_search = TRUE;
        }
        g_array_remove_index(found, i);
    }
}
