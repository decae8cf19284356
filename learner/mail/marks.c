#include "learner/mail/marks.h"

#include <string.h>

typedef enum {
    SPAM,      /* a spam filter's finding */
    BULK,      /* sent to many, by a program or through a list that people post to */
    AUTOMATIC, /* written by a program */
} Meaning;

typedef struct {
    const char *name;
    Meaning meaning;
    const char *value; /* what the value must start with; "" for any */
    gboolean by_value; /* each value is a mark of its own */
} Mark;

static const Mark marks[] = {
    {"x-spam-flag", SPAM, "yes", FALSE},
    {"x-spam", SPAM, "yes", FALSE},
    {"x-spam-status", SPAM, "yes", FALSE},
    {"x-bogosity", SPAM, "spam", FALSE},
    {"x-dspam-result", SPAM, "spam", FALSE},

    {"list-unsubscribe", BULK, "", FALSE},
    {"list-post", BULK, "", FALSE},
    {"precedence", BULK, "bulk", TRUE},
    {"precedence", BULK, "list", TRUE},
    {"precedence", BULK, "junk", TRUE},

    {"precedence", AUTOMATIC, "auto_reply", TRUE},
    {"auto-submitted", AUTOMATIC, "auto-", TRUE},
    {"x-autoreply", AUTOMATIC, "", FALSE},
    {"x-github-reason", AUTOMATIC, "", TRUE},
    {"x-gitlab-notificationreason", AUTOMATIC, "", TRUE},
    {"x-gitlab-project", AUTOMATIC, "", FALSE},
    {"x-bugzilla-reason", AUTOMATIC, "", TRUE},
    {"x-cron-env", AUTOMATIC, "", FALSE},
    /* The services that send newsletters and receipts for others each add one of these. */
    {"x-campaign", AUTOMATIC, "", FALSE},
    {"x-campaignid", AUTOMATIC, "", FALSE},
    {"x-csa-complaints", AUTOMATIC, "", FALSE},
    {"x-mailgun-sid", AUTOMATIC, "", FALSE},
    {"x-mandrill-user", AUTOMATIC, "", FALSE},
    {"x-mc-user", AUTOMATIC, "", FALSE},
    {"x-pm-message-id", AUTOMATIC, "", FALSE},
    {"x-ses-outgoing", AUTOMATIC, "", FALSE},
    {"x-sg-eid", AUTOMATIC, "", FALSE},
};

/* A final "*" stands for any ending. */
static const char *const unkept[] = {
    /* The digest has fields for these. */
    "from", "to", "cc", "bcc", "subject", "date", "references", "authentication-results",
    /* Signatures and traces are long, and differ in every message. */
    "received*", "x-received", "arc-*", "dkim-*", "domainkey-*", "autocrypt*", "x-google-dkim-*",
    "x-google-smtp-*", "x-microsoft-antispam*", "x-ms-exchange-antispam*",
    "x-ms-exchange-crosstenant*", "x-ms-exchange-transport*", "x-forefront-*", "face", "x-face",
    "mime-version", "content-transfer-encoding",
    /* Delivery adds these, after the milter has seen the message. */
    "return-path", "delivered-to", "x-original-to", "envelope-to", "x-envelope-to", "delivery-date",
    "x-sieve*", "x-whyfolder-*",
    /* Mail programs and mailbox formats add these. */
    "status", "x-status", "x-keywords", "x-uid*", "x-imap*", "content-length", "lines",
    "x-mozilla-*", "x-account-key", "x-evolution*", "x-tuid", "x-offlineimap*", "x-gm-*",
    "x-gmail-*"};

gboolean wf_header_is_kept(WfByteRange name)
{
    char initial = g_ascii_tolower(*name.start);
    for (gsize i = 0; i < G_N_ELEMENTS(unkept); i++) {
        if (unkept[i][0] != initial)
            continue;
        gsize length = strcspn(unkept[i], "*");
        gboolean fits =
            unkept[i][length] ? wf_range_length(name) >= length : wf_range_length(name) == length;
        if (fits && g_ascii_strncasecmp(name.start, unkept[i], length) == 0)
            return FALSE;
    }
    return TRUE;
}

gboolean wf_header_is_mark(WfByteRange name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(marks); i++)
        if (wf_name_is(name, marks[i].name))
            return TRUE;
    return FALSE;
}

const char *wf_header_value(const char *header, const char *name)
{
    while (*name && *header == *name) {
        header++;
        name++;
    }
    return !*name && header[0] == ':' && header[1] == ' ' ? header + strlen(": ") : NULL;
}

static const Mark *mark_of(const char *header)
{
    for (gsize i = 0; i < G_N_ELEMENTS(marks); i++) {
        const char *value = wf_header_value(header, marks[i].name);
        if (value && wf_name_has_prefix(wf_range_of_string(value), marks[i].value))
            return &marks[i];
    }
    return NULL;
}

gsize wf_header_mark_length(const char *header)
{
    const Mark *mark = mark_of(header);
    if (!mark || mark->meaning == SPAM)
        return 0;
    const char *value = wf_header_value(header, mark->name);
    gsize word = 0;
    while (mark->by_value && value[word] &&
           (g_ascii_isalnum(value[word]) || strchr("-_", value[word])))
        word++;
    return word > 0 ? (gsize)(value - header) + word : strlen(mark->name);
}

static gboolean has_mark(const WfDigest *digest, Meaning meaning)
{
    for (char **header = digest->headers; *header; header++) {
        const Mark *mark = mark_of(*header);
        if (mark && mark->meaning == meaning)
            return TRUE;
    }
    return FALSE;
}

gboolean wf_digest_is_spam(const WfDigest *digest)
{
    return has_mark(digest, SPAM);
}

static gboolean is_robots_address(const char *address)
{
    static const char *const names[] = {
        "noreply",       "donotreply",    "mailerdaemon",     "notification",
        "newsletter",    "nepasrepondre", "nichtantworten",   "noresponder",
        "nonrispondere", "naoresponda",   "nietbeantwoorden",
    };
    g_autoptr(GString) letters = g_string_new(NULL);
    for (; *address && *address != '@'; address++)
        if (g_ascii_isalpha(*address))
            g_string_append_c(letters, *address);
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
        if (strstr(letters->str, names[i]))
            return TRUE;
    return FALSE;
}

/* A list that only announces says "List-Post: NO". */
static gboolean takes_posts(const WfDigest *digest)
{
    for (char **header = digest->headers; *header; header++) {
        const char *value = wf_header_value(*header, "list-post");
        if (value && strchr(value, '@'))
            return TRUE;
    }
    return FALSE;
}

gboolean wf_digest_is_automatic(const WfDigest *digest)
{
    return has_mark(digest, AUTOMATIC) || (has_mark(digest, BULK) && !takes_posts(digest)) ||
           is_robots_address(*digest->author ? digest->author : digest->from);
}

gboolean wf_digest_is_list_post(const WfDigest *digest)
{
    return takes_posts(digest) && !wf_digest_is_automatic(digest);
}
