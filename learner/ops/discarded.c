#include "learner/discarded.h"

#include "learner/lookup.h"
#include "learner/ops/search.h"

#include <math.h>

/* A server is asked for this many messages at a time, so that a search that ends early has not
 * fetched many in vain. */
#define BATCH 25U

typedef struct {
    const WfDiscardedQuery *query;
    WfSearch *words;
    char *message_id; /* without its brackets */
    WfDiscardedSearch *result;
} Searching;

static void clear_discarded(void *data)
{
    wf_digest_free(((WfDiscarded *)data)->digest);
}

void wf_discarded_search_free(WfDiscardedSearch *search)
{
    if (!search)
        return;
    g_array_unref(search->found);
    g_ptr_array_unref(search->partly_read);
    g_free(search);
}

/* Puts the newest first, or those that arrived nearest to the `kept` digest if there is one. */
static int compare_times(const void *a, const void *b, void *kept)
{
    gint64 first = (*(const WfSourceMessage *const *)a)->modified;
    gint64 second = (*(const WfSourceMessage *const *)b)->modified;
    if (!kept)
        return (first < second) - (first > second);
    double arrived = (double)((const WfDigest *)kept)->arrived;
    double nearer = fabs((double)first - arrived) - fabs((double)second - arrived);
    return (nearer > 0) - (nearer < 0);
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

static gboolean is_wanted(const Searching *searching, const WfSourceFolder *folder,
                          const WfDigest *digest)
{
    if (searching->query->kept)
        return wf_id_equal(&searching->query->kept->id, &digest->id);
    if (searching->message_id)
        return g_str_equal(searching->message_id, digest->message_id);
    /* A search by words is for mail that came in, and not for what the user wrote about it. */
    return (!is_written_by_user(folder) || digest->delivered_status != WF_STATUS_NONE) &&
           wf_search_finds(searching->words, digest);
}

static gboolean is_over(const Searching *searching)
{
    return !searching->query->words && searching->result->found->len > 0;
}

/* A message that cannot be read is not the one that is wanted, as far as anybody can tell. */
static void look_at(const WfSource *source, const WfSourceMessage *message, Searching *searching)
{
    g_autoptr(WfDigest) digest = wf_source_digest(source, message, NULL);
    if (!digest || !is_wanted(searching, message->folder, digest))
        return;
    if (!digest->arrived)
        digest->arrived = message->modified;
    WfDiscarded discarded = {message->folder, presence_of(message), g_steal_pointer(&digest)};
    g_array_append_val(searching->result->found, discarded);
}

static gboolean look_in(const WfSource *source, const WfSourceFolder *folder, Searching *searching,
                        GError **error)
{
    g_autoptr(GArray) listed = wf_source_list(source, folder, error);
    if (!listed)
        return FALSE;
    g_autoptr(GPtrArray) messages = g_ptr_array_new();
    for (guint i = 0; i < listed->len; i++)
        if (presence_of(&g_array_index(listed, WfSourceMessage, i)) != WF_PRESENCE_UNKNOWN)
            g_ptr_array_add(messages, &g_array_index(listed, WfSourceMessage, i));
    g_ptr_array_sort_with_data(messages, compare_times, (void *)searching->query->kept);
    guint count = MIN(messages->len, WF_DISCARDED_READ_MOST);
    if (count < messages->len)
        g_ptr_array_add(searching->result->partly_read, (void *)folder);
    for (guint i = 0; i < count && !is_over(searching); i++) {
        for (guint k = i; i % BATCH == 0 && k < MIN(i + BATCH, count); k++)
            wf_source_expect(source, messages->pdata[k]);
        look_at(source, messages->pdata[i], searching);
    }
    return wf_source_check(source, error);
}

static gboolean look_in_folders(const WfSource *source, gboolean written_by_user,
                                Searching *searching, GError **error)
{
    const GPtrArray *folders = wf_source_folders(source);
    for (guint i = 0; i < folders->len && !is_over(searching); i++) {
        const WfSourceFolder *folder = folders->pdata[i];
        if (folder->role != WF_ROLE_ALL && folder->role != WF_ROLE_VIRTUAL &&
            is_written_by_user(folder) == written_by_user &&
            !look_in(source, folder, searching, error))
            return FALSE;
    }
    return TRUE;
}

WfDiscardedSearch *wf_discarded_find(const GPtrArray *sources, const WfDiscardedQuery *query,
                                     GError **error)
{
    g_autoptr(WfSearch) words = wf_search_new(query->words ? query->words : "", error);
    if (!words)
        return NULL;
    g_autofree char *message_id = query->message_id ? wf_bare_message_id(query->message_id) : NULL;
    g_autoptr(WfDiscardedSearch) result = g_new(WfDiscardedSearch, 1);
    result->found = g_array_new(FALSE, FALSE, sizeof(WfDiscarded));
    g_array_set_clear_func(result->found, clear_discarded);
    result->partly_read = g_ptr_array_new();
    Searching searching = {query, words, message_id, result};
    /* Sent mail and drafts come last, since lost mail is least often there. */
    for (guint i = 0; i < sources->len; i++)
        if (!look_in_folders(sources->pdata[i], FALSE, &searching, error) ||
            !look_in_folders(sources->pdata[i], TRUE, &searching, error))
            return NULL;
    return g_steal_pointer(&result);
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
