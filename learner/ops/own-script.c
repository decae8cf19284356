#include "learner/own-script.h"

#include "learner/address.h"
#include "learner/core/edit.h"
#include "learner/core/mailbox-private.h"
#include "learner/core/user-rules.h"
#include "learner/error.h"
#include "learner/ops/own-script.h"
#include "learner/phrasing.h"
#include "learner/sieve.h"
#include "learner/text/sieve-keeps.h"

#include <jansson.h>

#define COPY_FILE "own.sieve"

/* Pigeonhole's own limit on the scripts that one may include. */
#define INCLUDES_MAX 255

/* A script that would take more rules than this is better changed to say `fileinto "INBOX"`. */
#define RULES_MAX 2000

void wf_overrides_clear(WfOverrides *overrides)
{
    g_clear_pointer(&overrides->rules, g_ptr_array_unref);
    g_clear_pointer(&overrides->tests, g_ptr_array_unref);
}

static char *fetch_one(WfDoveadm *doveadm, const char *name, GError **error)
{
    g_autofree char *output = wf_doveadm_ask_text(doveadm, WF_QUERY_SCRIPT, name, error);
    if (!output)
        return NULL;
    json_t *rows = json_loads(output, 0, NULL);
    char *script =
        g_strdup(json_string_value(json_object_get(json_array_get(rows, 0), "sieve script")));
    json_decref(rows);
    if (!script)
        wf_fail(error, WF_ERROR_IO, "cannot make sense of the Sieve script that doveadm printed");
    return script;
}

/* Adds to `names` the personal scripts that this one includes, and that are not there yet. */
static void note_includes(const char *script, GPtrArray *names)
{
    g_autoptr(GPtrArray) commands = wf_sieve_parse(script, NULL);
    g_autoptr(GPtrArray) includes = g_ptr_array_new();
    if (commands)
        wf_sieve_find(commands, "include", includes);
    for (guint i = 0; i < includes->len && names->len <= INCLUDES_MAX; i++) {
        const WfSieveNode *include = g_ptr_array_index(includes, i);
        const char *name = *wf_sieve_list(include, 0);
        if (name && !wf_sieve_has_tag(include, ":global") &&
            !g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
            g_ptr_array_add(names, g_strdup(name));
    }
}

/* The script that `list` marks as active, or else the file that Dovecot runs without listing it. */
static char *fetch_active(WfDoveadm *doveadm, const char *list, GError **error)
{
    g_auto(GStrv) lines = g_strsplit(list, "\n", -1);
    for (GStrv line = lines; *line; line++) {
        if (g_str_has_suffix(*line, " ACTIVE")) {
            g_autofree char *name = g_strndup(*line, strlen(*line) - strlen(" ACTIVE"));
            return fetch_one(doveadm, name, error);
        }
    }
    g_autoptr(GError) problem = NULL;
    char *script = wf_doveadm_ask_text(doveadm, WF_QUERY_SCRIPT_FILE, "", &problem);
    if (!script)
        wf_fail(error, WF_ERROR_NO_INPUT, "%s", problem->message);
    return script;
}

static char *with_includes(WfDoveadm *doveadm, const char *active)
{
    GString *all = g_string_new(NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    note_includes(active, names);
    /* Earlier copies have this block too. A copy that differs would bring back rules that the user
     * has removed. */
    g_string_append_printf(all, "if true {\n%s\n}\n", active);
    for (guint i = 0; i < names->len; i++) {
        /* An included script may be optional, and missing. */
        g_autofree char *script = fetch_one(doveadm, names->pdata[i], NULL);
        if (!script)
            continue;
        note_includes(script, names);
        wf_sieve_append_included(all, names->pdata[i], script);
    }
    return g_string_free(all, FALSE);
}

char *wf_own_script_fetch(WfDoveadm *doveadm, GError **error)
{
    g_autoptr(GError) problem = NULL;
    g_autofree char *list = wf_doveadm_ask_text(doveadm, WF_QUERY_SCRIPTS, "", &problem);
    if (g_error_matches(problem, WF_ERROR, WF_ERROR_USAGE))
        return g_strdup("");
    /* Dovecot 2.4 fails to list the scripts if its settings name one file for them, so after such
     * a failure we still look for that file. */
    g_autofree char *active = NULL;
    if (list || g_error_matches(problem, WF_ERROR, WF_ERROR_IO)) {
        active = fetch_active(doveadm, list ? list : "", error);
        if (!active)
            return NULL;
    }
    if (active && *active)
        return with_includes(doveadm, active);
    if (list)
        return g_strdup("");
    g_propagate_error(error, g_steal_pointer(&problem));
    return NULL;
}

static char *copy_path(const WfMailbox *mailbox)
{
    g_autofree char *directory = wf_address_store_path(mailbox->settings, wf_mailbox_name(mailbox));
    return g_build_filename(directory, COPY_FILE, NULL);
}

static char *read_copy(const WfMailbox *mailbox)
{
    g_autofree char *path = copy_path(mailbox);
    char *script = NULL;
    return g_file_get_contents(path, &script, NULL, NULL) ? script : g_strdup("");
}

/* Whether an inbox rule asks for no more than these terms do. */
static gboolean is_kept(const GArray *rules, const GPtrArray *terms)
{
    for (guint i = 0; i < rules->len; i++) {
        const WfRule *rule = &g_array_index(rules, WfRule, i);
        gboolean covers = rule->folder == WF_INBOX_ID;
        for (guint j = 0; covers && j < rule->terms->len; j++)
            covers = wf_terms_have(terms, g_ptr_array_index(rule->terms, j));
        if (covers)
            return TRUE;
    }
    return FALSE;
}

static void free_terms(gpointer terms)
{
    g_strfreev(terms);
}

static gboolean same_terms(gconstpointer a, gconstpointer b)
{
    return g_strv_equal(a, b);
}

/* FALSE if one of the keep's rules is none that we could store. */
static gboolean find_missing(WfSnapshot *snapshot, const WfSieveKeep *keep, GPtrArray *missing)
{
    for (guint i = 0; keep->rules && i < keep->rules->len; i++) {
        if (missing->len >= RULES_MAX)
            return FALSE;
        g_autoptr(GPtrArray) terms = wf_user_rules_parse(snapshot, keep->rules->pdata[i], NULL);
        if (!terms)
            return FALSE;
        g_auto(GStrv) texts = wf_terms_texts(terms);
        if (!is_kept(wf_snapshot_user_rules(snapshot)->rules, terms) &&
            !g_ptr_array_find_with_equal_func(missing, texts, same_terms, NULL))
            g_ptr_array_add(missing, g_steal_pointer(&texts));
    }
    return keep->rules != NULL;
}

static void find_overrides(WfSnapshot *snapshot, const char *script, WfOverrides *overrides)
{
    overrides->rules = g_ptr_array_new_with_free_func(free_terms);
    overrides->tests = g_ptr_array_new_with_free_func(g_free);
    /* Dovecot cannot run a script with a fault either, and then runs none after it. */
    g_autoptr(GArray) keeps = wf_sieve_keeps(script, NULL);
    for (guint i = 0; keeps && i < keeps->len; i++) {
        const WfSieveKeep *keep = &g_array_index(keeps, WfSieveKeep, i);
        if (!find_missing(snapshot, keep, overrides->rules))
            g_ptr_array_add(overrides->tests, g_strdup(keep->test));
    }
}

gboolean wf_own_script_overrides(WfMailbox *mailbox, const char *script, WfOverrides *overrides,
                                 GError **error)
{
    g_autofree char *copy = script ? NULL : read_copy(mailbox);
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(mailbox, WF_TXN_READ, error);
    if (snapshot)
        find_overrides(snapshot, script ? script : copy, overrides);
    return snapshot != NULL;
}

gboolean wf_overrides_refuse(const WfOverrides *overrides, GError **error)
{
    if (overrides->tests->len)
        return wf_fail(error, WF_ERROR_USAGE,
                       "filing would move mail that your mail filter keeps in the inbox (%s); make "
                       "that filter move it to the inbox instead, with fileinto \"INBOX\"",
                       (const char *)g_ptr_array_index(overrides->tests, 0));
    if (!overrides->rules->len)
        return TRUE;
    g_autofree char *first = g_strjoinv(" ", g_ptr_array_index(overrides->rules, 0));
    guint count = overrides->rules->len;
    return wf_fail_hint(error, WF_ERROR_USAGE,
                        "\"whyfolder filing on --add-rules\" adds what is needed",
                        "filing would move mail that your mail filter keeps in the inbox; it takes "
                        "%u rule%s for the inbox to keep it there%s %s",
                        count, wf_plural(count), count == 1 ? ":" : ", starting with", first);
}

gboolean wf_own_script_allows_filing(const WfMailbox *mailbox, WfSnapshot *snapshot, GError **error)
{
    g_autofree char *script = read_copy(mailbox);
    g_auto(WfOverrides) overrides = {0};
    find_overrides(snapshot, script, &overrides);
    return wf_overrides_refuse(&overrides, error);
}

typedef struct {
    WfEdit edit;
    const GPtrArray *rules;
} RulesEdit;

static gboolean apply_rules(WfEdit *edit, WfSnapshot *snapshot, GError **error)
{
    const GPtrArray *rules = ((RulesEdit *)edit)->rules;
    g_autoptr(GArray) records = wf_user_rule_records_load(snapshot->txn, WF_TABLE_RULES);
    for (guint i = 0; i < rules->len; i++) {
        WfUserRuleRecord record = {.folder = WF_INBOX_ID, .terms = g_strdupv(rules->pdata[i])};
        g_array_insert_val(records, i, record);
    }
    edit->description = g_strdup_printf("Added %u inbox rule%s from your mail filter", rules->len,
                                        wf_plural(rules->len));
    return wf_user_rule_records_save(snapshot->txn, WF_TABLE_RULES, records, error) &&
           wf_user_rules_reload(snapshot, error);
}

gboolean wf_own_script_add_rules(WfMailbox *mailbox, const WfOverrides *overrides, GError **error)
{
    RulesEdit self = {{.apply = apply_rules}, overrides->rules};
    return !overrides->rules->len || wf_edit_run(&self.edit, mailbox, NULL, error);
}

/* What is missing while filing is on, and nothing while it is off. */
static gboolean find_pressing(WfMailbox *mailbox, const char *script, WfOverrides *overrides,
                              GError **error)
{
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(mailbox, WF_TXN_READ, error);
    if (snapshot)
        find_overrides(snapshot, snapshot->options.filing ? script : "", overrides);
    return snapshot != NULL;
}

gboolean wf_own_script_update(WfMailbox *mailbox, const char *script, guint *added, GError **error)
{
    *added = 0;
    g_autofree char *copy = read_copy(mailbox);
    if (!wf_mailbox_is_enrolled(mailbox) || g_str_equal(copy, script))
        return TRUE;
    g_auto(WfOverrides) overrides = {0};
    if (!find_pressing(mailbox, script, &overrides, error) ||
        !wf_own_script_add_rules(mailbox, &overrides, error))
        return FALSE;
    *added = overrides.rules->len;
    g_autofree char *path = copy_path(mailbox);
    return g_file_set_contents_full(path, script, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, error);
}
