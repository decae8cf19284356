#include "learner/text/sieve-keeps.h"

#include "learner/text/sieve-terms.h"

/* Sieve has no command of this name. Its block holds an included script. */
#define INCLUDED "included"

/* A script is read again wherever it is included, so a few small ones could take very long. */
#define INCLUDE_DEPTH_MAX 32
#define INCLUDED_BYTES_MAX WF_SIEVE_BYTES_MAX

/* Each failed branch of a long chain would add a term to the rules of all that follow it. */
#define CONDITIONS_MAX 8

typedef struct {
    const char *script;
    GHashTable *included; /* a script's name -> its INCLUDED node */
    GPtrArray *open;      /* the INCLUDED nodes that we are in */
    gsize included_bytes; /* of the included scripts that were read, each as often as it was */
    GArray *conditions;   /* WfSieveCondition: those of the blocks that we are in */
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

/* Whether the mail that fails this test, or passes it if `fails` is false, has to have something in
 * particular. Mail that only has to lack something is simply the remaining mail. */
static gboolean singles_out(const WfSieveNode *test, gboolean fails)
{
    if (IS_ONE_OF(test, "not") && test->tests->len == 1)
        return singles_out(g_ptr_array_index(test->tests, 0), !fails);
    if (!IS_ONE_OF(test, "allof", "anyof"))
        return !fails && !IS_ONE_OF(test, "true");
    guint count = 0;
    for (guint i = 0; i < test->tests->len; i++)
        count += singles_out(g_ptr_array_index(test->tests, i), fails);
    return IS_ONE_OF(test, "allof") != fails ? count > 0 : count == test->tests->len;
}

/* Takes `rules`. */
static void add_keep(const Walk *walk, const WfSieveNode *shown, GPtrArray *rules)
{
    g_autofree char *text =
        g_utf8_make_valid(walk->script + shown->start, (gssize)(shown->end - shown->start));
    g_autoptr(GRegex) blanks = g_regex_new("\\s+", 0, 0, NULL);
    WfSieveKeep keep = {g_regex_replace_literal(blanks, text, -1, 0, " ", 0, NULL), rules};
    g_array_append_val(walk->keeps, keep);
}

static void add_condition(const Walk *walk, const WfSieveNode *test, gboolean fails)
{
    WfSieveCondition condition = {test, fails};
    g_array_append_val(walk->conditions, condition);
}

static void walk_block(Walk *walk, const GPtrArray *commands, Effects effects);

/* FALSE if we do not have the script, and so cannot tell what it does. */
static gboolean walk_include(Walk *walk, const WfSieveNode *command, Effects effects)
{
    const char *name = *wf_sieve_list(command, 0);
    if (!name || wf_sieve_has_tag(command, ":global"))
        return FALSE;
    WfSieveNode *script = g_hash_table_lookup(walk->included, name);
    if (!script)
        return wf_sieve_has_tag(command, ":optional");
    if (g_ptr_array_find(walk->open, script, NULL) || walk->included_bytes > INCLUDED_BYTES_MAX)
        return TRUE;

    walk->included_bytes += script->block_end - script->start;
    if (walk->included_bytes > INCLUDED_BYTES_MAX || walk->open->len == INCLUDE_DEPTH_MAX) {
        add_keep(walk, command, NULL);
        return TRUE;
    }
    g_ptr_array_add(walk->open, script);
    walk_block(walk, script->block, effects);
    g_ptr_array_remove_index(walk->open, walk->open->len - 1);
    return TRUE;
}

/* A branch also needs the branches before it to have failed. That is left out unless it singles
 * some mail out, which can only make the rules match more. The condition that this leaves behind is
 * for the branches that follow. */
static void walk_branch(Walk *walk, const WfSieveNode *command, Effects effects)
{
    const WfSieveNode *test = command->tests->len ? g_ptr_array_index(command->tests, 0) : NULL;
    guint before = walk->conditions->len;
    if (test && !is_always(test))
        add_condition(walk, test, FALSE);
    walk_block(walk, command->block, effects);
    g_array_set_size(walk->conditions, before);
    if (test && singles_out(test, TRUE) && before < CONDITIONS_MAX)
        add_condition(walk, test, TRUE);
}

static void walk_block(Walk *walk, const GPtrArray *commands, Effects effects)
{
    guint outer = walk->conditions->len;
    gboolean stopped = FALSE;
    gboolean returned = FALSE;
    for (guint i = 0; i < commands->len && !stopped && !returned; i++) {
        const WfSieveNode *command = g_ptr_array_index(commands, i);
        Effects inherited = {FALSE, effects.taken, effects.flagged};
        if (!IS_ONE_OF(command, "elsif", "else"))
            g_array_set_size(walk->conditions, outer);
        if (IS_ONE_OF(command, "keep")) {
            effects.kept = TRUE;
        } else if (IS_ONE_OF(command, "stop", "return")) {
            /* In the active script itself, `return` means the same as `stop`. */
            returned = IS_ONE_OF(command, "return") && walk->open->len;
            stopped = !returned;
        } else if (IS_ONE_OF(command, "addflag", "setflag", "removeflag")) {
            /* With a second string, the flags go into a variable and not onto the message. */
            if (command->lists->len == 1)
                effects.flagged = !IS_ONE_OF(command, "removeflag") && **wf_sieve_list(command, 0);
        } else if (IS_ONE_OF(command, "fileinto", "redirect", "discard", "reject", "ereject")) {
            effects.taken |= !wf_sieve_has_tag(command, ":copy");
        } else if (IS_ONE_OF(command, "include")) {
            effects.kept |= !walk_include(walk, command, inherited);
        } else if (!IS_ONE_OF(command, INCLUDED)) {
            walk_branch(walk, command, inherited);
        }
    }
    g_array_set_size(walk->conditions, outer);
    if (outer && !effects.flagged && (effects.kept || (stopped && !effects.taken)))
        add_keep(walk, g_array_index(walk->conditions, WfSieveCondition, outer - 1).test,
                 wf_sieve_rules(walk->conditions));
}

void wf_sieve_append_included(GString *script, const char *name, const char *included)
{
    g_autoptr(GString) escaped = g_string_new(name);
    g_string_replace(escaped, "\\", "\\\\", 0);
    g_string_replace(escaped, "\"", "\\\"", 0);
    g_string_append_printf(script, INCLUDED " \"%s\" {\n%s\n}\n", escaped->str, included);
}

GArray *wf_sieve_keeps(const char *script, GError **error)
{
    g_autoptr(GPtrArray) commands = wf_sieve_parse(script, error);
    if (!commands)
        return NULL;
    g_autoptr(GHashTable) included = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < commands->len; i++) {
        WfSieveNode *command = g_ptr_array_index(commands, i);
        if (IS_ONE_OF(command, INCLUDED) && command->lists->len)
            g_hash_table_insert(included, (gpointer)*wf_sieve_list(command, 0), command);
    }
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    g_autoptr(GArray) conditions = g_array_new(FALSE, FALSE, sizeof(WfSieveCondition));
    Walk walk = {.script = script,
                 .included = included,
                 .open = open,
                 .conditions = conditions,
                 .keeps = g_array_new(FALSE, FALSE, sizeof(WfSieveKeep))};
    g_array_set_clear_func(walk.keeps, clear_keep);
    walk_block(&walk, commands, (Effects){0});
    return walk.keeps;
}
