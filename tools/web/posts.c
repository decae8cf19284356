#include "tools/web/posts.h"

#include "tools/web/limits.h"
#include "tools/web/secret.h"

/* A form that arrives again within this time is taken for a double click. After that, the user is
 * taken to want the change made again. */
#define REPEAT_SPAN (10 * G_TIME_SPAN_SECOND)

typedef struct {
    char *key, *body;
} Draft;

/* What is remembered of one mailbox's forms. */
typedef struct {
    GPtrArray *drafts; /* the oldest first */
    gboolean changing;
    gint64 used;

    /* The last form that was answered with a redirect. */
    char *fingerprint, *location;
    json_t *notice;
    gint64 answered;
} Poster;

struct WfPosts {
    GMutex lock;
    GCond turn_ended;
    GHashTable *posters; /* by mailbox */
};

static void free_draft(void *data)
{
    Draft *draft = data;
    g_free(draft->key);
    g_free(draft->body);
    g_free(draft);
}

static void forget_answer(Poster *poster)
{
    g_clear_pointer(&poster->fingerprint, g_free);
    g_clear_pointer(&poster->location, g_free);
    json_decref(g_steal_pointer(&poster->notice));
}

static void free_poster(void *data)
{
    Poster *poster = data;
    forget_answer(poster);
    g_ptr_array_unref(poster->drafts);
    g_free(poster);
}

WfPosts *wf_posts_new(void)
{
    WfPosts *posts = g_new0(WfPosts, 1);
    g_mutex_init(&posts->lock);
    g_cond_init(&posts->turn_ended);
    posts->posters = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_poster);
    return posts;
}

void wf_posts_free(WfPosts *posts)
{
    g_hash_table_unref(posts->posters);
    g_cond_clear(&posts->turn_ended);
    g_mutex_clear(&posts->lock);
    g_free(posts);
}

static gboolean is_idle(G_GNUC_UNUSED void *mailbox, void *data, G_GNUC_UNUSED void *unused)
{
    const Poster *poster = data;
    return g_get_monotonic_time() - poster->used > WF_WEB_SESSION_HOURS_MAX * G_TIME_SPAN_HOUR;
}

/* The caller holds the lock. */
static Poster *poster_of(WfPosts *posts, const char *mailbox)
{
    Poster *poster = g_hash_table_lookup(posts->posters, mailbox);
    if (!poster) {
        g_hash_table_foreach_remove(posts->posters, is_idle, NULL);
        poster = g_new0(Poster, 1);
        poster->drafts = g_ptr_array_new_with_free_func(free_draft);
        g_hash_table_insert(posts->posters, g_strdup(mailbox), poster);
    }
    poster->used = g_get_monotonic_time();
    return poster;
}

char *wf_posts_keep_draft(WfPosts *posts, const WfRequest *request)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&posts->lock);
    GPtrArray *drafts = poster_of(posts, request->visitor.mailbox)->drafts;
    if (drafts->len == WF_WEB_DRAFTS_EACH_MAX)
        g_ptr_array_remove_index(drafts, 0);
    Draft *draft = g_new(Draft, 1);
    *draft = (Draft){wf_secret_new(), wf_form_encode(request->form)};
    g_ptr_array_add(drafts, draft);
    return g_strdup(draft->key);
}

static Draft *find_draft(const Poster *poster, const char *key)
{
    for (guint i = 0; i < poster->drafts->len; i++) {
        Draft *draft = poster->drafts->pdata[i];
        if (g_strcmp0(draft->key, key) == 0)
            return draft;
    }
    return NULL;
}

char *wf_posts_find_draft(WfPosts *posts, const char *mailbox, const char *key)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&posts->lock);
    const Draft *draft = find_draft(poster_of(posts, mailbox), key);
    return draft ? g_strdup(draft->body) : NULL;
}

void wf_posts_drop_draft(WfPosts *posts, const char *mailbox, const char *key)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&posts->lock);
    Poster *poster = poster_of(posts, mailbox);
    g_ptr_array_remove(poster->drafts, find_draft(poster, key));
}

/* Each showing of a page gives its forms a new "once", so only the same button on the same showing
 * has the same fingerprint. A form without that field has none. */
static char *fingerprint_of(const WfRequest *request)
{
    if (!wf_form_find(request->form, "once"))
        return NULL;
    g_autofree char *whole = g_strjoin(" ", request->http.target, request->http.body->str, NULL);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, whole, -1);
}

gboolean wf_posts_begin(WfPosts *posts, WfRequest *request, gboolean *repeated, GError **error)
{
    gint64 deadline = g_get_monotonic_time() + WF_WEB_TURN_SECONDS_MAX * G_TIME_SPAN_SECOND;
    g_autofree char *fingerprint = fingerprint_of(request);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&posts->lock);
    Poster *poster = poster_of(posts, request->visitor.mailbox);
    while (poster->changing)
        if (!g_cond_wait_until(&posts->turn_ended, &posts->lock, deadline))
            return wf_fail(error, WF_ERROR_BUSY, "its store is busy with another page");
    poster->changing = TRUE;
    *repeated = fingerprint && g_strcmp0(fingerprint, poster->fingerprint) == 0 &&
                g_get_monotonic_time() - poster->answered < REPEAT_SPAN;
    if (*repeated) {
        request->reply.status = WF_HTTP_SEE_OTHER;
        request->reply.location = g_strdup(poster->location);
        json_decref(request->notice);
        request->notice = json_deep_copy(poster->notice);
    }
    return TRUE;
}

void wf_posts_end(WfPosts *posts, const WfRequest *request)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&posts->lock);
    Poster *poster = poster_of(posts, request->visitor.mailbox);
    forget_answer(poster);
    if (request->reply.location) {
        poster->fingerprint = fingerprint_of(request);
        poster->location = g_strdup(request->reply.location);
        poster->notice = json_deep_copy(request->notice);
        poster->answered = g_get_monotonic_time();
    }
    poster->changing = FALSE;
    g_cond_broadcast(&posts->turn_ended);
}
