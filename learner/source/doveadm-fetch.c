#include "learner/source/doveadm-fetch.h"

#include "learner/error.h"
#include "learner/message.h"

#include <string.h>

#define BATCH_BYTES ((gint64)16 << 20)
#define DECIMAL 10

struct WfTexts {
    WfDoveadm *doveadm;
    const char *folder, *guid;
    GQueue expected;     /* WfDovecotAddress, not yet asked for */
    GHashTable *fetched; /* UID -> GBytes, until it is read */
};

WfTexts *wf_texts_new(WfDoveadm *doveadm, const char *folder, const char *guid)
{
    WfTexts *texts = g_new(WfTexts, 1);
    *texts = (WfTexts){doveadm, folder, guid, G_QUEUE_INIT,
                       g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_bytes_unref)};
    return texts;
}

void wf_texts_free(WfTexts *texts)
{
    g_queue_clear_full(&texts->expected, g_free);
    g_hash_table_unref(texts->fetched);
    g_free(texts);
}

void wf_texts_expect(WfTexts *texts, const WfSourceMessage *message)
{
    g_queue_push_tail(&texts->expected, g_memdup2(message->address, sizeof(WfDovecotAddress)));
}

static gboolean take_text(const char **at, const char *text)
{
    gboolean found = g_str_has_prefix(*at, text);
    *at += found ? strlen(text) : 0;
    return found;
}

static gboolean take_field(const char **at, const char *label, guint64 *number)
{
    if (!take_text(at, label))
        return FALSE;
    char *end;
    *number = g_ascii_strtoull(*at, &end, DECIMAL);
    *at = end;
    return take_text(at, "\n");
}

/* Messages are fetched in doveadm's pager format, the only one that leaves them as they are: JSON
 * replaces bytes that are not UTF-8, and the tab format puts tabs into a long text. In that format
 * only the size tells where a message ends, and Dovecot's record of the size may be wrong. The
 * messages after such a one cannot be found, and each is then fetched `alone`. */
static void keep_texts(WfTexts *texts, GBytes *output, gboolean alone)
{
    gsize length;
    const char *start = g_bytes_get_data(output, &length);
    const char *at = length ? start : "";
    guint64 uid;
    guint64 size;
    while (take_field(&at, "uid: ", &uid) && take_field(&at, "size.physical: ", &size) &&
           take_text(&at, "text:\n")) {
        gsize offset = at - start;
        size = alone ? length - offset : size;
        if (size > length - offset)
            return;
        at += size;
        if (offset + size < length && !take_text(&at, "\f\n"))
            return;
        g_hash_table_insert(texts->fetched, GUINT_TO_POINTER(uid),
                            g_bytes_new_from_bytes(output, offset, MIN(size, WF_MESSAGE_MAX)));
    }
}

static gboolean fetch(WfTexts *texts, const char *uids, GError **error)
{
    g_autoptr(GBytes) output =
        wf_doveadm_ask(texts->doveadm, WF_QUERY_TEXTS, texts->folder, texts->guid, uids, error);
    if (output)
        keep_texts(texts, output, !strchr(uids, ','));
    return output != NULL;
}

static void fetch_batch(WfTexts *texts)
{
    g_autoptr(GString) uids = g_string_new(NULL);
    gint64 size = 0;
    for (guint count = 0;
         count < WF_QUERY_UIDS_MOST && size < BATCH_BYTES && texts->expected.length > 0; count++) {
        g_autofree WfDovecotAddress *address = g_queue_pop_head(&texts->expected);
        g_string_append_printf(uids, "%s%u", count ? "," : "", address->uid);
        size += address->size;
    }
    /* One bad message makes the whole fetch fail. Each message is then fetched by itself, so that
     * only the bad one is reported. */
    fetch(texts, uids->str, NULL);
}

static gboolean is_expected(WfTexts *texts, const WfSourceMessage *message)
{
    const WfDovecotAddress *next = g_queue_peek_head(&texts->expected);
    return next && next->uid <= wf_dovecot_address(message)->uid;
}

GBytes *wf_texts_read(WfTexts *texts, const WfSourceMessage *message, GError **error)
{
    void *uid = GUINT_TO_POINTER(wf_dovecot_address(message)->uid);
    while (is_expected(texts, message))
        fetch_batch(texts);
    g_autofree char *alone = g_strdup_printf("%u", wf_dovecot_address(message)->uid);
    if (!g_hash_table_contains(texts->fetched, uid) && !fetch(texts, alone, error))
        return NULL;
    void *bytes = NULL;
    if (!g_hash_table_steal_extended(texts->fetched, uid, NULL, &bytes))
        wf_fail(error, WF_ERROR_NO_INPUT, "%s is gone", message->path);
    return bytes;
}
