/* Throughout this file, a set of rules is an array of GStrv, and NULL stands for any mail. */
#include "learner/text/sieve-terms.h"

#include <string.h>

static void free_rule(gpointer terms)
{
    g_strfreev(terms);
}

static GPtrArray *no_rules(void)
{
    return g_ptr_array_new_with_free_func(free_rule);
}

/* Takes `term`. */
static void add_rule(GPtrArray *rules, char *term)
{
    GStrv terms = g_new0(char *, 2);
    terms[0] = term;
    g_ptr_array_add(rules, terms);
}

/* Mail that matches either set. It takes both. */
static GPtrArray *either(GPtrArray *first, GPtrArray *second)
{
    if (first && second && first->len + second->len <= WF_SIEVE_RULES_MAX) {
        g_ptr_array_extend_and_steal(first, second);
        return first;
    }
    g_clear_pointer(&first, g_ptr_array_unref);
    g_clear_pointer(&second, g_ptr_array_unref);
    return NULL;
}

/* Mail that matches both sets. It takes both. */
static GPtrArray *both(GPtrArray *first, GPtrArray *second)
{
    if (!first || !second)
        return first ? first : second;
    g_autoptr(GPtrArray) left = first;
    g_autoptr(GPtrArray) right = second;
    if (left->len * right->len > WF_SIEVE_RULES_MAX)
        return g_steal_pointer(&left);
    GPtrArray *rules = no_rules();
    for (guint i = 0; i < left->len; i++) {
        for (guint j = 0; j < right->len; j++) {
            g_autoptr(GStrvBuilder) terms = g_strv_builder_new();
            g_strv_builder_addv(terms, g_ptr_array_index(left, i));
            g_strv_builder_addv(terms, g_ptr_array_index(right, j));
            g_ptr_array_add(rules, g_strv_builder_end(terms));
        }
    }
    return rules;
}

/* A regular expression for a key of :is, :contains or :matches, which may lie between `start` and
 * `end`. A wildcard at either end just lifts the anchor there. */
static char *expression_for(const WfSieveNode *test, const char *key, const char *start,
                            const char *end)
{
    gboolean wild = wf_sieve_has_tag(test, ":matches");
    gboolean anchored = !wf_sieve_has_tag(test, ":contains");
    GString *pattern = g_string_new(anchored && !(wild && *key == '*') ? start : "");
    for (const char *at = key + (wild ? strspn(key, "*") : 0); *at; at++) {
        if (wild && *at == '*' && !at[1])
            return g_string_free(pattern, FALSE);
        if (wild && (*at == '*' || *at == '?')) {
            g_string_append(pattern, *at == '*' ? ".*" : ".");
            continue;
        }
        at += wild && *at == '\\' && at[1];
        if (strchr("\\^$.|?*+()[]{}", *at))
            g_string_append_c(pattern, '\\');
        g_string_append_c(pattern, *at);
    }
    return g_string_free(g_string_append(pattern, anchored && pattern->len ? end : ""), FALSE);
}

/* `field` is a term's field, or "header:NAME=". */
static GPtrArray *by_expression(const WfSieveNode *test, const char *field, const char *key,
                                const char *start, const char *end)
{
    g_autofree char *expression =
        wf_sieve_has_tag(test, ":regex") ? g_strdup(key) : expression_for(test, key, start, end);
    if (!*expression)
        return NULL;
    g_autoptr(GString) escaped = g_string_new(NULL);
    for (const char *at = expression; *at; at++) {
        if (*at == '/' || (*at == '\\' && at[1]))
            g_string_append_c(escaped, *at == '/' ? '\\' : *at++);
        g_string_append_c(escaped, *at);
    }
    GPtrArray *rules = no_rules();
    add_rule(rules,
             g_strdup_printf("%s%s/%s/", field, strchr(field, ':') ? "" : ":", escaped->str));
    return rules;
}

static gboolean is_literal(const WfSieveNode *test)
{
    return !wf_sieve_has_tag(test, ":matches") && !wf_sieve_has_tag(test, ":regex");
}

static GPtrArray *by_address(const WfSieveNode *test, const char *field, const char *key)
{
    gboolean is_whole = g_str_equal(test->name, "address") && test->tags->len <= 2 &&
                        !wf_sieve_has_tag(test, ":contains") && is_literal(test);
    if (is_whole && g_regex_match_simple("^[\\w.+-]+@[\\w-]+(\\.[\\w-]+)+$", key, 0, 0)) {
        GPtrArray *rules = no_rules();
        add_rule(rules, g_strdup_printf("%s:%s", field, key));
        return rules;
    }
    if (wf_sieve_has_tag(test, ":user") || wf_sieve_has_tag(test, ":detail"))
        return by_expression(test, field, key, "", "");
    return by_expression(test, field, key, wf_sieve_has_tag(test, ":domain") ? "@" : "^",
                         wf_sieve_has_tag(test, ":localpart") ? "@" : "$");
}

/* The header as written has names, and angle brackets around its addresses. Our expressions see
 * only the address or the list's id, and of the names we keep only the sender's. */
static GPtrArray *by_written_header(const WfSieveNode *test, const char *field, const char *key)
{
    if (!is_literal(test) && strpbrk(key, "<> "))
        return NULL;
    const char *open = strrchr(key, '<');
    const char *start = open ? open + 1 : key;
    g_autofree char *inner = g_strndup(start, strcspn(start, ">"));
    gboolean is_address = open || (strpbrk(key, "@.") && !strchr(key, ' '));
    GPtrArray *rules = strchr(inner, ' ') ? no_rules() : by_expression(test, field, inner, "", "");
    if (is_address || !rules || (g_str_equal(field, "list") && rules->len))
        return rules;
    if (!g_str_equal(field, "from") || !is_literal(test))
        return either(rules, NULL);
    g_autofree char *name = g_strdelimit(g_strdup(key), "\"\\", ' ');
    add_rule(rules, g_strdup_printf("from:\"%s\"", g_strstrip(name)));
    return rules;
}

/* A new string, or NULL if no term looks where this test does. */
static char *field_for(const WfSieveNode *test, const char *header)
{
    static const char *const fields[][2] = {
        {"from", "from"}, {"to", "to"}, {"cc", "to"}, {"subject", "subject"}, {"list-id", "list"}};
    for (guint i = 0; i < G_N_ELEMENTS(fields); i++)
        if (g_ascii_strcasecmp(header, fields[i][0]) == 0)
            return g_strdup(fields[i][1]);
    return g_str_equal(test->name, "header") ? g_strdup_printf("header:%s=", header) : NULL;
}

static GPtrArray *by_key(const WfSieveNode *test, const char *field, const char *key)
{
    if (!field || strstr(key, "${") || strpbrk(key, "\r\n"))
        return NULL;
    if (g_str_equal(field, "subject") || g_str_equal(field, "body") || strchr(field, ':'))
        return by_expression(test, field, key, "^", "$");
    return g_str_equal(test->name, "address") ? by_address(test, field, key)
                                              : by_written_header(test, field, key);
}

static GPtrArray *by_keys(const WfSieveNode *test, const char *field)
{
    GPtrArray *rules = no_rules();
    for (const char *const *key = wf_sieve_list(test, 0); rules && *key; key++)
        rules = either(rules, by_key(test, field, *key));
    return rules;
}

static GPtrArray *by_test(const WfSieveNode *test)
{
    if (g_str_equal(test->name, "allof"))
        return wf_sieve_rules(test->tests);
    if (wf_sieve_has_tag(test, ":count") || wf_sieve_has_tag(test, ":value"))
        return NULL;
    if (g_str_equal(test->name, "body"))
        return by_keys(test, "body");

    GPtrArray *rules = no_rules();
    if (g_str_equal(test->name, "anyof")) {
        for (guint i = 0; rules && i < test->tests->len; i++)
            rules = either(rules, by_test(g_ptr_array_index(test->tests, i)));
    } else if (g_str_equal(test->name, "address") || g_str_equal(test->name, "header")) {
        for (const char *const *header = wf_sieve_list(test, 1); rules && *header; header++) {
            g_autofree char *field = field_for(test, *header);
            rules = either(rules, by_keys(test, field));
        }
    } else if (g_str_equal(test->name, "exists") && *wf_sieve_list(test, 0)) {
        add_rule(rules, g_strconcat("header:", *wf_sieve_list(test, 0), NULL));
    } else if (!g_str_equal(test->name, "false")) {
        g_clear_pointer(&rules, g_ptr_array_unref);
    }
    return rules;
}

GPtrArray *wf_sieve_rules(const GPtrArray *tests)
{
    GPtrArray *rules = NULL;
    for (guint i = 0; i < tests->len; i++)
        rules = both(rules, by_test(g_ptr_array_index(tests, i)));
    return rules;
}
