#include "tools/doctor/postfix-probe.h"

#include "tools/doctor/checks.h"
#include "tools/doctor/probe.h"

#include <jansson.h>
#include <time.h>

/* contrib/postfix/setup uses the same domain and the same words, so change them together. */
#define PROBE_DOMAIN "@whyfolder.invalid"
#define ARRIVED "whyfolder probe arrived"

#define FIRST_PAUSE (20 * G_TIME_SPAN_MILLISECOND)
/* A probe of this age was left behind by a doctor that gave up or was interrupted. */
#define STALE_SECONDS 60

typedef struct {
    char *postqueue;
    char *postsuper;
    char *address;
    WfHop hop;
} Search;

static const char *text_of(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

/* The site may rewrite the probe's sender or its recipient, so we recognise a probe by whichever of
 * the two addresses is unchanged. */
static gboolean has_address(const json_t *entry, const char *ending)
{
    gboolean found = g_str_has_suffix(text_of(entry, "sender"), ending);
    const json_t *recipients = json_object_get(entry, "recipients");
    for (size_t i = 0; i < json_array_size(recipients); i++)
        found |= g_str_has_suffix(text_of(json_array_get(recipients, i), "address"), ending);
    return found;
}

static void read_entry(const Search *search, const json_t *entry, WfHopProbe *probe)
{
    const char *sender = text_of(entry, "sender");
    const char *delay =
        text_of(json_array_get(json_object_get(entry, "recipients"), 0), "delay_reason");
    gboolean is_notice = strchr(sender, '@') == NULL;
    if (probe->delay || !*delay || is_notice != (search->hop == WF_HOP_NOTICES))
        return;
    probe->delay = g_strdup(delay);
    probe->arrived = strstr(delay, ARRIVED) != NULL;
    probe->sender_kept = g_str_equal(sender, search->address);
}

/* Reads Postfix's queue, and fills in `probe` if it has been deferred. `ids` receives the queue ids
 * of the probes that we should delete. */
static gboolean read_queue(const Search *search, WfHopProbe *probe, GPtrArray *ids, GError **error)
{
    g_autofree char *queue = wf_checks_ask((const char *[]){search->postqueue, "-j", NULL}, error);
    g_auto(GStrv) lines = g_strsplit(queue ? queue : "", "\n", -1);
    g_ptr_array_set_size(ids, 0);
    for (GStrv line = lines; *line; line++) {
        json_t *entry = strstr(*line, PROBE_DOMAIN) ? json_loads(*line, 0, NULL) : NULL;
        gboolean is_ours = has_address(entry, search->address);
        json_int_t age = time(NULL) - json_integer_value(json_object_get(entry, "arrival_time"));
        if (is_ours)
            read_entry(search, entry, probe);
        /* Mail that names the domain only as one of its recipients is somebody's real mail. */
        if (is_ours || (age > STALE_SECONDS && has_address(entry, PROBE_DOMAIN) &&
                        json_array_size(json_object_get(entry, "recipients")) == 1))
            g_ptr_array_add(ids, g_strdup(text_of(entry, "queue_id")));
        json_decref(entry);
    }
    return queue != NULL;
}

static gboolean await_and_delete(const Search *search, WfHopProbe *probe, GError **error)
{
    g_autoptr(GPtrArray) ids = g_ptr_array_new_with_free_func(g_free);
    gint64 deadline = g_get_monotonic_time() + WF_PROBE_SECONDS * G_TIME_SPAN_SECOND;
    for (gint64 pause = FIRST_PAUSE; !probe->delay && g_get_monotonic_time() < deadline;
         pause = MIN(2 * pause, G_TIME_SPAN_SECOND)) {
        g_usleep(pause);
        if (!read_queue(search, probe, ids, error))
            return FALSE;
    }
    for (guint i = 0; i < ids->len; i++)
        g_free(wf_checks_ask((const char *[]){search->postsuper, "-d", ids->pdata[i], NULL}, NULL));
    return TRUE;
}

gboolean wf_probe_hop(const char *sendmail, const char *commands, WfHop hop, WfHopProbe *probe,
                      GError **error)
{
    *probe = (WfHopProbe){0};
    g_autofree char *postqueue = g_build_filename(commands, "postqueue", NULL);
    g_autofree char *postsuper = g_build_filename(commands, "postsuper", NULL);
    g_autofree char *unique = g_uuid_string_random();
    g_autofree char *address = g_strconcat("doctor-", unique, PROBE_DOMAIN, NULL);
    /* sendmail -bv delivers nothing, but mails a report to the sender. That report takes the same
     * route as any bounce. */
    const char *mode = hop == WF_HOP_NOTICES ? "-bv" : "-bm";
    g_autofree char *output =
        wf_checks_ask((const char *[]){sendmail, mode, "-f", address, address, NULL}, error);
    return output && await_and_delete(&(Search){postqueue, postsuper, address, hop}, probe, error);
}
