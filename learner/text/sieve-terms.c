/* Throughout this file, a set of rules is an array of GStrv, and NULL stands for any mail. */
#include "learner/text/sieve-terms.h"

#include "learner/mail/limits.h"
#include "learner/text/sieve-pattern.h"

#include <string.h>

#define DOMAIN "[\\w-]+(?:\\.[\\w-]+)+"
#define ADDRESS "[\\w.+-]+@" DOMAIN
#define NOT_ASCII "[^ -~]"

/* A character takes up to four bytes, and a header's value is cut only between characters. So one
 * that was cut has at least this many characters, if they are all ASCII and if they are not. */
#define CUT_ASCII_LEAST (WF_KEPT_HEADER_LENGTH_MAX - 4)
#define CUT_LEAST (CUT_ASCII_LEAST / 4)

static void free_rule(gpointer terms)
{
    g_strfreev(terms);
}

static GPtrArray *no_rules(void)
{
    return g_ptr_array_new_with_free_func(free_rule);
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

/* Takes `term`. */
static GPtrArray *one_rule(char *term)
{
    GStrv terms = g_new0(char *, 2);
    terms[0] = term;
    GPtrArray *rules = no_rules();
    g_ptr_array_add(rules, terms);
    return rules;
}

static gboolean matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_CASELESS | G_REGEX_DOLLAR_ENDONLY, 0);
}

/* `field` is all that comes before the expression in the term. */
static GPtrArray *by_pattern(const WfSieveNode *test, const char *field, const char *key,
                             const char *start, const char *end)
{
    g_autofree char *pattern = wf_sieve_pattern(test, key, start, end);
    return pattern ? one_rule(g_strdup_printf("%s/%s/", field, pattern)) : NULL;
}

static gboolean is_exact(const WfSieveNode *test)
{
    return !wf_sieve_has_tag(test, ":contains") && !wf_sieve_has_tag(test, ":matches") &&
           !wf_sieve_has_tag(test, ":regex");
}

static gboolean is_about_local_part(const WfSieveNode *test)
{
    return wf_sieve_has_tag(test, ":localpart") || wf_sieve_has_tag(test, ":user") ||
           wf_sieve_has_tag(test, ":detail");
}

/* Sieve sees an international domain in Punycode, as in xn--bcher-kva.example, and our expressions
 * see it in its own letters. This tells whether the key could match within such a label. */
static gboolean may_match_punycode(const WfSieveNode *test, const char *key)
{
    if (is_about_local_part(test))
        return FALSE;
    if (wf_sieve_has_tag(test, ":regex"))
        return TRUE;
    g_autofree char *wild =
        wf_sieve_has_tag(test, ":contains") ? g_strconcat("*", key, "*", NULL) : g_strdup(key);
    const char *at = strrchr(wild, '@');
    return matches("xn--|\\?|\\*[a-z0-9-]+([.*]|$)|(^|[.@])(x|xn|xn-)\\*", at ? at : wild);
}

static GPtrArray *by_address(const WfSieveNode *test, const char *field, const char *key)
{
    /* A term for a whole address or a whole domain knows both spellings of the domain. */
    gboolean is_domain = wf_sieve_has_tag(test, ":domain");
    if (is_exact(test) && !is_about_local_part(test) &&
        (is_domain ? matches("^(?=.*xn--)" DOMAIN "$", key) : matches("^" ADDRESS "$", key)))
        return one_rule(g_strconcat(field, key, NULL));

    /* Sieve and we differ in how we write an address that needs quotes. */
    if (strpbrk(key, "\" "))
        return NULL;
    GPtrArray *rules = NULL;
    if (wf_sieve_has_tag(test, ":localpart"))
        rules = by_pattern(test, field, key, "^\"?", "\"?@");
    else if (is_about_local_part(test))
        rules = by_pattern(test, field, key, "", "");
    else
        rules = by_pattern(test, field, key, is_domain ? "@" : "^", "$");
    if (may_match_punycode(test, key))
        return either(rules, one_rule(g_strconcat(field, "/@.*" NOT_ASCII "/", NULL)));
    return rules;
}

/* From, To and Cc as written also have people's names, in which any text can occur, and no
 * expression of ours sees those. So the key has to fix the header's last address, or have an "@",
 * which shows that the user means an address. Webmail programs write their filters in that way. */
static GPtrArray *by_written_address(const WfSieveNode *test, const char *field, const char *key)
{
    if (wf_sieve_has_tag(test, ":contains") && matches("^<?[\\w.+-]*@[\\w.-]*>?$", key)) {
        const char *start = key + (*key == '<');
        g_autofree char *part = g_strndup(start, strcspn(start, ">"));
        return by_address(test, field, part);
    }
    if (wf_sieve_has_tag(test, ":contains") || wf_sieve_has_tag(test, ":regex") ||
        !matches("^" ADDRESS "$|<" ADDRESS ">$", key))
        return NULL;
    const char *open = strrchr(key, '<');
    const char *address = open ? open + 1 : key;
    return one_rule(g_strdup_printf("%s%.*s", field, (int)strcspn(address, ">"), address));
}

static gboolean is_header_name(const char *name)
{
    return g_regex_match_simple("^[A-Za-z0-9_.-]+\\z", name, G_REGEX_RAW, 0);
}

/* Whether every match of the key lies in the part of a header's value that we keep. */
static gboolean is_found_early(const WfSieveNode *test, const char *key)
{
    const char *star = wf_sieve_has_tag(test, ":matches") ? strchr(key, '*') : NULL;
    return !wf_sieve_has_tag(test, ":contains") && !wf_sieve_has_tag(test, ":regex") &&
           !(star && star[1]) && strlen(key) < CUT_ASCII_LEAST;
}

/* We keep only the start of a long value, and the key could be in the rest. This rule is for mail
 * whose value may have been cut. A List-Id that is whole shows it by its closing bracket. */
static GPtrArray *by_cut_value(const char *header)
{
    if (g_ascii_strcasecmp(header, "list-id") == 0)
        return one_rule(g_strdup_printf("header:%s=/^(?!.*>$).{%d}/", header, CUT_LEAST));
    return one_rule(g_strdup_printf("header:%s=/.{%d}|^(?=.*" NOT_ASCII ").{%d}/", header,
                                    CUT_ASCII_LEAST, CUT_LEAST));
}

/* NULL for a header that has no addresses, or none that a term looks at. */
static const char *address_field(const char *header)
{
    if (g_ascii_strcasecmp(header, "to") == 0 || g_ascii_strcasecmp(header, "cc") == 0)
        return "to:";
    return g_ascii_strcasecmp(header, "from") == 0 ? "from:" : NULL;
}

/* Sets `may_be_cut` if the key could lie in a part of the header that we do not keep. */
static GPtrArray *by_key(const WfSieveNode *test, const char *header, const char *key,
                         gboolean *may_be_cut)
{
    if (!is_header_name(header) || !g_utf8_validate(key, -1, NULL) || strstr(key, "${"))
        return NULL;
    const char *addresses = address_field(header);
    if (g_str_equal(test->name, "address"))
        return addresses ? by_address(test, addresses, key) : NULL;
    if (addresses)
        return by_written_address(test, addresses, key);
    if (g_ascii_strcasecmp(header, "subject") == 0)
        return by_pattern(test, "subject:", key, "^", "$");
    *may_be_cut |= !is_found_early(test, key);
    g_autofree char *field = g_strdup_printf("header:%s=", header);
    return by_pattern(test, field, key, "^", "$");
}

static GPtrArray *by_keys(const WfSieveNode *test, const char *header)
{
    GPtrArray *rules = no_rules();
    gboolean may_be_cut = FALSE;
    for (const char *const *key = wf_sieve_list(test, 0); rules && *key; key++)
        rules = either(rules, by_key(test, header, *key, &may_be_cut));
    return may_be_cut ? either(rules, by_cut_value(header)) : rules;
}

/* Other tags and comparators make a test match what its key does not spell out, or look elsewhere,
 * as :mime does. */
static gboolean has_only_known_options(const WfSieveNode *test)
{
    static const char *const known[] = {":is",    ":contains",  ":matches", ":regex", ":comparator",
                                        ":all",   ":localpart", ":domain",  ":user",  ":detail",
                                        ":index", ":last",      NULL};
    for (guint i = 0; i < test->tags->len; i++)
        if (!g_strv_contains(known, g_ptr_array_index(test->tags, i)))
            return FALSE;
    const char *comparator = *wf_sieve_list(test, 2);
    return !comparator || g_ascii_strcasecmp(comparator, "i;ascii-casemap") == 0 ||
           g_ascii_strcasecmp(comparator, "i;octet") == 0;
}

/* No rule stands in for a test of the body. Sieve searches all of every text part, and we keep only
 * the start of the one that a reader sees. */
static GPtrArray *by_simple_test(const WfSieveNode *test)
{
    if (!has_only_known_options(test))
        return NULL;
    if (g_str_equal(test->name, "false"))
        return no_rules();
    const char *name = *wf_sieve_list(test, 0);
    if (g_str_equal(test->name, "exists") && name && is_header_name(name))
        return one_rule(g_strconcat("header:", name, NULL));
    if (!g_str_equal(test->name, "address") && !g_str_equal(test->name, "header"))
        return NULL;
    GPtrArray *rules = no_rules();
    for (const char *const *header = wf_sieve_list(test, 1); rules && *header; header++)
        rules = either(rules, by_keys(test, *header));
    return rules;
}

/* The rules for a simple test match more than it does, so their opposite would match less than its
 * failure does. That is why such a failure is left out. */
static GPtrArray *by_test(const WfSieveNode *test, gboolean fails)
{
    if (g_str_equal(test->name, "not") && test->tests->len == 1)
        return by_test(g_ptr_array_index(test->tests, 0), !fails);
    gboolean is_all = g_str_equal(test->name, "allof");
    if (!is_all && !g_str_equal(test->name, "anyof"))
        return fails ? NULL : by_simple_test(test);

    /* An allof fails if any of its tests does, and an anyof fails if all of them do. */
    gboolean needs_all = is_all != fails;
    GPtrArray *rules = needs_all ? NULL : no_rules();
    for (guint i = 0; i < test->tests->len; i++) {
        GPtrArray *next = by_test(g_ptr_array_index(test->tests, i), fails);
        rules = needs_all ? both(rules, next) : either(rules, next);
    }
    return rules;
}

GPtrArray *wf_sieve_rules(const GArray *conditions)
{
    GPtrArray *rules = NULL;
    for (guint i = 0; i < conditions->len; i++) {
        const WfSieveCondition *condition = &g_array_index(conditions, WfSieveCondition, i);
        rules = both(rules, by_test(condition->test, condition->fails));
    }
    return rules;
}
