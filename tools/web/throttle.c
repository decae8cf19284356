#include "tools/web/throttle.h"

#include <gio/gio.h>

#define MEMORY G_TIME_SPAN_HOUR
#define RECORDS_MAX 100000
#define DOUBLINGS_MAX 16U

typedef struct {
    guint count;
    gint64 last, last_but_one;
} Record;

typedef struct {
    guint free_tries;
    GTimeSpan longest;
    GHashTable *records;
} Failures;

struct WfThrottle {
    GMutex lock;
    Failures mailboxes, clients;
    Failures unanswered; /* by mailbox */
};

static Failures failures_new(guint free_tries, GTimeSpan longest)
{
    return (Failures){free_tries, longest,
                      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
}

WfThrottle *wf_throttle_new(void)
{
    WfThrottle *throttle = g_new0(WfThrottle, 1);
    g_mutex_init(&throttle->lock);
    /* Anybody can cause failures in another user's name, so the wait for a mailbox stays short. An
     * address is allowed more failures, because a whole office may share it. */
    throttle->mailboxes = failures_new(3, G_TIME_SPAN_MINUTE);
    throttle->clients = failures_new(10, 15 * G_TIME_SPAN_MINUTE);
    /* A server with one of two password databases down answers "unavailable" to each wrong guess,
     * and still accepts a right one. So such tries are slowed too, but never for long. */
    throttle->unanswered = failures_new(20, 5 * G_TIME_SPAN_SECOND);
    return throttle;
}

void wf_throttle_free(WfThrottle *throttle)
{
    g_hash_table_unref(throttle->mailboxes.records);
    g_hash_table_unref(throttle->clients.records);
    g_hash_table_unref(throttle->unanswered.records);
    g_mutex_clear(&throttle->lock);
    g_free(throttle);
}

/* One IPv6 subscriber has a whole /64. */
static char *network_of(const char *client)
{
    g_autoptr(GInetAddress) address = g_inet_address_new_from_string(client ? client : "");
    if (!address)
        return g_strdup("");
    g_autofree char *text = g_inet_address_to_string(address);
    if (strchr(text, '.'))
        return g_steal_pointer(&text);
    return g_base64_encode(g_inet_address_to_bytes(address), 64 / 8);
}

static GTimeSpan time_left(const Failures *failures, const char *key, gint64 now)
{
    const Record *record = g_hash_table_lookup(failures->records, key);
    if (!record || record->count < failures->free_tries)
        return 0;
    GTimeSpan wait = 2 * G_TIME_SPAN_SECOND
                     << MIN(record->count - failures->free_tries, DOUBLINGS_MAX);
    return MAX(0, record->last + MIN(wait, failures->longest) - now);
}

static gboolean is_older(G_GNUC_UNUSED void *key, void *record, void *time)
{
    return ((Record *)record)->last < *(gint64 *)time;
}

static void count_failure(Failures *failures, const char *key, gint64 now)
{
    for (GTimeSpan age = MEMORY; g_hash_table_size(failures->records) >= RECORDS_MAX; age /= 2)
        g_hash_table_foreach_remove(failures->records, is_older, &(gint64){now - age});
    Record *record = g_hash_table_lookup(failures->records, key);
    if (!record || now - record->last > MEMORY) {
        record = g_new0(Record, 1);
        g_hash_table_insert(failures->records, g_strdup(key), record);
    }
    *record = (Record){record->count + 1, now, record->last};
}

guint wf_throttle_try(WfThrottle *throttle, const char *mailbox, const char *client)
{
    g_autofree char *network = network_of(client);
    g_mutex_lock(&throttle->lock);
    gint64 now = g_get_monotonic_time();
    GTimeSpan for_mailbox = time_left(&throttle->mailboxes, mailbox, now);
    GTimeSpan for_client = time_left(&throttle->clients, network, now);
    GTimeSpan left = MAX(for_mailbox, for_client);
    GTimeSpan for_outage = time_left(&throttle->unanswered, mailbox, now);
    left = MAX(left, for_outage);
    if (left == 0) {
        count_failure(&throttle->mailboxes, mailbox, now);
        count_failure(&throttle->clients, network, now);
    }
    g_mutex_unlock(&throttle->lock);
    return (guint)((left + G_TIME_SPAN_SECOND - 1) / G_TIME_SPAN_SECOND);
}

static void take_back_one(Failures *failures, const char *key)
{
    Record *record = g_hash_table_lookup(failures->records, key);
    if (record && record->count > 0)
        *record = (Record){record->count - 1, record->last_but_one, record->last_but_one};
}

void wf_throttle_forgive(WfThrottle *throttle, const char *mailbox, const char *client)
{
    g_autofree char *network = network_of(client);
    g_mutex_lock(&throttle->lock);
    g_hash_table_remove(throttle->mailboxes.records, mailbox);
    g_hash_table_remove(throttle->unanswered.records, mailbox);
    /* Only this attempt is taken off the address's count. Otherwise an attacker could clear the
     * count by signing in to a mailbox of their own. */
    take_back_one(&throttle->clients, network);
    g_mutex_unlock(&throttle->lock);
}

void wf_throttle_excuse(WfThrottle *throttle, const char *mailbox, const char *client)
{
    g_autofree char *network = network_of(client);
    g_mutex_lock(&throttle->lock);
    take_back_one(&throttle->mailboxes, mailbox);
    take_back_one(&throttle->clients, network);
    count_failure(&throttle->unanswered, mailbox, g_get_monotonic_time());
    g_mutex_unlock(&throttle->lock);
}
