#include "tools/web/throttle.h"

#include <gio/gio.h>

#define MEMORY G_TIME_SPAN_HOUR
#define RECORDS_MAX 100000
#define DOUBLINGS_MAX 16U

typedef struct {
    guint failures;
    gint64 last, last_but_one;
} Record;

typedef struct {
    guint free_tries;
    GTimeSpan longest;
    GHashTable *records;
} MoveLog;

struct WfThrottle {
    GMutex lock;
    MoveLog mailboxes, clients;
};

static MoveLog move_log_new(guint free_tries, GTimeSpan longest)
{
    return (MoveLog){free_tries, longest,
                     g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
}

WfThrottle *wf_throttle_new(void)
{
    WfThrottle *throttle = g_new0(WfThrottle, 1);
    g_mutex_init(&throttle->lock);
    /* Anybody can fail in another's name, so that wait stays short. An office shares an address. */
    throttle->mailboxes = move_log_new(3, G_TIME_SPAN_MINUTE);
    throttle->clients = move_log_new(10, 15 * G_TIME_SPAN_MINUTE);
    return throttle;
}

void wf_throttle_free(WfThrottle *throttle)
{
    g_hash_table_unref(throttle->mailboxes.records);
    g_hash_table_unref(throttle->clients.records);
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

static GTimeSpan time_left(const MoveLog *move_log, const char *key, gint64 now)
{
    const Record *record = g_hash_table_lookup(move_log->records, key);
    if (!record || record->failures < move_log->free_tries)
        return 0;
    GTimeSpan wait = 2 * G_TIME_SPAN_SECOND
                     << MIN(record->failures - move_log->free_tries, DOUBLINGS_MAX);
    return MAX(0, record->last + MIN(wait, move_log->longest) - now);
}

static gboolean is_older(G_GNUC_UNUSED void *key, void *record, void *time)
{
    return ((Record *)record)->last < *(gint64 *)time;
}

static void count_failure(MoveLog *move_log, const char *key, gint64 now)
{
    for (GTimeSpan age = MEMORY; g_hash_table_size(move_log->records) >= RECORDS_MAX; age /= 2)
        g_hash_table_foreach_remove(move_log->records, is_older, &(gint64){now - age});
    Record *record = g_hash_table_lookup(move_log->records, key);
    if (!record || now - record->last > MEMORY) {
        record = g_new0(Record, 1);
        g_hash_table_insert(move_log->records, g_strdup(key), record);
    }
    *record = (Record){record->failures + 1, now, record->last};
}

guint wf_throttle_try(WfThrottle *throttle, const char *mailbox, const char *client)
{
    g_autofree char *network = network_of(client);
    g_mutex_lock(&throttle->lock);
    gint64 now = g_get_monotonic_time();
    GTimeSpan for_mailbox = time_left(&throttle->mailboxes, mailbox, now);
    GTimeSpan for_client = time_left(&throttle->clients, network, now);
    GTimeSpan left = MAX(for_mailbox, for_client);
    if (left == 0) {
        count_failure(&throttle->mailboxes, mailbox, now);
        count_failure(&throttle->clients, network, now);
    }
    g_mutex_unlock(&throttle->lock);
    return (guint)((left + G_TIME_SPAN_SECOND - 1) / G_TIME_SPAN_SECOND);
}

void wf_throttle_forgive(WfThrottle *throttle, const char *mailbox, const char *client)
{
    g_autofree char *network = network_of(client);
    g_mutex_lock(&throttle->lock);
    g_hash_table_remove(throttle->mailboxes.records, mailbox);
    /* Only this try: signing in to one's own mailbox must not buy guesses at others. */
    Record *record = g_hash_table_lookup(throttle->clients.records, network);
    if (record && record->failures > 0)
        *record = (Record){record->failures - 1, record->last_but_one, record->last_but_one};
    g_mutex_unlock(&throttle->lock);
}
