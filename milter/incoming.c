#include "milter/incoming.h"

#include "learner/address.h"
#include "learner/message.h"
#include "learner/stamp.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

/* The bytes that GTree and malloc use for each header name, in addition to the name itself. */
#define NAME_OVERHEAD 64

/* Of the headers that stand for the envelope, which a client may repeat without end. */
#define ENVELOPE_BYTES_MAX 2048
#define ADDRESS_BYTES_MAX 320

struct WfIncoming {
    const WfSettings *settings;
    char *mailbox;

    GString *message;        /* NULL once it is known that the message will not be judged, */
    WfMilterOutcome why_not; /* and why */
    gboolean has_recipient;
    GString *envelope;
    gboolean in_body;
    WfReservation message_share;

    GTree *forged; /* keys in lower case; a sender could pick names that collide in a hash table */
    WfReservation forged_share;
};

static int compare_names(gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer unused)
{
    return strcmp(a, b);
}

WfIncoming *wf_incoming_new(const WfSettings *settings, WfBudget *budget)
{
    WfIncoming *incoming = g_new(WfIncoming, 1);
    *incoming = (WfIncoming){
        .settings = settings,
        .why_not = WF_MILTER_NOT_ENROLLED,
        .envelope = g_string_new(NULL),
        .message_share = {.budget = budget},
        .forged = g_tree_new_full(compare_names, NULL, g_free, NULL),
        .forged_share = {.budget = budget},
    };
    return incoming;
}

static void drop_message(WfIncoming *incoming)
{
    if (incoming->message)
        g_string_free(g_steal_pointer(&incoming->message), TRUE);
    wf_reservation_release(&incoming->message_share);
}

void wf_incoming_free(WfIncoming *incoming)
{
    drop_message(incoming);
    g_string_free(incoming->envelope, TRUE);
    g_tree_unref(incoming->forged);
    wf_reservation_release(&incoming->forged_share);
    g_free(incoming->mailbox);
    g_free(incoming);
}

static void give_up(WfIncoming *incoming, WfMilterOutcome why)
{
    drop_message(incoming);
    incoming->why_not = why;
}

/* On a busy site most mail may be for people who are not enrolled. This cheap test saves us from
 * holding their messages in memory. */
static gboolean may_be_enrolled(const WfSettings *settings, const char *mailbox)
{
    g_autofree char *path = wf_address_store_path(settings, mailbox);
    return access(path, F_OK) == 0 || errno != ENOENT;
}

static void note_address(WfIncoming *incoming, const char *header, const char *address)
{
    if (address && strlen(address) <= ADDRESS_BYTES_MAX && !strpbrk(address, "\r\n") &&
        incoming->envelope->len < ENVELOPE_BYTES_MAX)
        g_string_append_printf(incoming->envelope, "%s: %s\r\n", header, address);
}

/* A rule may ask for the alias that a Bcc came to. An import finds it in headers that are added
 * after the milter has run; here it is in RCPT or, once aliases are expanded, in its ORCPT. */
static void note_envelope(WfIncoming *incoming, char *const *arguments)
{
    static const char original[] = "ORCPT=rfc822;";
    note_address(incoming, "Delivered-To", arguments[0]);
    for (; *arguments; arguments++) {
        if (g_ascii_strncasecmp(*arguments, original, strlen(original)) != 0)
            continue;
        /* RFC 3461's xtext is the escaping of URIs, with "+" in place of "%". */
        g_autofree char *escaped = g_strdelimit(g_strdup(*arguments + strlen(original)), "+", '%');
        g_autofree char *address = g_uri_unescape_string(escaped, NULL);
        note_address(incoming, "X-Original-To", address);
    }
}

void wf_incoming_add_recipient(WfIncoming *incoming, char *const *arguments)
{
    const char *address = arguments[0] ? arguments[0] : "";
    note_envelope(incoming, arguments);
    if (incoming->why_not == WF_MILTER_SEVERAL_MAILBOXES)
        return;
    g_autofree char *mailbox = wf_address_mailbox(incoming->settings, address, NULL);
    if (!incoming->has_recipient) {
        incoming->has_recipient = TRUE;
        if (mailbox && may_be_enrolled(incoming->settings, mailbox))
            incoming->message = g_string_new(NULL);
        incoming->mailbox = g_steal_pointer(&mailbox);
    } else if (g_strcmp0(mailbox, incoming->mailbox) != 0) {
        g_clear_pointer(&incoming->mailbox, g_free);
        give_up(incoming, WF_MILTER_SEVERAL_MAILBOXES);
    }
}

/* Appends bytes to the message. If there is no memory for them, the message is not judged at all,
 * because a verdict on a part of it could differ from the one that the command line gives. */
static void keep(WfIncoming *incoming, const char *bytes, gsize length)
{
    if (!incoming->message)
        return;
    length = MIN(length, WF_MESSAGE_MAX - incoming->message->len);
    if (wf_reservation_take(&incoming->message_share, length))
        g_string_append_len(incoming->message, bytes, (gssize)length);
    else
        give_up(incoming, WF_MILTER_BUSY);
}

/* Whether this is one of the headers that delivery acts on. A forged copy of those is always
 * recorded for removal, even if the sender has used up the memory with other X-Whyfolder names. */
static gboolean is_in_use(const char *lower_name)
{
    static const char *const ends[] = {"folder", "reason", "status", "concept", "sealed", NULL};
    return g_strv_contains(ends, lower_name + strlen(WF_HEADER_PREFIX));
}

static void note_forged(WfIncoming *incoming, const char *name)
{
    g_autofree char *key = g_strchomp(g_ascii_strdown(name, -1));
    guint count = GPOINTER_TO_UINT(g_tree_lookup(incoming->forged, key));
    if (count > 0 || is_in_use(key) ||
        wf_reservation_take(&incoming->forged_share, strlen(key) + NAME_OVERHEAD))
        g_tree_insert(incoming->forged, g_steal_pointer(&key), GUINT_TO_POINTER(count + 1));
}

void wf_incoming_add_header(WfIncoming *incoming, const char *name, const char *value)
{
    if (wf_header_is_ours(name)) {
        note_forged(incoming, name);
        return;
    }
    const char *const pieces[] = {name, ": ", value, "\r\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(pieces); i++)
        keep(incoming, pieces[i], strlen(pieces[i]));
}

void wf_incoming_add_body(WfIncoming *incoming, const void *bytes, gsize length)
{
    if (!incoming->in_body && incoming->message && incoming->message->len > 0)
        keep(incoming, incoming->envelope->str, incoming->envelope->len);
    if (!incoming->in_body)
        keep(incoming, "\r\n", strlen("\r\n"));
    incoming->in_body = TRUE;
    keep(incoming, bytes, length);
}

const char *wf_incoming_mailbox(const WfIncoming *incoming)
{
    return incoming->mailbox;
}

GBytes *wf_incoming_take_message(WfIncoming *incoming, WfMilterOutcome *why_not)
{
    wf_incoming_add_body(incoming, "", 0);
    *why_not = incoming->why_not;
    return incoming->message ? g_string_free_to_bytes(g_steal_pointer(&incoming->message)) : NULL;
}

GTree *wf_incoming_forged(const WfIncoming *incoming)
{
    return incoming->forged;
}
