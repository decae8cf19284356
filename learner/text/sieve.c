#include "learner/sieve.h"

#include "learner/error.h"

#include <string.h>

typedef struct {
    const char *script;
    const char *at;
    const char *token_end; /* where the last token ended, before any blanks and comments */
    guint depth;
} Parser;

static void free_node(gpointer data)
{
    WfSieveNode *node = data;
    g_free(node->name);
    g_ptr_array_unref(node->tags);
    g_ptr_array_unref(node->lists);
    g_ptr_array_unref(node->tests);
    g_ptr_array_unref(node->block);
    g_free(node);
}

static void free_list(gpointer list)
{
    g_strfreev(list);
}

static const char *next_line(const char *at)
{
    at += strcspn(at, "\n");
    return *at ? at + 1 : at;
}

/* Ends a token at `end`, and passes over the blanks and comments that follow. */
static void advance(Parser *parser, const char *end)
{
    parser->token_end = end;
    for (;;) {
        end += strspn(end, " \t\r\n");
        const char *close = g_str_has_prefix(end, "/*") ? strstr(end + 2, "*/") : NULL;
        if (*end != '#' && !close)
            break;
        end = close ? close + 2 : next_line(end);
    }
    parser->at = end;
}

static gboolean take_sign(Parser *parser, char sign)
{
    if (*parser->at != sign)
        return FALSE;
    advance(parser, parser->at + 1);
    return TRUE;
}

/* An identifier, a tag or a number. */
static char *take_word(Parser *parser)
{
    const char *start = parser->at;
    const char *end = start + (*start == ':');
    while (g_ascii_isalnum(*end) || *end == '_')
        end++;
    advance(parser, end);
    return g_ascii_strdown(start, end - start);
}

static gboolean is_at_lines(const Parser *parser)
{
    return g_ascii_strncasecmp(parser->at, "text:", strlen("text:")) == 0;
}

/* The lines after "text:", up to one that holds only a dot. */
static char *take_lines(Parser *parser)
{
    const char *start = next_line(parser->at);
    for (const char *line = start; *line; line = next_line(line)) {
        if (line[0] == '.' && strcspn(line, "\r\n") == 1) {
            advance(parser, line + 1);
            return g_strndup(start, line - start);
        }
    }
    return NULL;
}

static char *take_string(Parser *parser)
{
    if (is_at_lines(parser))
        return take_lines(parser);
    if (*parser->at != '"')
        return NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    const char *at = parser->at + 1;
    for (; *at && *at != '"'; at++) {
        at += *at == '\\' && at[1];
        g_string_append_c(text, *at);
    }
    if (!*at)
        return NULL;
    advance(parser, at + 1);
    return g_string_free(g_steal_pointer(&text), FALSE);
}

static gboolean parse_list(Parser *parser, GPtrArray *lists)
{
    g_autoptr(GStrvBuilder) list = g_strv_builder_new();
    gboolean bracketed = take_sign(parser, '[');
    do {
        g_autofree char *text = take_string(parser);
        if (!text)
            return FALSE;
        g_strv_builder_add(list, text);
    } while (bracketed && take_sign(parser, ','));
    g_ptr_array_add(lists, g_strv_builder_end(list));
    return !bracketed || take_sign(parser, ']');
}

static gboolean parse_arguments(Parser *parser, WfSieveNode *node)
{
    for (;;) {
        char next = *parser->at;
        if (next == ':')
            g_ptr_array_add(node->tags, take_word(parser));
        else if (g_ascii_isdigit(next))
            g_free(take_word(parser));
        else if (next != '"' && next != '[' && !is_at_lines(parser))
            return TRUE;
        else if (!parse_list(parser, node->lists))
            return FALSE;
    }
}

static gboolean is_at_name(const Parser *parser)
{
    return g_ascii_isalpha(*parser->at) || *parser->at == '_';
}

/* A name with its arguments and tests. The node is added to `nodes` even if this fails. */
static WfSieveNode *parse_node(Parser *parser, GPtrArray *nodes)
{
    if (!is_at_name(parser) || ++parser->depth > WF_SIEVE_DEPTH_MAX)
        return NULL;
    WfSieveNode *node = g_new0(WfSieveNode, 1);
    node->start = parser->at - parser->script;
    node->name = take_word(parser);
    node->tags = g_ptr_array_new_with_free_func(g_free);
    node->lists = g_ptr_array_new_with_free_func(free_list);
    node->tests = g_ptr_array_new_with_free_func(free_node);
    node->block = g_ptr_array_new_with_free_func(free_node);
    g_ptr_array_add(nodes, node);

    gboolean ok = parse_arguments(parser, node);
    if (ok && take_sign(parser, '(')) {
        do
            ok = parse_node(parser, node->tests) != NULL;
        while (ok && take_sign(parser, ','));
        ok = ok && take_sign(parser, ')');
    } else if (ok && is_at_name(parser)) {
        ok = parse_node(parser, node->tests) != NULL;
    }
    node->end = parser->token_end - parser->script;
    parser->depth--;
    return ok ? node : NULL;
}

static gboolean parse_commands(Parser *parser, GPtrArray *commands)
{
    while (is_at_name(parser)) {
        WfSieveNode *command = parse_node(parser, commands);
        if (!command)
            return FALSE;
        if (take_sign(parser, ';'))
            continue;
        parser->depth++;
        if (!take_sign(parser, '{') || !parse_commands(parser, command->block) ||
            !take_sign(parser, '}'))
            return FALSE;
        command->block_end = parser->token_end - parser->script;
        parser->depth--;
    }
    return TRUE;
}

GPtrArray *wf_sieve_parse(const char *script, GError **error)
{
    if (strlen(script) > WF_SIEVE_BYTES_MAX) {
        wf_fail(error, WF_ERROR_DATA, "the Sieve script is too long");
        return NULL;
    }
    Parser parser = {.script = script};
    advance(&parser, script);
    g_autoptr(GPtrArray) commands = g_ptr_array_new_with_free_func(free_node);
    if (parse_commands(&parser, commands) && !*parser.at)
        return g_steal_pointer(&commands);
    guint line = 1;
    for (const char *at = script; at < parser.at; at++)
        line += *at == '\n';
    wf_fail(error, WF_ERROR_DATA, "the Sieve script has a fault in line %u", line);
    return NULL;
}

gboolean wf_sieve_has_tag(const WfSieveNode *node, const char *tag)
{
    return g_ptr_array_find_with_equal_func(node->tags, tag, g_str_equal, NULL);
}

const char *const *wf_sieve_list(const WfSieveNode *node, guint back)
{
    static const char *const empty[] = {NULL};
    guint count = node->lists->len;
    return back < count ? g_ptr_array_index(node->lists, count - 1 - back) : empty;
}

void wf_sieve_find(const GPtrArray *nodes, const char *name, GPtrArray *found)
{
    for (guint i = 0; i < nodes->len; i++) {
        WfSieveNode *node = g_ptr_array_index(nodes, i);
        if (g_str_equal(node->name, name))
            g_ptr_array_add(found, node);
        wf_sieve_find(node->tests, name, found);
        wf_sieve_find(node->block, name, found);
    }
}
