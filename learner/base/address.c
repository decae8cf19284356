#include "learner/address.h"

#include "learner/error.h"

#include <string.h>

enum {
    ADDRESS_MAX = 1024, /* as given; RFC 5321 allows 256 */
    ENTRY_MAX = 230,    /* a file name holds 255 bytes, and a temporary one needs a few more */
};

static char *store_entry(const char *name)
{
    g_autofree char *escaped = g_uri_escape_string(name, "@", TRUE);
    if (escaped[0] == '.')
        return g_strconcat("%2E", escaped + 1, NULL);
    return escaped[0] ? g_steal_pointer(&escaped) : g_strdup("%");
}

/* g_utf8_strdown() would not do, because it depends on the locale. Nor would case folding, which
 * would make one mailbox of "strauss" and "strauß". */
static char *lower_case(const char *text)
{
    g_autoptr(GString) lower = g_string_new(NULL);
    for (const char *at = text; *at; at = g_utf8_next_char(at))
        g_string_append_unichar(lower, g_unichar_tolower(g_utf8_get_char(at)));
    return g_utf8_normalize(lower->str, -1, G_NORMALIZE_NFC);
}

static gboolean is_plain_text(const char *text)
{
    if (!g_utf8_validate(text, -1, NULL))
        return FALSE;
    for (const char *at = text; *at; at = g_utf8_next_char(at))
        if (g_unichar_iscntrl(g_utf8_get_char(at)))
            return FALSE;
    return TRUE;
}

/* Takes off, in place, the angle brackets and the source route of "<@relay:bo@example.org>". */
static char *unwrap(char *address)
{
    size_t length = strlen(g_strstrip(address));
    if (address[0] == '<' && address[length - 1] == '>') {
        address[length - 1] = '\0';
        address = g_strstrip(address + 1);
    }
    char *colon = strchr(address, ':');
    return address[0] == '@' && colon ? colon + 1 : address;
}

static void unquote(char *user)
{
    char *to = user;
    for (const char *from = user; *from; from++) {
        if (*from == '\\' && from[1])
            *to++ = *++from;
        else if (*from != '"')
            *to++ = *from;
    }
    *to = '\0';
}

static gboolean is_local(const WfSettings *settings, const char *domain)
{
    for (GStrv local = settings->local_domains; *local; local++) {
        g_autofree char *lower = lower_case(*local);
        if (g_str_equal(lower, domain))
            return TRUE;
    }
    return FALSE;
}

/* NULL when the user or the domain is empty. */
static char *canonical_name(const WfSettings *settings, const char *address)
{
    g_autofree char *lower = lower_case(address);
    char *user = unwrap(lower);
    char *domain = strrchr(user, '@');
    if (domain) {
        *domain++ = '\0';
        if (g_str_has_suffix(domain, "."))
            domain[strlen(domain) - 1] = '\0';
    }
    unquote(user);
    if (!*user || (domain && !*domain))
        return NULL;

    /* As in Postfix, a delimiter that comes first is part of the name. */
    if (settings->recipient_delimiter)
        user[1 + strcspn(user + 1, settings->recipient_delimiter)] = '\0';
    if (!domain || is_local(settings, domain))
        return g_strdup(user);
    return g_strconcat(user, "@", domain, NULL);
}

static gboolean refuse(const char *address, const char *why, GError **error)
{
    g_autofree char *start = g_strndup(address, ENTRY_MAX);
    g_autofree char *shown = g_strescape(start, NULL);
    return wf_fail(error, WF_ERROR_USAGE, "\"%s\" cannot name a mailbox: %s", shown, why);
}

static gboolean check_given(const char *address, GError **error)
{
    if (strlen(address) > ADDRESS_MAX)
        return refuse(address, "it is too long", error);
    if (!is_plain_text(address))
        return refuse(address, "it holds control characters or is not UTF-8", error);
    return TRUE;
}

static gboolean check_name(const char *address, const char *name, GError **error)
{
    if (!name || strpbrk(name, "<>"))
        return refuse(address, "write it like bo@example.org, or bo", error);
    g_autofree char *entry = store_entry(name);
    return strlen(entry) <= ENTRY_MAX || refuse(address, "it is too long", error);
}

char *wf_address_mailbox(const WfSettings *settings, const char *address, GError **error)
{
    if (!check_given(address, error))
        return NULL;
    g_autofree char *name = canonical_name(settings, address);
    if (!check_name(address, name, error))
        return NULL;
    const char *mapped = g_hash_table_lookup(settings->addresses, name);
    return mapped ? g_strdup(mapped) : g_steal_pointer(&name);
}

char *wf_address_login_mailbox(const WfSettings *settings, const char *login, GError **error)
{
    g_autofree char *name = wf_address_mailbox(settings, login, error);
    /* Bo and bo+x are addresses of bo's, but as logins they are other people. */
    if (name && !g_str_equal(name, login) && !g_hash_table_contains(settings->addresses, login)) {
        wf_fail(error, WF_ERROR_PERMISSION, "the login %s is not the name of a mailbox", login);
        return NULL;
    }
    return g_steal_pointer(&name);
}

char *wf_address_store_path(const WfSettings *settings, const char *name)
{
    g_autofree char *entry = store_entry(name);
    return g_build_filename(settings->store, entry, NULL);
}

char *wf_address_from_store_entry(const char *entry)
{
    g_autofree char *name = g_uri_unescape_string(entry, NULL);
    if (!name || !is_plain_text(name))
        return NULL;
    g_autofree char *again = store_entry(name);
    return g_str_equal(again, entry) ? g_steal_pointer(&name) : NULL;
}
