#include "learner/ops/proposals/traits.h"

#include "learner/mail/marks.h"

/* An offer to unsubscribe is sought in so many of the text's last bytes. */
#define CLOSING_BYTES 2000

typedef enum {
    REPLY,
    UNSUBSCRIBE,
    RECEIPT,
    BOUNCES,
    NEWS,
    NOTICES,
    PATTERNS
} Pattern;

/* The words are English, German, French, Spanish, Italian, Dutch and Portuguese. */
static const char *const patterns[PATTERNS] = {
    [REPLY] = "^(\\[[^]]*\\] *)?(re|fwd?|aw|wg|tr|rv|r|i|antw|doorst|res|enc) ?:",
    [UNSUBSCRIBE] = "unsubscribe|opt[ -]out|abbestellen|abmelden|désabonner|désinscri|darte de baja"
                    "|darse de baja|disiscriv|annulla l.iscrizione|afmelden|uitschrijven"
                    "|descadastr|cancelar (a |la |sua |tu )?(inscrição|suscripción)",
    [RECEIPT] = "\\b(receipts?|invoices?|(your|new) (\\w+ )?(order|bill|purchase|statement|booking)"
                "|order (#|no|number|confirm)\\w*|payments?|refund(ed)?|shipped|shipment|dispatched"
                "|\\w*rechnung|quittung|bestell\\w+|zahlung\\w*|versand\\w*"
                "|facture|reçu de|commande|paiement|expédiée?|factura|recibo|pedido|pago|compra"
                "|fattura|ricevuta|ordine|pagamento|factuur|betaling|fatura|encomenda)\\b",
    [BOUNCES] = "^(mailer-?daemon|postmaster)@",
    [NEWS] = "^([^@]*[-._])?(news(letters?)?|announce(ments?)?|digest|bulletin|marketing"
             "|promo(tions?)?|offers|deals)([-._+][^@]*)?@",
    [NOTICES] = "^([^@]*[-._])?(notif(y|ications?)|alerts?|reminders?|receipts?|automat(ed|ic)"
                "|auto-?confirm|bot|cron)([-._+][^@]*)?@",
};

static gboolean matches(Pattern which, const char *text)
{
    static GRegex *compiled[PATTERNS];
    if (g_once_init_enter(&compiled[which]))
        g_once_init_leave(
            &compiled[which],
            g_regex_new(patterns[which], G_REGEX_CASELESS | G_REGEX_OPTIMIZE, 0, NULL));
    return g_regex_match(compiled[which], text, 0, NULL);
}

static gboolean has_header(const WfDigest *digest, const char *name, const char *start)
{
    for (char **header = digest->headers; *header; header++) {
        const char *value = wf_header_value(*header, name);
        if (value && g_ascii_strncasecmp(value, start, strlen(start)) == 0)
            return TRUE;
    }
    return FALSE;
}

static gboolean is_personal(const WfDigest *digest)
{
    /* Shops confirm orders as automatic replies, but from an address that takes no answer. */
    if (wf_address_is_robot(digest->from) || has_header(digest, "auto-submitted", "auto-generated"))
        return FALSE;
    /* Some list servers mark their members' posts as bulk mail, and do not say how to post. */
    if (has_header(digest, "mailing-list", "") || has_header(digest, "x-beenthere", ""))
        return wf_address_use(digest->from) == WF_ADDRESS_ORDINARY;
    /* Issue trackers write "Re:" too, but they give their mail a list's id. */
    return (matches(REPLY, digest->subject) && !*digest->list) ||
           has_header(digest, "auto-submitted", "auto-replied") ||
           has_header(digest, "x-autoreply", "");
}

static gboolean offers_to_unsubscribe(const WfDigest *digest)
{
    gsize length = strlen(digest->text);
    const char *closing = length > CLOSING_BYTES
                              ? g_utf8_find_next_char(digest->text + length - CLOSING_BYTES, NULL)
                              : digest->text;
    return has_header(digest, "list-unsubscribe", "") || matches(UNSUBSCRIBE, closing);
}

guint wf_message_traits(const WfDigest *digest)
{
    if (is_personal(digest))
        return 1U << WF_TRAIT_PERSONAL;
    return (wf_digest_is_automatic(digest) ? 1U << WF_TRAIT_MARKED : 0) |
           (offers_to_unsubscribe(digest) ? 1U << WF_TRAIT_UNSUBSCRIBE : 0) |
           (matches(RECEIPT, digest->subject) ? 1U << WF_TRAIT_RECEIPT : 0);
}

WfAddressUse wf_address_use(const char *address)
{
    if (matches(BOUNCES, address))
        return WF_ADDRESS_BOUNCES;
    if (matches(NEWS, address))
        return WF_ADDRESS_NEWS;
    return matches(NOTICES, address) ? WF_ADDRESS_NOTICES : WF_ADDRESS_ORDINARY;
}

gboolean wf_address_is_robot(const char *address)
{
    g_autoptr(WfDigest) bare = wf_digest_new();
    g_free(bare->from);
    bare->from = g_strdup(address);
    return wf_digest_is_automatic(bare);
}
