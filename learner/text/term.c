#include "learner/text/term-private.h"

#include <string.h>

#include "learner/base/compare.h"
#include "learner/base/fold.h"
#include "learner/error.h"

typedef struct {
    WfLanguage *language;
    const WfGroups *groups;
    const WfGroup *open[WF_TERM_GROUP_DEPTH_MAX]; /* those being expanded, outermost first */
    guint depth;
    guint parts;
} Parser;

static WfTerm *parse(Parser *parser, const char *text, WfScope scope, GError **error);

static void part_clear(gpointer data)
{
    WfPart *part = data;

    g_free(part->value);
    g_free(part->alias);
    wf_phrase_free(part->phrase);
    wf_pattern_free(part->pattern);
    g_strfreev(part->people);
    g_free(part->header);
    g_clear_pointer(&part->members, g_ptr_array_unref);
    g_clear_pointer(&part->exceptions, g_ptr_array_unref);
    g_clear_pointer(&part->urgent_words, wf_urgent_words_unref);
}

static WfTerm *term_new(void)
{
    WfTerm *term = g_new0(WfTerm, 1);

    term->parts = g_array_new(FALSE, FALSE, sizeof(WfPart));
    g_array_set_clear_func(term->parts, part_clear);
    term->groups = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    term->concepts = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    return term;
}

void wf_term_free(WfTerm *term)
{
    if (!term)
        return;
    g_array_unref(term->parts);
    g_free(term->text);
    g_free(term->identity);
    g_ptr_array_unref(term->groups);
    g_ptr_array_unref(term->concepts);
    g_free(term);
}

static void add_name(GPtrArray *names, const char *name)
{
    if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
        g_ptr_array_add(names, g_strdup(name));
}

static void add_names(GPtrArray *names, const GPtrArray *more)
{
    for (guint i = 0; i < more->len; i++)
        add_name(names, more->pdata[i]);
}

static gboolean open_group(Parser *parser, const WfGroup *group, GError **error)
{
    for (guint i = 0; i < parser->depth; i++) {
        if (parser->open[i] == group)
            return wf_fail(error, WF_ERROR_USAGE, "the group \"%s\" contains itself", group->name);
    }
    if (parser->depth == WF_TERM_GROUP_DEPTH_MAX)
        return wf_fail(error, WF_ERROR_USAGE, "groups lie more than %d deep in each other",
                       WF_TERM_GROUP_DEPTH_MAX);
    parser->open[parser->depth++] = group;
    return TRUE;
}

/* Parses the members of a group, which may be NULL, into a new array. */
static gboolean parse_members(Parser *parser, const WfGroup *group, WfScope scope,
                              GPtrArray **members, GError **error)
{
    *members = g_ptr_array_new_with_free_func((GDestroyNotify)wf_term_free);
    if (!group)
        return TRUE;
    if (!open_group(parser, group, error))
        return FALSE;
    for (char **text = group->members; text && *text; text++) {
        WfTerm *member = parse(parser, *text, scope, error);

        if (!member)
            return FALSE;
        g_ptr_array_add(*members, member);
    }
    parser->depth--;
    return TRUE;
}

static gboolean expand_group(Parser *parser, WfTerm *term, WfPart *part, GError **error)
{
    const WfGroup *group = wf_groups_find(parser->groups, part->value, error);

    if (!group || !parse_members(parser, group, part->scope, &part->members, error))
        return FALSE;
    g_free(part->value);
    part->value = wf_squeeze_spaces(wf_fold_line(group->name));
    add_name(term->groups, group->name);
    for (guint i = 0; i < part->members->len; i++) {
        const WfTerm *member = part->members->pdata[i];

        add_names(term->groups, member->groups);
        add_names(term->concepts, member->concepts);
    }
    return TRUE;
}

/* The term does not count as naming the two groups, so that the user can remove them again. */
static gboolean expand_urgent(Parser *parser, WfPart *part, GError **error)
{
    WfUrgentWords *words = wf_groups_urgent_words(parser->groups);

    part->urgent_words = words ? wf_urgent_words_ref(words) : NULL;
    return parse_members(parser, wf_groups_find(parser->groups, WF_GROUP_URGENT, NULL), WF_IN_TEXT,
                         &part->members, error) &&
           parse_members(parser, wf_groups_find(parser->groups, WF_GROUP_NOT_URGENT, NULL),
                         WF_IN_TEXT, &part->exceptions, error);
}

static char *identify_part(const WfPart *part)
{
    GString *identity = g_string_new(NULL);
    gboolean named = part->target == WF_FOR_GROUP || part->target == WF_FOR_CONCEPT;

    g_string_printf(identity, "%d %d %d %d %u %s ", part->scope, part->target, part->negated,
                    part->exact, part->times, part->header ? part->header : "");
    if (part->target == WF_FOR_WORDS)
        wf_phrase_identify(part->phrase, identity);
    else
        g_string_append(identity, named ? part->alias : part->value);
    return g_string_free(identity, FALSE);
}

static void spell(WfTerm *term)
{
    g_autoptr(GPtrArray) identities = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < term->parts->len; i++) {
        const WfPart *part = &g_array_index(term->parts, WfPart, i);

        if (i > 0)
            g_string_append(text, " + ");
        wf_part_write(part, text);
        g_ptr_array_add(identities, identify_part(part));
    }
    g_ptr_array_sort(identities, wf_compare_strings);
    term->identity = g_strjoinv("\n", (char **)identities->pdata);
    term->text = g_string_free(text, FALSE);
}

static gboolean check_length(const char *text, GError **error)
{
    return strlen(text) <= WF_TERM_BYTES_MAX ||
           wf_fail(error, WF_ERROR_USAGE, "a term cannot be longer than %d bytes",
                   WF_TERM_BYTES_MAX);
}

/* `scope` is for parts that name no field. */
static gboolean build(Parser *parser, WfTerm *term, const char *line, WfScope scope, GError **error)
{
    if (!wf_parts_read(line, term->parts, error))
        return FALSE;
    parser->parts += term->parts->len;
    if (parser->parts > WF_TERM_PARTS_MAX)
        return wf_fail(error, WF_ERROR_USAGE,
                       "a term cannot have more than %d parts, counting those of its groups",
                       WF_TERM_PARTS_MAX);
    for (guint i = 0; i < term->parts->len; i++) {
        WfPart *part = &g_array_index(term->parts, WfPart, i);

        if (part->scope == WF_IN_TEXT)
            part->scope = scope;
        if (!wf_part_interpret(part, parser->language, error))
            return FALSE;
        if (part->target == WF_FOR_GROUP && !expand_group(parser, term, part, error))
            return FALSE;
        if (part->target == WF_FOR_URGENT && !expand_urgent(parser, part, error))
            return FALSE;
        if (part->target == WF_FOR_CONCEPT)
            add_name(term->concepts, part->alias);
    }
    spell(term);
    return check_length(term->text, error);
}

static WfTerm *parse(Parser *parser, const char *text, WfScope scope, GError **error)
{
    if (!check_length(text, error))
        return NULL;

    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *line = wf_fold_line(valid);
    g_autoptr(WfTerm) term = term_new();

    if (!g_str_equal(text, valid))
        wf_fail(error, WF_ERROR_USAGE, "it is not in UTF-8");
    else if (build(parser, term, line, scope, error))
        return g_steal_pointer(&term);
    g_prefix_error(error, "in the term '%s': ", line);
    return NULL;
}

WfTerm *wf_term_parse(const char *text, WfLanguage *language, const WfGroups *groups,
                      GError **error)
{
    Parser parser = {.language = language, .groups = groups};

    return parse(&parser, text, WF_IN_TEXT, error);
}

const char *wf_term_text(const WfTerm *term)
{
    return term->text;
}

gboolean wf_term_equal(const WfTerm *a, const WfTerm *b)
{
    return g_str_equal(a->identity, b->identity);
}

static gboolean part_is_negative(const WfPart *part)
{
    for (guint i = 0; part->members && i < part->members->len; i++) {
        if (wf_term_is_negative(part->members->pdata[i]))
            return TRUE;
    }
    return part->negated;
}

gboolean wf_term_is_negative(const WfTerm *term)
{
    for (guint i = 0; i < term->parts->len; i++) {
        if (!part_is_negative(&g_array_index(term->parts, WfPart, i)))
            return FALSE;
    }
    return TRUE;
}

static const char *const *as_strv(const GPtrArray *names)
{
    static const char *const none[] = {NULL};

    return names->len > 0 ? (const char *const *)names->pdata : none;
}

const char *const *wf_term_groups(const WfTerm *term)
{
    return as_strv(term->groups);
}

const char *const *wf_term_concepts(const WfTerm *term)
{
    return as_strv(term->concepts);
}

WfPlain wf_term_plain(const WfTerm *term)
{
    static const WfPlainKind kinds[WF_IN_IMAGE + 1][WF_FOR_CONCEPT + 1] = {
        [WF_IN_TEXT][WF_FOR_WORDS] = WF_PLAIN_WORD,
        [WF_IN_TEXT][WF_FOR_ADDRESS] = WF_PLAIN_ADDRESS,
        [WF_IN_TEXT][WF_FOR_DOMAIN] = WF_PLAIN_DOMAIN,
        [WF_IN_BODY][WF_FOR_WORDS] = WF_PLAIN_WORD,
        [WF_IN_SUBJECT][WF_FOR_WORDS] = WF_PLAIN_SUBJECT_WORD,
        [WF_IN_FROM][WF_FOR_ADDRESS] = WF_PLAIN_SENDER,
        [WF_IN_FROM][WF_FOR_DOMAIN] = WF_PLAIN_SENDER_DOMAIN,
        [WF_IN_TO][WF_FOR_ADDRESS] = WF_PLAIN_RECIPIENT,
        [WF_IN_PEOPLE][WF_FOR_PEOPLE] = WF_PLAIN_PEOPLE,
        [WF_IN_LIST][WF_FOR_DOMAIN] = WF_PLAIN_LIST,
        [WF_IN_URL][WF_FOR_DOMAIN] = WF_PLAIN_HOST,
        [WF_IN_ATTACHMENT][WF_FOR_EXTENSION] = WF_PLAIN_EXTENSION,
        [WF_IN_ATTACHMENT][WF_FOR_TYPE] = WF_PLAIN_TYPE,
    };
    const WfPart *part = &g_array_index(term->parts, WfPart, 0);

    if (term->parts->len > 1 || part->negated || part->exact || part->times > 1 ||
        (part->target == WF_FOR_WORDS && !part->word))
        return (WfPlain){WF_PLAIN_NONE, 0, NULL};
    return (WfPlain){kinds[part->scope][part->target], part->word, part->value};
}
