#include "learner/text/sieve-keeps.h"

#include "learner/text/sieve-terms.h"

typedef struct {
    const char *script;
    GPtrArray *tests; /* those of the blocks that we are in */
    GArray *keeps;
} Walk;

/* What the commands so far have done to the message. */
typedef struct {
    gboolean kept, taken, flagged;
} Effects;

static void clear_keep(gpointer data)
{
    WfSieveKeep *keep = data;
    g_free(keep->test);
    g_clear_pointer(&keep->rules, g_ptr_array_unref);
}

static gboolean is_one_of(const WfSieveNode *node, const char *const *names)
{
    return g_strv_contains(names, node->name);
}

#define IS_ONE_OF(node, ...) is_one_of(node, (const char *const[]){__VA_ARGS__, NULL})

/* Filter editors write "true", "allof (true)" and the like for a rule with no condition. */
static gboolean is_always(const WfSieveNode *test)
{
    if (IS_ONE_OF(test, "allof", "anyof") && test->tests->len == 1)
        return is_always(g_ptr_array_index(test->tests, 0));
    return IS_ONE_OF(test, "true");
}

static void add_keep(const Walk *walk)
{
    const WfSieveNode *test = g_ptr_array_index(walk->tests, walk->tests->len - 1);
    g_autofree char *text =
        g_utf8_make_valid(walk->script + test->start, (gssize)(test->end - test->start));
    g_autoptr(GRegex) blanks = g_regex_new("\\s+", 0, 0, NULL);
    WfSieveKeep keep = {g_regex_replace_literal(blanks, text, -1, 0, " ", 0, NULL),
                        wf_sieve_rules(walk->tests)};
    g_array_append_val(walk->keeps, keep);
}

/* A branch also needs the branches before it to have failed. That is left out, which can only make
 * its rules match more. */
static void walk_block(const Walk *walk, const GPtrArray *commands, Effects effects)
{
    gboolean stopped = FALSE;
    for (guint i = 0; i < commands->len && !stopped; i++) {
        const WfSieveNode *command = g_ptr_array_index(commands, i);
        WfSieveNode *test = command->tests->len ? g_ptr_array_index(command->tests, 0) : NULL;
        if (IS_ONE_OF(command, "keep")) {
            effects.kept = TRUE;
        } else if (IS_ONE_OF(command, "stop")) {
            stopped = TRUE;
        } else if (IS_ONE_OF(command, "addflag", "setflag")) {
            /* With a second string, the flags go into a variable and not onto the message. */
            effects.flagged |= command->lists->len == 1;
        } else if (IS_ONE_OF(command, "fileinto", "redirect", "discard", "reject", "ereject")) {
            effects.taken |= !wf_sieve_has_tag(command, ":copy");
        } else if (command->block->len) {
            gboolean conditional = test && !is_always(test);
            if (conditional)
                g_ptr_array_add(walk->tests, test);
            walk_block(walk, command->block, (Effects){FALSE, effects.taken, effects.flagged});
            if (conditional)
                g_ptr_array_remove_index(walk->tests, walk->tests->len - 1);
        }
    }
    if (walk->tests->len && !effects.flagged && (effects.kept || (stopped && !effects.taken)))
        add_keep(walk);
}

GArray *wf_sieve_keeps(const char *script, GError **error)
{
    g_autoptr(GPtrArray) commands = wf_sieve_parse(script, error);
    if (!commands)
        return NULL;
    g_autoptr(GPtrArray) tests = g_ptr_array_new();
    const Walk walk = {script, tests, g_array_new(FALSE, FALSE, sizeof(WfSieveKeep))};
    g_array_set_clear_func(walk.keeps, clear_keep);
    walk_block(&walk, commands, (Effects){0});
    return walk.keeps;
}
