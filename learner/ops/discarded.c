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

/* A message that cannot be read is not the one that is wanted, as far as anybody can tell. */
static void look_at(const WfSource *source, const WfSourceMessage *message, Query *query)
{
    g_autoptr(GBytes) bytes = wf_source_read(source, message, NULL);
    g_autoptr(WfDigest) digest = bytes ? wf_digest_read(bytes, WF_READ_TEXT, NULL) : NULL;
    if (!digest || !wf_search_finds(query->search, digest) ||
        (query->message_id && !g_str_equal(query->message_id, digest->message_id)))
        return;
    if (!digest->arrived)
        digest->arrived = message->modified;
    WfDiscarded discarded = {message->folder, g_steal_pointer(&digest)};
    g_array_append_val(query->found, discarded);
}

static gboolean look_in(const WfSource *source, const WfSourceFolder *folder, Query *query,
                        GError **error)
{
    g_autoptr(GArray) messages = wf_source_list(source, folder, error);
    if (!messages)
        return FALSE;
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
        if ((folder->role == WF_ROLE_JUNK || folder->role == WF_ROLE_TRASH) &&
            !look_in(source, folder, &query, error))
            return NULL;
    }
    return g_steal_pointer(&found);
}
