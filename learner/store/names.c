#include "learner/store/names.h"

/* Among a million messages, only one id in four thousand needs more digits than this to be
 * unique. */
#define SHORT_ID_DIGITS 8

/* Senders choose Message-IDs, so the hash is one in which they cannot make two collide. */
typedef struct {
    guint8 hash[12];
    WfId id;
} Key;

static Key key_of(const char *message_id)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    guint8 sum[32];
    gsize size = sizeof sum;
    g_checksum_update(checksum, (const guchar *)message_id, -1);
    g_checksum_get_digest(checksum, sum, &size);
    Key key = {0};
    memcpy(key.hash, sum, sizeof key.hash);
    return key;
}

static Key key_of_digest(const WfDigest *digest)
{
    Key key = key_of(digest->message_id);
    key.id = digest->id;
    return key;
}

void wf_names_add(WfTxn *txn, const WfDigest *digest)
{
    Key key = key_of_digest(digest);
    if (*digest->message_id)
        wf_txn_put(txn, WF_TABLE_MESSAGE_IDS, WF_SLICE(key), wf_slice_text(""));
}

void wf_names_remove(WfTxn *txn, const WfDigest *digest)
{
    Key key = key_of_digest(digest);
    wf_txn_delete(txn, WF_TABLE_MESSAGE_IDS, WF_SLICE(key));
}

GArray *wf_names_by_message_id(WfTxn *txn, const char *message_id, guint most)
{
    GArray *ids = g_array_new(FALSE, FALSE, sizeof(WfId));
    Key key = key_of(message_id);
    g_autoptr(WfCursor) cursor =
        wf_cursor_new_within(txn, WF_TABLE_MESSAGE_IDS, WF_SLICE(key.hash));
    WfSlice found;
    while (ids->len < most && wf_cursor_next(cursor, &found, NULL) &&
           wf_txn_unpack(txn, found, &key, sizeof key))
        g_array_append_val(ids, key.id);
    return ids;
}

/* The least id that starts with the digits. */
static gboolean first_id(const char *digits, WfId *id)
{
    g_autoptr(GString) whole = g_string_new(digits);
    while (whole->len < 2 * sizeof *id)
        g_string_append_c(whole, '0');
    return strlen(digits) >= WF_ID_DIGITS_LEAST && wf_id_from_hex(whole->str, id);
}

GArray *wf_names_by_digits(WfTxn *txn, const char *digits, guint most)
{
    GArray *ids = g_array_new(FALSE, FALSE, sizeof(WfId));
    g_autofree char *lower = g_ascii_strdown(digits, -1);
    WfId id;
    if (!first_id(lower, &id))
        return ids;
    WfSlice prefix = {&id, MIN(strlen(lower) / 2, sizeof id - 1)};
    g_autoptr(WfCursor) cursor = wf_cursor_new_within(txn, WF_TABLE_EXAMPLES, prefix);
    WfSlice found;
    while (ids->len < most && wf_cursor_next(cursor, &found, NULL) &&
           wf_txn_unpack(txn, found, &id, sizeof id)) {
        g_autofree char *hex = wf_id_to_hex(&id);
        if (g_str_has_prefix(hex, lower))
            g_array_append_val(ids, id);
    }
    return ids;
}

char *wf_names_short_id(WfTxn *txn, const WfId *id)
{
    g_autofree char *hex = wf_id_to_hex(id);
    for (gsize length = SHORT_ID_DIGITS; hex[length]; length++) {
        g_autofree char *start = g_strndup(hex, length);
        g_autoptr(GArray) ids = wf_names_by_digits(txn, start, 2);
        if (ids->len < 2)
            return g_steal_pointer(&start);
    }
    return g_steal_pointer(&hex);
}
