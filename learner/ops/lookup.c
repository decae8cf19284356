#include "learner/lookup.h"

#include "learner/core/mailbox-private.h"
#include "learner/error.h"
#include "learner/store/examples.h"
#include "learner/store/names.h"

#define CHOICES_SHOWN 4U

char *wf_bare_message_id(const char *name)
{
    static const char header[] = "Message-ID:";
    if (g_ascii_strncasecmp(name, header, strlen(header)) == 0)
        name += strlen(header);
    g_autofree char *trimmed = g_strstrip(g_strdup(name));
    if (*trimmed == '<' && g_str_has_suffix(trimmed, ">"))
        return g_strndup(trimmed + 1, strlen(trimmed) - 2);
    return g_steal_pointer(&trimmed);
}

static void fail_ambiguous(WfTxn *txn, const char *name, const GArray *ids, GError **error)
{
    g_autoptr(GString) choices = g_string_new("");
    for (guint i = 0; i < MIN(ids->len, CHOICES_SHOWN); i++) {
        const WfId *id = &g_array_index(ids, WfId, i);
        g_autofree char *short_id = wf_names_short_id(txn, id);
        g_autoptr(WfDigest) digest = wf_digest_get(txn, id);
        g_string_append_printf(choices, "%s%s", i ? ", " : "", short_id);
        if (digest)
            g_string_append_printf(choices, " (\"%s\" from %s)", digest->subject, digest->from);
    }
    wf_fail(error, WF_ERROR_USAGE, "%s fits more than one message; name one by its id: %s%s", name,
            choices->str, ids->len > CHOICES_SHOWN ? ", and others" : "");
}

WfDigest *wf_lookup(WfMailbox *mailbox, const char *name, GError **error)
{
    g_autoptr(WfTxn) txn = wf_txn_begin(mailbox->store, WF_TXN_READ, error);
    if (!txn)
        return NULL;
    /* Our own ids are tried first. Otherwise a sender could use one as a Message-ID, and their
     * message would be found in place of the one that was meant. */
    g_autofree char *bare = wf_bare_message_id(name);
    g_autoptr(GArray) ids =
        wf_names_by_digits(txn, strchr(name, '<') ? "" : bare, CHOICES_SHOWN + 1);
    if (ids->len == 0) {
        g_array_unref(ids);
        ids = wf_names_by_message_id(txn, bare, CHOICES_SHOWN + 1);
    }
    g_autoptr(WfDigest) digest =
        ids->len == 1 ? wf_digest_get(txn, &g_array_index(ids, WfId, 0)) : NULL;
    if (!wf_txn_check(txn, error))
        return NULL;
    if (ids->len > 1)
        fail_ambiguous(txn, name, ids, error);
    else if (!digest)
        wf_fail(error, WF_ERROR_NO_INPUT, "no message is kept with the id or Message-ID %s", name);
    return g_steal_pointer(&digest);
}
