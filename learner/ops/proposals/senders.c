#include "learner/ops/proposals/senders.h"

#include "learner/ops/proposals/traits.h"
#include "learner/store/habits.h"

#include <stdio.h>

/* Where no header says that a program wrote them, it takes so many messages to tell, of which this
 * share offer to unsubscribe. */
#define UNMARKED_LEAST 3
#define UNSUBSCRIBE_SHARE 0.7

/* A sender is taken for a person if more of their mail than this is replies and forwards. */
#define PERSONAL_SHARE 0.1

/* A shop also sends other mail, so this share of receipts is enough to count it among them. */
#define RECEIPT_SHARE 0.4

/* A folder is a sender's own if it has so many of their messages, and this share of those filed. */
#define FILED_LEAST 3
#define FILED_SHARE 0.8

/* One message, as far as it matters here. The strings belong to a GStringChunk. */
typedef struct {
    const WfExample *example;
    const char *from, *name, *list;
    guint traits;
} Message;

static void free_sender(void *data)
{
    WfBulkSender *sender = data;
    g_free(sender->address);
    g_free(sender->name);
    g_array_unref(sender->waiting);
    g_free(sender);
}

static gboolean is_in_inbox(const WfExample *example)
{
    return wf_places_hold(example->places, WF_INBOX_ID);
}

/* Newest first. Spam is left out, since no rule would file it. */
static GArray *read_messages(WfTxn *txn, const GPtrArray *examples, GStringChunk *strings)
{
    GArray *messages = g_array_new(FALSE, FALSE, sizeof(Message));
    for (guint i = examples->len; i-- > 0;) {
        const WfExample *example = examples->pdata[i];
        g_autoptr(WfDigest) digest = example->expired ? NULL : wf_digest_get(txn, &example->id);
        if (!digest || wf_digest_is_spam(digest))
            continue;
        Message message = {example, g_string_chunk_insert_const(strings, digest->from),
                           g_string_chunk_insert_const(strings, digest->from_name),
                           g_string_chunk_insert_const(strings, digest->list),
                           wf_message_traits(digest)};
        g_array_append_val(messages, message);
    }
    return messages;
}

static GHashTable *piles_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
}

static void add_to_pile(GHashTable *piles, const char *key, Message *message)
{
    GPtrArray *pile = g_hash_table_lookup(piles, key);
    if (!pile) {
        pile = g_ptr_array_new();
        g_hash_table_insert(piles, (char *)key, pile);
    }
    g_ptr_array_add(pile, message);
}

static double share_with(const GPtrArray *pile, WfMessageTrait trait)
{
    guint count = 0;
    for (guint i = 0; i < pile->len; i++)
        count += (((const Message *)pile->pdata[i])->traits >> trait) & 1;
    return (double)count / pile->len;
}

/* Newsletters and issue trackers have lists' ids too, often one for each mailing or project. They
 * are better known by their address. */
static gboolean is_no_discussion(G_GNUC_UNUSED void *list, void *pile, G_GNUC_UNUSED void *data)
{
    return share_with(pile, WF_TRAIT_MARKED) > 0.5;
}

/* The only value that can be the majority's, by the vote of Boyer and Moore. */
static guint64 majority(const GArray *values, guint *count)
{
    guint64 leader = 0;
    guint lead = 0;
    for (guint i = 0; i < values->len; i++) {
        guint64 value = g_array_index(values, guint64, i);
        leader = lead == 0 ? value : leader;
        lead = value == leader ? lead + 1 : lead - 1;
    }
    *count = 0;
    for (guint i = 0; i < values->len; i++)
        *count += g_array_index(values, guint64, i) == leader;
    return leader;
}

static char *usual_name(const GPtrArray *pile)
{
    g_autoptr(GArray) hashes = g_array_new(FALSE, FALSE, sizeof(guint64));
    for (guint i = 0; i < pile->len; i++)
        g_array_append_vals(hashes, &(guint64){g_str_hash(((Message *)pile->pdata[i])->name)}, 1);
    guint count;
    guint64 hash = majority(hashes, &count);
    for (guint i = 0; 2 * count > pile->len && i < pile->len; i++) {
        const Message *message = pile->pdata[i];
        if (g_array_index(hashes, guint64, i) == hash && *message->name)
            return g_strdup(message->name);
    }
    return NULL;
}

static WfBulkSender *sender_new(const char *address, const GPtrArray *pile, WfProposalKind kind)
{
    WfBulkSender *sender = g_new(WfBulkSender, 1);
    *sender = (WfBulkSender){.address = g_strdup(address),
                             .name = kind == WF_PROPOSAL_LISTS ? NULL : usual_name(pile),
                             .kind = kind,
                             .messages = pile->len,
                             .waiting = g_array_new(FALSE, FALSE, sizeof(WfId))};
    g_autoptr(GArray) folders = g_array_new(FALSE, FALSE, sizeof(guint64));
    for (guint i = 0; i < pile->len; i++) {
        const WfExample *example = ((const Message *)pile->pdata[i])->example;
        const WfLabel *label = &example->label;
        if (label->basis >= WF_BASIS_MOVED && label->folder == WF_INBOX_ID)
            sender->kept++;
        else if (label->basis >= WF_BASIS_LYING && label->folder != WF_INBOX_ID)
            g_array_append_vals(folders, &(guint64){label->folder}, 1);
        else if (is_in_inbox(example))
            g_array_append_val(sender->waiting, example->id);
    }
    guint count;
    guint32 folder = (guint32)majority(folders, &count);
    sender->folder =
        count >= FILED_LEAST && count >= FILED_SHARE * folders->len ? folder : WF_NO_FOLDER;
    return sender;
}

static gboolean is_program(WfTxn *txn, const char *address, const GPtrArray *pile)
{
    WfAddressUse use = wf_address_use(address);
    if (use == WF_ADDRESS_BOUNCES || !strchr(address, '@'))
        return FALSE;
    if (wf_address_is_robot(address))
        return TRUE;
    if (wf_is_correspondent(txn, wf_filing_key_of_sender(address)))
        return FALSE;
    if (share_with(pile, WF_TRAIT_MARKED) > 0.5)
        return TRUE;
    return pile->len >= UNMARKED_LEAST && share_with(pile, WF_TRAIT_PERSONAL) <= PERSONAL_SHARE &&
           (use != WF_ADDRESS_ORDINARY ||
            share_with(pile, WF_TRAIT_UNSUBSCRIBE) >= UNSUBSCRIBE_SHARE);
}

static WfProposalKind kind_of(const char *address, const GPtrArray *pile)
{
    WfAddressUse use = wf_address_use(address);
    if (share_with(pile, WF_TRAIT_RECEIPT) >= RECEIPT_SHARE)
        return WF_PROPOSAL_RECEIPTS;
    if (use == WF_ADDRESS_NEWS ||
        (use != WF_ADDRESS_NOTICES && share_with(pile, WF_TRAIT_UNSUBSCRIBE) >= 0.5))
        return WF_PROPOSAL_NEWSLETTERS;
    return WF_PROPOSAL_NOTIFICATIONS;
}

static int compare_weight(const void *a, const void *b)
{
    const WfBulkSender *first = *(WfBulkSender *const *)a;
    const WfBulkSender *second = *(WfBulkSender *const *)b;
    if (first->messages != second->messages)
        return first->messages > second->messages ? -1 : 1;
    return strcmp(first->address, second->address);
}

static GPtrArray *find_senders(WfTxn *txn, GHashTable *lists, GHashTable *addresses)
{
    GPtrArray *senders = g_ptr_array_new_with_free_func(free_sender);
    GHashTableIter iter;
    g_hash_table_iter_init(&iter, lists);
    for (void *list, *pile; g_hash_table_iter_next(&iter, &list, &pile);)
        g_ptr_array_add(senders, sender_new(list, pile, WF_PROPOSAL_LISTS));
    g_hash_table_iter_init(&iter, addresses);
    for (void *address, *pile; g_hash_table_iter_next(&iter, &address, &pile);) {
        if (!is_program(txn, address, pile))
            continue;
        WfBulkSender *sender = sender_new(address, pile, kind_of(address, pile));
        sender->needs_mark =
            share_with(pile, WF_TRAIT_MARKED) > 0.5 && !wf_address_is_robot(address);
        g_ptr_array_add(senders, sender);
    }
    g_ptr_array_sort(senders, compare_weight);
    return senders;
}

GPtrArray *wf_bulk_senders(WfSnapshot *snapshot, WfProposals *proposals)
{
    g_autoptr(GPtrArray) examples = wf_examples_load(snapshot->txn);
    g_autoptr(GStringChunk) strings = g_string_chunk_new(BUFSIZ);
    g_autoptr(GArray) messages = read_messages(snapshot->txn, examples, strings);
    g_autoptr(GHashTable) lists = piles_new();
    g_autoptr(GHashTable) addresses = piles_new();
    for (guint i = 0; i < messages->len; i++) {
        Message *message = &g_array_index(messages, Message, i);
        if (*message->list)
            add_to_pile(lists, message->list, message);
    }
    g_hash_table_foreach_remove(lists, is_no_discussion, NULL);
    for (guint i = 0; i < messages->len; i++) {
        Message *message = &g_array_index(messages, Message, i);
        if (!g_hash_table_contains(lists, message->list))
            add_to_pile(addresses, message->from, message);
    }
    GPtrArray *senders = find_senders(snapshot->txn, lists, addresses);
    for (guint i = 0; i < examples->len; i++)
        proposals->inbox += is_in_inbox(examples->pdata[i]);
    for (guint i = 0; i < senders->len; i++)
        proposals->automatic += ((WfBulkSender *)senders->pdata[i])->waiting->len;
    return senders;
}
