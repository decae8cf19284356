/* Reading and writing the punctuation of terms. */
#include "learner/text/term-private.h"

#include <string.h>

#include "learner/error.h"
#include "learner/similar.h"

enum {
    TIMES_MAX = 1000
};

/* A scope may have several names, of which the first is the one that we print. */
static const struct {
    const char *name;
    WfScope scope;
} fields[] = {
    {"subject", WF_IN_SUBJECT},
    {"body", WF_IN_BODY},
    {"from", WF_IN_FROM},
    {"to", WF_IN_TO},
    {"list", WF_IN_LIST},
    {"url", WF_IN_URL},
    {"attachment", WF_IN_ATTACHMENT},
    {"people", WF_IN_PEOPLE},
    {"image", WF_IN_IMAGE},
    {"header", WF_IN_HEADER},
    {"is", WF_IN_KIND},
    {"sender", WF_IN_FROM},
    {"cc", WF_IN_TO},
    {"list-id", WF_IN_LIST},
    {"link", WF_IN_URL},
    {"filename", WF_IN_ATTACHMENT},
};

typedef struct {
    const char *next;
    gboolean has_lower_case; /* if not, AND, OR and NOT are mere words, as in DO NOT REPLY */
} Reader;

static const char *skip_spaces(const char *p)
{
    return p + strspn(p, " ");
}

static gboolean is_letter(const char *p)
{
    return g_unichar_isalpha(g_utf8_get_char(p));
}

/* What follows "name:" at `p`, or NULL. */
static const char *after_label(const char *p, const char *name)
{
    gsize length = strlen(name);

    if (g_ascii_strncasecmp(p, name, length) != 0)
        return NULL;
    p = skip_spaces(p + length);
    return *p == ':' ? p + 1 : NULL;
}

static const char *after_field(const char *p, WfScope *scope)
{
    for (gsize i = 0; i < G_N_ELEMENTS(fields); i++) {
        const char *after = after_label(p, fields[i].name);

        if (after) {
            *scope = fields[i].scope;
            return after;
        }
    }
    return NULL;
}

static const char *after_times(const char *p)
{
    gsize digits = strspn(p, "0123456789");

    return digits > 0 ? after_label(p + digits, "x") : NULL;
}

static const char *after_operator(const Reader *reader, const char *p, const char *word)
{
    return reader->has_lower_case && strncmp(p, word, strlen(word)) == 0 ? p + strlen(word) : NULL;
}

static const char *after_sign_of_not(const char *p)
{
    return (*p == '-' || *p == '!') && (is_letter(p + 1) || p[1] == '"') ? p + 1 : NULL;
}

static gboolean starts_part(const char *p)
{
    WfScope scope = WF_IN_TEXT;

    return after_field(p, &scope) || after_label(p, "not") || after_label(p, "group") ||
           after_times(p) || after_sign_of_not(p);
}

static gboolean is_web_address(const char *p)
{
    return g_str_has_prefix(p + strcspn(p, ": "), "://");
}

/* Whether the "+" at `p` joins parts, unlike those in "c++", "+44 20" and "ana+tag@example.org". */
static gboolean plus_joins(const char *value, const char *p)
{
    if (p == value || p[-1] == '+' || p[1] == '+')
        return FALSE;
    if (p[-1] == ' ')
        return !g_ascii_isdigit(p[1]);
    if (p[1] == ' ' || p[1] == '\0' || is_web_address(value))
        return FALSE;
    if (starts_part(p + 1))
        return TRUE;

    const char *start = p;
    while (start > value && !strchr(" ,;@/", start[-1]))
        start--;
    if (start > value && start[-1] == '/') /* image/svg+xml */
        return FALSE;
    return (start > value && start[-1] == '@') || p[strcspn(p, " :@")] != '@';
}

static gboolean read_bare(Reader *reader, WfPart *part, GError **error)
{
    const char *p = reader->next;

    for (; *p && !(*p == '+' && plus_joins(reader->next, p)); p++) {
        if (*p != ' ')
            continue;
        if (starts_part(p + 1) || after_operator(reader, p, " AND "))
            break;
        if (after_operator(reader, p, " NOT "))
            return wf_fail(
                error, WF_ERROR_USAGE,
                "NOT is unclear here; write \"one + not:other\", or put a phrase in double quotes");
        if (after_operator(reader, p, " OR "))
            break;
    }
    part->value = g_strndup(reader->next, p - reader->next);
    reader->next = p;
    return TRUE;
}

static gboolean is_one_of(const char *p, const char *chars)
{
    return *p && g_utf8_strchr(chars, -1, g_utf8_get_char(p));
}

/* Leaves the value NULL if the quotes are only a piece of it, as in "Ana" <ana@example.org>. */
static gboolean read_quoted(Reader *reader, WfPart *part, GError **error)
{
    gboolean single = is_one_of(reader->next, "'‘");
    const char *closers = single ? "'’" : *reader->next == '"' ? "\"”" : "\"“”«»」";
    g_autoptr(GString) value = g_string_new(NULL);
    const char *p = g_utf8_next_char(reader->next);

    for (; *p && !is_one_of(p, closers); p = g_utf8_next_char(p)) {
        if (*p == '\\' && is_one_of(p + 1, "\\\"”"))
            p++;
        g_string_append_unichar(value, g_utf8_get_char(p));
    }
    if (!*p)
        return single || wf_fail(error, WF_ERROR_USAGE, "the quote before \"%s\" is never closed",
                                 value->str);
    p = g_utf8_next_char(p);
    if (strchr(" +", *p) && *skip_spaces(p) != '<') {
        part->value = g_strdup(value->str);
        reader->next = p;
    }
    return TRUE;
}

static gboolean read_pattern(Reader *reader, WfPart *part, GError **error)
{
    const char *start = reader->next + 1;
    const char *p = start;

    for (; *p && *p != '/'; p++) {
        if (*p == '\\' && p[1])
            p++;
    }
    if (!*p)
        return wf_fail(error, WF_ERROR_USAGE, "the regular expression needs a \"/\" at its end");
    part->target = WF_FOR_PATTERN;
    part->value = g_strndup(start, p - start);
    reader->next = p + (p[1] == 'i' ? 2 : 1);
    if (!strchr(" +", *reader->next))
        return wf_fail(
            error, WF_ERROR_USAGE,
            "\"%s\" follows the end of the regular expression; write \\/ for a slash inside one",
            p + 1);
    return TRUE;
}

static gboolean read_value(Reader *reader, WfPart *part, GError **error)
{
    if (*reader->next == '/' && part->target != WF_FOR_GROUP)
        return read_pattern(reader, part, error);
    if (is_one_of(reader->next, "\"“”„«»「'‘") && !read_quoted(reader, part, error))
        return FALSE;
    return part->value || read_bare(reader, part, error);
}

/* Fails if `p` looks like "name:". It is called only after all the fields that we know have been
 * tried. */
static gboolean refuse_field(const char *p, GError **error)
{
    const char *names[G_N_ELEMENTS(fields) + 3] = {"not", "group"};
    const char *end = p;

    while (is_letter(end) || (end > p && *end == '-'))
        end = g_utf8_next_char(end);
    if (end == p || *end != ':' || is_web_address(p) || after_label(p, "mailto"))
        return TRUE;
    for (gsize i = 0; i < G_N_ELEMENTS(fields); i++)
        names[i + 2] = fields[i].name;

    g_autofree char *typed = g_strndup(p, end - p);
    const char *nearest = wf_similar_name(typed, names);
    if (nearest)
        return wf_fail(error, WF_ERROR_USAGE, "there is no field \"%s:\"; did you mean \"%s:\"?",
                       typed, nearest);
    return wf_fail(error, WF_ERROR_USAGE,
                   "there is no field \"%s:\"; use subject:, body:, from:, to:, list:, url:, "
                   "attachment:, people:, image:, header:, is: or group:, or put a phrase in "
                   "double quotes",
                   typed);
}

/* Takes one "not:", "3x:", "=", "group:" or field, and says what follows it; NULL if none is next.
 */
static const char *read_prefix(const Reader *reader, WfPart *part)
{
    const char *p = reader->next;
    const char *after = after_label(p, "not");

    if (!after && part->scope == WF_IN_TEXT)
        after = after_sign_of_not(p) ? p + 1 : after_operator(reader, p, "NOT ");
    if (after) {
        part->negated = !part->negated;
        return after;
    }
    if (*p == '=') {
        part->exact = TRUE;
        return p + 1;
    }
    after = after_times(p);
    if (after) {
        part->times = MIN(g_ascii_strtoull(p, NULL, 10), TIMES_MAX + 1);
        return after;
    }
    after = after_label(p, "group");
    if (after) {
        part->target = WF_FOR_GROUP;
        return after;
    }
    return part->scope == WF_IN_TEXT ? after_field(p, &part->scope) : NULL;
}

/* A name, alone or with a value after "=" or, as a message spells it, after ":". */
static gboolean read_header(Reader *reader, WfPart *part, GError **error)
{
    const char *end = reader->next;

    while (g_ascii_isalnum(*end) || is_one_of(end, "-_."))
        end++;
    part->header = g_ascii_strdown(reader->next, end - reader->next);
    reader->next = skip_spaces(end);
    if (!wf_header_check_name(part->header, error))
        return FALSE;
    if (*reader->next == '=' || *reader->next == ':') {
        reader->next = skip_spaces(reader->next + 1);
        return read_value(reader, part, error);
    }
    part->value = g_strdup("");
    return !*reader->next || *reader->next == '+' || starts_part(reader->next) ||
           after_operator(reader, reader->next, "AND ") ||
           wf_fail(error, WF_ERROR_USAGE, "write \"=\" between a header's name and its value");
}

static gboolean read_part(Reader *reader, WfPart *part, GError **error)
{
    while (part->target != WF_FOR_GROUP) {
        const char *after = read_prefix(reader, part);

        if (!after)
            break;
        reader->next = skip_spaces(after);
    }
    if (part->times < 1 || part->times > TIMES_MAX)
        return wf_fail(error, WF_ERROR_USAGE, "the number before \"x:\" must be from 1 to %d",
                       TIMES_MAX);
    if (part->scope == WF_IN_TEXT && part->target != WF_FOR_GROUP &&
        !refuse_field(reader->next, error))
        return FALSE;
    if (part->target == WF_FOR_GROUP && (part->scope == WF_IN_HEADER || part->scope == WF_IN_KIND))
        return wf_fail(error, WF_ERROR_USAGE, "\"group:\" cannot follow \"header:\" or \"is:\"");
    return (part->scope == WF_IN_HEADER ? read_header : read_value)(reader, part, error);
}

gboolean wf_parts_read(const char *line, GArray *parts, GError **error)
{
    g_autofree char *upper = g_utf8_strup(line, -1);
    Reader reader = {skip_spaces(line), !g_str_equal(line, upper)};

    for (;;) {
        g_array_append_vals(parts, &(WfPart){.times = 1}, 1);
        if (!read_part(&reader, &g_array_index(parts, WfPart, parts->len - 1), error))
            return FALSE;

        const char *p = skip_spaces(reader.next);
        if (!*p)
            return TRUE;
        if (after_operator(&reader, p, "OR "))
            return wf_fail(error, WF_ERROR_USAGE,
                           "there is no OR; give each choice as a keyword or rule of its own, or "
                           "make a group of them");
        if (*p == '+')
            p++;
        else if (after_operator(&reader, p, "AND "))
            p += strlen("AND ");
        reader.next = skip_spaces(p);
    }
}

static gboolean needs_quotes(const char *value)
{
    if (g_strv_contains((const char *[]){"and", "or", "not", NULL}, value))
        return TRUE;
    if (is_one_of(value, "-'’/") || strstr(value, " -") || strstr(value, "AND ") ||
        strstr(value, "OR ") || strstr(value, "NOT ") || g_str_has_suffix(value, " AND") ||
        g_str_has_suffix(value, " OR") || g_str_has_suffix(value, " NOT"))
        return TRUE;
    for (const char *p = value; *p; p = g_utf8_next_char(p)) {
        gunichar c = g_utf8_get_char(p);

        if (*p == '+' ? p == value || strpbrk(value, " /") || plus_joins(value, p)
                      : !g_unichar_isalnum(c) && !g_unichar_ismark(c) && !is_one_of(p, " .,-_@/'’"))
            return TRUE;
    }
    return FALSE;
}

char *wf_term_quote(const char *value)
{
    if (!needs_quotes(value))
        return g_strdup(value);

    GString *quoted = g_string_new("\"");
    for (const char *p = value; *p; p = g_utf8_next_char(p)) {
        if (is_one_of(p, "\\\"”"))
            g_string_append_c(quoted, '\\');
        g_string_append_unichar(quoted, g_utf8_get_char(p));
    }
    return g_string_free(g_string_append_c(quoted, '"'), FALSE);
}

void wf_part_write(const WfPart *part, GString *text)
{
    if (part->negated)
        g_string_append(text, "not:");
    if (part->times > 1)
        g_string_append_printf(text, "%ux:", part->times);
    for (gsize i = 0; i < G_N_ELEMENTS(fields); i++) {
        if (fields[i].scope == part->scope) {
            g_string_append_printf(text, "%s:", fields[i].name);
            break;
        }
    }
    if (part->header)
        g_string_append(text, part->header);
    if (part->exact || (part->header && *part->value))
        g_string_append_c(text, '=');
    if (part->target == WF_FOR_GROUP)
        g_string_append(text, "group:");
    if (part->target == WF_FOR_PATTERN) {
        g_string_append_printf(text, "/%s/", part->value);
    } else {
        g_autofree char *value = wf_term_quote(part->value);

        g_string_append(text, value);
    }
}
