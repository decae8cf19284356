/* What the value of a part means: words, an address, a domain, a kind of file. */
#include "learner/text/term-private.h"

#include <stdlib.h>
#include <string.h>

#include "learner/base/compare.h"
#include "learner/base/fold.h"
#include "learner/error.h"

static void set_value(WfPart *part, char *value)
{
    g_free(part->value);
    part->value = value;
}

/* This changes less than case folding does, because people read the result: "ß" stays, and "İ"
 * keeps its dot. */
static char *lower_case(const char *text)
{
    g_autoptr(GString) lower = g_string_new(NULL);

    for (const char *p = text; *p; p = g_utf8_next_char(p)) {
        gunichar c = g_utf8_get_char(p);

        g_string_append_unichar(lower, c == U'İ' ? c : g_unichar_tolower(c));
    }
    return g_utf8_normalize(lower->str, -1, G_NORMALIZE_NFC);
}

static const char *skip_prefix(const char *text, const char *prefix)
{
    while (g_str_has_prefix(text, prefix))
        text += strlen(prefix);
    return text;
}

static gboolean is_host(const char *text)
{
    gboolean in_label = FALSE;

    for (const char *p = text; *p; p = g_utf8_next_char(p)) {
        gunichar c = g_utf8_get_char(p);

        if (!g_unichar_isalnum(c) && !(in_label && (g_unichar_ismark(c) || strchr(".-_", *p))))
            return FALSE;
        in_label = c != '.';
    }
    return in_label;
}

/* Whether the text is a domain, which "3.14" and "e.g" are not. */
static gboolean is_domain(const char *text)
{
    const char *dot = strrchr(text, '.');

    return dot && is_host(text) && g_unichar_isalpha(g_utf8_get_char(dot + 1)) &&
           g_utf8_strlen(dot + 1, -1) > 1;
}

static gboolean is_address(const char *text)
{
    const char *at = strchr(text, '@');

    return at && at > text && is_host(at + 1) && !strpbrk(text, " ,;:<>\"*");
}

/* What a header's "Name <this>" holds, without the punctuation that gets copied along. */
static char *unwrap(const char *text)
{
    const char *open = strrchr(text, '<');
    const char *close = open ? strchr(open, '>') : NULL;
    g_autofree char *inner =
        g_strstrip(close ? g_strndup(open + 1, close - open - 1) : g_strdup(text));

    for (gsize end = strlen(inner); end > 0 && strchr(" .,;", inner[end - 1]); end--)
        inner[end - 1] = '\0';
    return g_strdup(skip_prefix(inner, "mailto:"));
}

/* The domain in "@example.org", "*@example.org", "*.example.org" or "example.org", or NULL. */
static const char *domain_in(const char *text)
{
    const char *domain = text + strspn(text, "*@.");

    return is_domain(domain) ? domain : NULL;
}

/* The host without "www." at its start, unless that would leave no dot, as in "www.org". */
static const char *without_www(const char *host)
{
    while (g_str_has_prefix(host, "www.") && strchr(host + strlen("www."), '.'))
        host += strlen("www.");
    return host;
}

static gboolean take(WfPart *part, WfTarget target, const char *value)
{
    part->target = target;
    set_value(part, g_strdup(value));
    return TRUE;
}

/* Mail may spell an international domain in its own letters or in Punycode. */
static gboolean take_named(WfPart *part, WfTarget target, const char *value)
{
    const char *at = strchr(value, '@');
    const char *host = at ? at + 1 : value;
    g_autofree char *other =
        g_hostname_is_non_ascii(host) ? g_hostname_to_ascii(host) : g_hostname_to_unicode(host);

    part->alias = g_strdup_printf("%.*s%s", (int)(host - value), value, other ? other : host);
    return take(part, target, value);
}

static gboolean read_person(WfPart *part, GError **error)
{
    g_autofree char *bare = unwrap(part->value);
    const char *at = strchr(bare, '@');

    if (strchr(part->value, '<') != strrchr(part->value, '<'))
        return wf_fail(error, WF_ERROR_USAGE, "\"%s\" is several people; make a group of them",
                       part->value);
    if (is_address(bare))
        return take_named(part, WF_FOR_ADDRESS, bare);
    if (domain_in(bare))
        return take_named(part, WF_FOR_DOMAIN, domain_in(bare));
    if (!at)
        return TRUE;
    if (at > bare && (g_str_equal(at, "@") || g_str_equal(at, "@*")) &&
        strcspn(bare, " ,;:<>\"*") > (gsize)(at - bare)) {
        g_autofree char *local = g_strndup(bare, at + 1 - bare);

        return take(part, WF_FOR_LOCAL_PART, local);
    }
    return wf_fail(error, WF_ERROR_USAGE,
                   "\"%s\" is not one address or domain, such as ana@example.org or example.org",
                   part->value);
}

static gboolean read_list(WfPart *part, GError **error)
{
    g_autofree char *unwrapped = g_strdelimit(unwrap(part->value), "@", '.');
    const char *id = unwrapped + strspn(unwrapped, "*.");

    if (is_host(id))
        return strchr(id, '.') ? take_named(part, WF_FOR_DOMAIN, id) : take(part, WF_FOR_WORDS, id);
    if (!strchr(part->value, '<'))
        return TRUE;
    return wf_fail(error, WF_ERROR_USAGE, "\"%s\" names no list, such as dev.lists.example.org",
                   part->value);
}

static gboolean read_url(WfPart *part, GError **error)
{
    g_autofree char *url = unwrap(part->value);
    const char *scheme = strstr(url, "://");
    const char *start = scheme ? scheme + strlen("://") : url;
    g_autofree char *authority = g_strndup(start, strcspn(start, "/?#"));
    char *at = strrchr(authority, '@');
    char *host = at ? at + 1 : authority + strspn(authority, "*.");

    host[strcspn(host, ":")] = '\0';

    const char *name = without_www(host);
    if (strchr(name, '.') && is_host(name))
        return take_named(part, WF_FOR_DOMAIN, name);
    if (!strpbrk(part->value, "/:@"))
        return TRUE;
    return wf_fail(error, WF_ERROR_USAGE, "\"%s\" names no site, such as example.org", part->value);
}

static gboolean read_attachment(WfPart *part)
{
    const char *value = part->value;
    const char *slash = strchr(value, '/');
    const char *extension = skip_prefix(value, "*");

    if (*extension == '.' && is_host(extension + 1))
        return take(part, WF_FOR_EXTENSION, extension);
    if (slash && g_ascii_isalpha(*value) && !strchr(value, ' ')) {
        g_autofree char *type = g_strndup(value, strcspn(value, "*"));

        if (strchr(type, '/'))
            return take(part, WF_FOR_TYPE, type);
    }
    return TRUE;
}

/* In a part that names no field, a value is taken for an address, a link or a domain only if it can
 * be nothing else. */
static gboolean read_anything(WfPart *part, GError **error)
{
    g_autofree char *bare = unwrap(part->value);

    if (strstr(bare, "://") && !strchr(part->value, ' ')) {
        part->scope = WF_IN_URL;
        return read_url(part, error);
    }
    if (is_address(bare))
        return take_named(part, WF_FOR_ADDRESS, bare);
    if (domain_in(bare) && !strchr(part->value, ' '))
        return take_named(part, WF_FOR_DOMAIN, without_www(domain_in(bare)));
    return TRUE;
}

static gboolean read_people(WfPart *part, GError **error)
{
    g_auto(GStrv) pieces = g_strsplit_set(part->value, " ,;<>", -1);
    g_autoptr(GStrvBuilder) people = g_strv_builder_new();
    gboolean named = strchr(part->value, '<') != NULL;
    const char *last = "";

    qsort(pieces, g_strv_length(pieces), sizeof *pieces, wf_compare_strings);
    for (char **piece = pieces; *piece; piece++) {
        if (!**piece || g_str_equal(*piece, last) || (named && !strchr(*piece, '@')))
            continue;
        if (!strchr(*piece, '@'))
            return wf_fail(error, WF_ERROR_USAGE, "\"%s\" is not an address", *piece);
        g_strv_builder_add(people, *piece);
        last = *piece;
    }
    if (!*last)
        return wf_fail(error, WF_ERROR_USAGE, "\"people:\" needs addresses, with commas between");
    part->target = WF_FOR_PEOPLE;
    part->people = g_strv_builder_end(people);
    set_value(part, g_strjoinv(",", part->people));
    return TRUE;
}

static gboolean find_target(WfPart *part, GError **error)
{
    switch (part->scope) {
    case WF_IN_TEXT:
        return read_anything(part, error);
    case WF_IN_FROM:
    case WF_IN_TO:
        return read_person(part, error);
    case WF_IN_LIST:
        return read_list(part, error);
    case WF_IN_URL:
        return read_url(part, error);
    case WF_IN_ATTACHMENT:
        return read_attachment(part);
    case WF_IN_PEOPLE:
        return read_people(part, error);
    default:
        return TRUE;
    }
}

static gboolean read_words(WfPart *part, WfLanguage *language, GError **error)
{
    gboolean is_name = part->scope == WF_IN_FROM || part->scope == WF_IN_TO ||
                       part->scope == WF_IN_LIST || part->scope == WF_IN_URL;
    WfCompare compare = is_name ? WF_COMPARE_NAME : WF_COMPARE_STEM;
    g_autoptr(GArray) words = wf_words_split(language, part->value);

    part->phrase = wf_phrase_new(part->value, language, part->exact ? WF_COMPARE_FORM : compare);
    if (!part->phrase)
        return wf_fail(error, WF_ERROR_USAGE,
                       "\"%s\" has no letters or digits; signs alone need a regular expression, "
                       "such as /\\$\\$\\$/",
                       part->value);
    if (part->target == WF_FOR_WORDS && (*part->value == '*' || g_str_has_suffix(part->value, "*")))
        return wf_fail(error, WF_ERROR_USAGE,
                       "\"*\" is no wildcard here; a word matches with any ending, and /.../ is a "
                       "regular expression");
    if (words->len == 1 && !*part->phrase->before && !*part->phrase->after)
        part->word = g_array_index(words, WfWord, 0).stem;
    return TRUE;
}

static gboolean read_pattern(WfPart *part, GError **error)
{
    if (part->scope == WF_IN_PEOPLE || part->scope == WF_IN_IMAGE)
        return wf_fail(error, WF_ERROR_USAGE,
                       "a regular expression cannot follow \"people:\" or \"image:\"");
    part->pattern = wf_pattern_new(part->value, error);
    return part->pattern != NULL;
}

static gboolean read_kind(WfPart *part, GError **error)
{
    if (part->target == WF_FOR_WORDS && g_ascii_strcasecmp(part->value, "urgent") == 0)
        return take(part, WF_FOR_URGENT, "urgent");
    if (part->target == WF_FOR_WORDS && g_ascii_strcasecmp(part->value, "automatic") == 0)
        return take(part, WF_FOR_AUTOMATIC, "automatic");
    return wf_fail(error, WF_ERROR_USAGE, "\"is:\" takes \"urgent\" or \"automatic\"");
}

static gboolean read_header_value(WfPart *part)
{
    set_value(part, lower_case(part->value));
    part->target = WF_FOR_VALUE;
    part->alias = wf_fold_case(part->value, -1);
    return TRUE;
}

gboolean wf_part_interpret(WfPart *part, WfLanguage *language, GError **error)
{
    if (part->target != WF_FOR_PATTERN)
        wf_squeeze_spaces(part->value);
    if (part->exact && (part->target != WF_FOR_WORDS || part->scope >= WF_IN_HEADER))
        return wf_fail(error, WF_ERROR_USAGE, "\"=\" goes only before words");
    if (part->scope == WF_IN_HEADER && part->target == WF_FOR_WORDS)
        return read_header_value(part);
    if (!*part->value)
        return wf_fail(error, WF_ERROR_USAGE, "what to look for is missing");
    if (part->scope == WF_IN_KIND)
        return read_kind(part, error);
    if (part->target == WF_FOR_PATTERN)
        return read_pattern(part, error);
    if (part->target == WF_FOR_GROUP || part->scope == WF_IN_IMAGE) {
        part->target = part->target == WF_FOR_GROUP ? WF_FOR_GROUP : WF_FOR_CONCEPT;
        part->alias = wf_fold_name(part->value);
        return TRUE;
    }
    set_value(part, lower_case(part->value));
    if (!find_target(part, error))
        return FALSE;
    if (part->target != WF_FOR_WORDS)
        part->exact = FALSE;
    return (part->target != WF_FOR_WORDS && part->scope != WF_IN_TEXT) ||
           read_words(part, language, error);
}
