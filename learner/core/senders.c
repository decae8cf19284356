#include "learner/core/senders.h"

#include "learner/base/hash.h"
#include "learner/text/skeleton.h"

enum {
    /* A sender is known from this many examples on. */
    KNOWN_EXAMPLES = 2,
    /* Shorter names are the same by chance, or differ in one letter by chance. Many people's names
     * are a letter apart, so a display name has to be longer than a domain's. */
    SAME_LETTERS_LEAST = 3,
    NEAR_DOMAIN_LETTERS_LEAST = 6,
    NEAR_NAME_LETTERS_LEAST = 10,
    NEAR_LETTERS_MOST = 30,
    /* Of one word of a display name, for it to count as a firm's name by itself. */
    WORD_LETTERS_LEAST = 5,
    /* Of a domain's name, such as bank-of-utopia, for it to be found among other words. */
    LABEL_WORDS_MOST = 4,
};

/* What a key is the hash of. Two spellings are near if leaving out at most one letter of each makes
 * them the same, so a near key is stored for the spelling and for each such shortening of it. */
typedef enum {
    KEY_DOMAIN,
    KEY_GROUP,
    KEY_NAME,
    KEY_NEAR_NAME,
    KEY_LABEL, /* a domain without its public suffix */
    KEY_NEAR_LABEL,
} KeyKind;

/* This struct is stored as it is, so it must have no padding. */
typedef struct {
    guint64 domain; /* the key of the domain that this leads to */
    WfId example;   /* of a domain: its newest example in a folder, or else its newest */
    guint32 examples;
    guint32 count; /* of a domain, its examples in folders; of a name, the lead of its domain */
} Entry;

static gboolean get(WfTxn *txn, guint64 key, Entry *entry)
{
    WfSlice value;
    *entry = (Entry){0};
    return wf_txn_get(txn, WF_TABLE_SENDERS, WF_SLICE(key), &value) &&
           wf_txn_unpack(txn, value, entry, sizeof *entry);
}

static void put(WfTxn *txn, guint64 key, Entry entry)
{
    wf_txn_put(txn, WF_TABLE_SENDERS, WF_SLICE(key), WF_SLICE(entry));
}

static char *joined_skeleton(const char *text)
{
    g_auto(GStrv) words = wf_skeleton_words(text);
    return g_strjoinv("", words);
}

/* A host without the public suffix of its registered `domain`, and out of Punycode. */
static char *without_suffix(const char *host, const char *domain)
{
    g_autofree char *start = g_strndup(host, domain + strcspn(domain, ".") - host);
    char *unicode = strstr(start, "xn--") ? g_hostname_to_unicode(start) : NULL;
    return unicode ? unicode : g_steal_pointer(&start);
}

static GArray *near_keys(KeyKind kind, const char *skeleton)
{
    GArray *keys = g_array_new(FALSE, FALSE, sizeof(guint64));
    glong letters = g_utf8_strlen(skeleton, -1);
    if (letters < (kind == KEY_NEAR_NAME ? NEAR_NAME_LETTERS_LEAST : NEAR_DOMAIN_LETTERS_LEAST) ||
        letters > NEAR_LETTERS_MOST)
        return keys;
    guint64 key = wf_hash_text(kind, skeleton);
    g_array_append_val(keys, key);
    for (const char *p = skeleton; *p; p = g_utf8_next_char(p)) {
        g_autofree char *shorter =
            g_strdup_printf("%.*s%s", (int)(p - skeleton), skeleton, g_utf8_next_char(p));
        key = wf_hash_text(kind, shorter);
        g_array_append_val(keys, key);
    }
    return keys;
}

/* The first to be known keeps a spelling, so that an imitator cannot take it over. */
static void put_if_new(WfTxn *txn, guint64 key, guint64 domain)
{
    if (!wf_txn_get(txn, WF_TABLE_SENDERS, WF_SLICE(key), NULL))
        put(txn, key, (Entry){.domain = domain});
}

static void put_near(WfTxn *txn, KeyKind kind, const char *skeleton, guint64 domain)
{
    g_autoptr(GArray) keys = near_keys(kind, skeleton);
    for (guint i = 0; i < keys->len; i++)
        put_if_new(txn, g_array_index(keys, guint64, i), domain);
}

static void learn_label(WfTxn *txn, const char *domain, guint64 domain_key)
{
    g_autofree char *label = without_suffix(domain, domain);
    g_autofree char *skeleton = joined_skeleton(label);
    put_if_new(txn, wf_hash_text(KEY_LABEL, skeleton), domain_key);
    put_near(txn, KEY_NEAR_LABEL, skeleton, domain_key);
}

/* Boyer and Moore's majority vote. A name that many domains share keeps no lead. */
static void learn_name(WfTxn *txn, const char *name, guint64 domain_key, gboolean in_folder)
{
    g_autofree char *skeleton = joined_skeleton(name);
    guint64 key = wf_hash_text(KEY_NAME, skeleton);
    Entry entry;
    if (!*skeleton || (get(txn, key, &entry) && entry.domain != domain_key && !in_folder))
        return;
    if (entry.count == 0)
        entry.domain = domain_key;
    entry.count = entry.domain == domain_key ? entry.count + 1 : entry.count - 1;
    entry.examples++;
    put(txn, key, entry);
    if (entry.count == KNOWN_EXAMPLES && entry.examples == KNOWN_EXAMPLES)
        put_near(txn, KEY_NEAR_NAME, skeleton, domain_key);
}

void wf_senders_learn(WfTxn *txn, const WfExample *example, const WfDigest *digest)
{
    const char *domain = wf_registered_domain(digest->from);
    gboolean in_folder = example->label.folder != WF_INBOX_ID;
    if (!domain || example->label.basis == WF_BASIS_GUESSED)
        return;
    guint64 key = wf_hash_text(KEY_DOMAIN, domain);
    if (in_folder && *digest->author)
        put_if_new(txn, wf_hash_text(KEY_GROUP, digest->from), key);

    /* The people who post to a list come and go, and write from several addresses. */
    gboolean is_post = *digest->list && !wf_digest_is_automatic(digest);
    Entry entry;
    get(txn, key, &entry);
    if (in_folder || entry.count == 0)
        entry.example = example->id;
    entry.count += in_folder;
    entry.examples += !is_post;
    put(txn, key, entry);
    if (is_post)
        return;
    if (entry.examples == KNOWN_EXAMPLES)
        learn_label(txn, domain, key);
    learn_name(txn, digest->from_name, key, in_folder);
}

gboolean wf_senders_knows_group(WfTxn *txn, const WfDigest *digest)
{
    Entry entry;
    return get(txn, wf_hash_text(KEY_GROUP, digest->from), &entry);
}

/* The table is not told when the user takes a message back out of its folder. */
static gboolean has_mail_in_a_folder(WfTxn *txn, const char *domain)
{
    Entry entry;
    if (!get(txn, wf_hash_text(KEY_DOMAIN, domain), &entry) || entry.count == 0)
        return FALSE;
    g_autoptr(WfExample) example = entry.count == 1 ? wf_example_get(txn, &entry.example) : NULL;
    return !example || example->label.folder != WF_INBOX_ID;
}

typedef struct {
    WfTxn *txn;
    const char *domain;
    char *usual_domain;
} Search;

static char *without_digits(const char *text)
{
    GString *rest = g_string_new(NULL);
    for (; *text; text++)
        if (!g_ascii_isdigit(*text))
            g_string_append_c(rest, *text);
    return g_string_free(rest, FALSE);
}

/* Firms have one name in several countries, and number their domains. But a suffix such as "co"
 * that has lost a letter of the usual "com" is a known trick. */
static gboolean is_sister_domain(const char *domain, const char *usual)
{
    g_autofree char *plain = without_digits(domain);
    g_autofree char *usual_plain = without_digits(usual);
    if (!g_str_equal(plain, domain) && !g_str_equal(usual_plain, usual) &&
        g_str_equal(plain, usual_plain))
        return TRUE;
    if (strncmp(domain, usual, strcspn(usual, ".") + 1) != 0)
        return FALSE;
    gsize same = 0;
    while (domain[same] && domain[same] == usual[same])
        same++;
    return !usual[same] || !g_str_equal(domain + same, usual + same + 1);
}

/* Whether the key leads to a known domain that the message's own may be imitating. */
static gboolean try_key(Search *search, KeyKind kind, guint64 key)
{
    Entry entry, known;
    if (!get(search->txn, key, &entry) || !get(search->txn, entry.domain, &known))
        return FALSE;
    if (kind == KEY_NAME && (entry.count < KNOWN_EXAMPLES || 2 * entry.count < entry.examples))
        return FALSE;
    g_autoptr(WfDigest) digest = wf_digest_get(search->txn, &known.example);
    const char *usual = digest ? wf_registered_domain(digest->from) : NULL;
    if (!usual || g_str_equal(usual, search->domain) ||
        (kind >= KEY_LABEL && is_sister_domain(search->domain, usual)))
        return FALSE;
    search->usual_domain = g_strdup(usual);
    return TRUE;
}

/* `kind` is KEY_NAME or KEY_LABEL. */
static gboolean try_spelling(Search *search, KeyKind kind, const char *skeleton)
{
    if (g_utf8_strlen(skeleton, -1) < SAME_LETTERS_LEAST)
        return FALSE;
    if (try_key(search, kind, wf_hash_text(kind, skeleton)))
        return TRUE;
    KeyKind near = kind == KEY_NAME ? KEY_NEAR_NAME : KEY_NEAR_LABEL;
    g_autoptr(GArray) keys = near_keys(near, skeleton);
    for (guint i = 0; i < keys->len; i++)
        if (try_key(search, near, g_array_index(keys, guint64, i)))
            return TRUE;
    return FALSE;
}

/* A known domain's name may have several words, as in my-north-bank-login.example. */
static gboolean try_runs(Search *search, char **words)
{
    for (; *words; words++) {
        g_autoptr(GString) run = g_string_new(*words);
        for (guint i = 1; i < LABEL_WORDS_MOST && words[i]; i++) {
            g_string_append(run, words[i]);
            if (g_utf8_strlen(run->str, -1) >= NEAR_DOMAIN_LETTERS_LEAST &&
                try_key(search, KEY_LABEL, wf_hash_text(KEY_LABEL, run->str)))
                return TRUE;
        }
    }
    return FALSE;
}

/* A firm's name is often its domain's too, and may stand beside a department or a country. */
static gboolean try_name(Search *search, const char *name)
{
    g_auto(GStrv) words = wf_skeleton_words(name);
    g_autofree char *whole = g_strjoinv("", words);
    if (try_spelling(search, KEY_NAME, whole) || try_spelling(search, KEY_LABEL, whole))
        return TRUE;
    for (char **word = words; *word; word++)
        if (g_utf8_strlen(*word, -1) >= WORD_LETTERS_LEAST &&
            try_key(search, KEY_LABEL, wf_hash_text(KEY_LABEL, *word)))
            return TRUE;
    return try_runs(search, words);
}

/* A known domain's name may have another word run on to it, as in securepaypal.example. */
static gboolean try_ends(Search *search, const char *label)
{
    glong letters = g_utf8_strlen(label, -1);
    for (glong part = NEAR_DOMAIN_LETTERS_LEAST; part < MIN(letters, NEAR_LETTERS_MOST); part++) {
        g_autofree char *start = g_utf8_substring(label, 0, part);
        const char *end = g_utf8_offset_to_pointer(label, letters - part);
        if (try_key(search, KEY_LABEL, wf_hash_text(KEY_LABEL, start)) ||
            try_key(search, KEY_LABEL, wf_hash_text(KEY_LABEL, end)))
            return TRUE;
    }
    return FALSE;
}

/* Each word of the host counts, as in paypal.com.example.net and paypal-login.example. */
static gboolean try_host(Search *search, const char *host)
{
    g_autofree char *label = without_suffix(search->domain, search->domain);
    g_autofree char *whole = joined_skeleton(label);
    g_autofree char *labels = without_suffix(host, search->domain);
    g_auto(GStrv) words = wf_skeleton_words(labels);
    if (try_spelling(search, KEY_LABEL, whole))
        return TRUE;
    for (char **word = words; *word; word++)
        if (!g_str_equal(*word, whole) && try_spelling(search, KEY_LABEL, *word))
            return TRUE;
    return try_runs(search, words) || try_ends(search, whole);
}

WfLookAlike wf_senders_find_look_alike(WfTxn *txn, const WfDigest *digest)
{
    /* A sender with no proper address can still take a known name. */
    const char *domain = wf_registered_domain(digest->from);
    Search search = {txn, domain ? domain : "no proper address", NULL};
    if (domain && has_mail_in_a_folder(txn, domain))
        return (WfLookAlike){0};
    gboolean by_name = try_name(&search, digest->from_name);
    if (!by_name && domain)
        try_host(&search, strrchr(digest->from, '@') + 1);
    return (WfLookAlike){search.usual_domain, search.domain, by_name};
}
