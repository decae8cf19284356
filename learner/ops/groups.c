#include "learner/groups.h"

#include "learner/base/fold.h"
#include "learner/core/edit.h"
#include "learner/core/match-counts.h"
#include "learner/error.h"
#include "learner/similar.h"

#define NAME_CHARACTERS_MAX 100

typedef struct {
    WfEdit edit;
    const char *name;
    char **terms;
    WfGroupInfo *info;
} GroupEdit;

void wf_group_info_clear(WfGroupInfo *info)
{
    g_clear_pointer(&info->name, g_free);
    g_clear_pointer(&info->members, g_strfreev);
}

static gboolean term_uses(const WfTerm *term, const char *name)
{
    return g_strv_contains(wf_term_groups(term), name);
}

static gboolean rule_uses(const WfRule *rule, const char *name)
{
    for (guint i = 0; i < rule->terms->len; i++)
        if (term_uses(g_ptr_array_index(rule->terms, i), name))
            return TRUE;
    return FALSE;
}

/* A new array of WfKeyword, which borrow their terms. */
static GArray *keywords_using(const WfUserRules *user_rules, const char *name)
{
    GArray *keywords = g_array_new(FALSE, FALSE, sizeof(WfKeyword));
    for (guint i = 0; i < user_rules->keywords->len; i++)
        if (term_uses(g_array_index(user_rules->keywords, WfKeyword, i).term, name))
            g_array_append_val(keywords, g_array_index(user_rules->keywords, WfKeyword, i));
    return keywords;
}

static WfGroupInfo describe(const WfUserRules *user_rules, const WfUserRuleRecord *record)
{
    g_autoptr(GArray) keywords = keywords_using(user_rules, record->name);
    WfGroupInfo info = {g_strdup(record->name), g_strdupv(record->terms), keywords->len};
    for (guint i = 0; i < user_rules->rules->len; i++)
        info.uses += rule_uses(&g_array_index(user_rules->rules, WfRule, i), record->name);
    return info;
}

/* The name may be typed as it is used, with "group:" before it. */
static char *clean_name(const char *typed, GError **error)
{
    g_autofree char *line =
        g_utf8_validate(typed, -1, NULL) ? wf_squeeze_spaces(wf_fold_line(typed)) : g_strdup("");
    char *name = g_strchug(line + (g_str_has_prefix(line, "group:") ? strlen("group:") : 0));
    if (*name && g_utf8_strlen(name, -1) <= NAME_CHARACTERS_MAX)
        return g_strdup(name);
    wf_fail(error, WF_ERROR_USAGE, "a group's name is from 1 to %d characters of UTF-8",
            NAME_CHARACTERS_MAX);
    return NULL;
}

/* Its place among the records, which is their number if there is no such group. */
static guint find_record(const GArray *records, const char *name)
{
    g_autofree char *wanted = wf_fold_name(name);
    for (guint i = 0; i < records->len; i++) {
        g_autofree char *key = wf_fold_name(g_array_index(records, WfUserRuleRecord, i).name);
        if (g_str_equal(key, wanted))
            return i;
    }
    return records->len;
}

/* Keywords that use the group now match other mail, so their records are counted again. */
static gboolean save(WfSnapshot *snapshot, const GArray *records, const char *name, GError **error)
{
    if (!wf_user_rule_records_save(snapshot->txn, WF_TABLE_GROUPS, records, error) ||
        !wf_user_rules_reload(snapshot, error))
        return FALSE;
    g_autoptr(GArray) keywords = keywords_using(wf_snapshot_user_rules(snapshot), name);
    g_autoptr(GArray) counted = wf_match_counts_of_keywords(snapshot, keywords, error);
    return counted != NULL;
}

static gboolean apply_add(WfEdit *edit, WfSnapshot *snapshot, GError **error)
{
    GroupEdit *self = (GroupEdit *)edit;
    g_autofree char *name = clean_name(self->name, error);
    g_autoptr(GPtrArray) added =
        name ? wf_user_rules_parse_new(snapshot, self->terms, error) : NULL;
    if (!added)
        return FALSE;
    g_autoptr(GArray) records = wf_user_rule_records_load(snapshot->txn, WF_TABLE_GROUPS);
    guint place = find_record(records, name);
    if (place == records->len) {
        WfUserRuleRecord fresh = {WF_NO_FOLDER, 0, g_strdup(name), g_new0(char *, 1)};
        g_array_append_val(records, fresh);
    }
    WfUserRuleRecord *record = &g_array_index(records, WfUserRuleRecord, place);

    g_auto(GStrv) texts = wf_terms_texts(added);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)record->terms);
    g_strv_builder_addv(builder, (const char **)texts);
    g_auto(GStrv) all = g_strv_builder_end(builder);
    g_autoptr(GPtrArray) members = wf_user_rules_parse(snapshot, all, error);
    if (!members)
        return FALSE;
    g_strfreev(record->terms);
    record->terms = wf_terms_texts(members);
    if (!save(snapshot, records, record->name, error))
        return FALSE;
    *self->info = describe(wf_snapshot_user_rules(snapshot), record);
    edit->description = wf_edit_describe("group add", record->name, texts);
    return TRUE;
}

gboolean wf_group_add(WfMailbox *mailbox, const char *name, char **terms, WfGroupInfo *info,
                      WfPreview *preview, GError **error)
{
    GroupEdit self = {{.apply = apply_add}, name, terms, info};
    return wf_edit_run(&self.edit, mailbox, preview, error);
}

static gboolean fail_no_member(const WfUserRuleRecord *record, const char *text, GError **error)
{
    const char *meant = wf_similar_name(text, (const char *const *)record->terms);
    if (meant)
        return wf_fail(error, WF_ERROR_USAGE, "'%s' is not in the group \"%s\"; did you mean '%s'?",
                       text, record->name, meant);
    return wf_fail(error, WF_ERROR_USAGE, "'%s' is not in the group \"%s\"", text, record->name);
}

/* A new list of the members that stay. With no `texts`, none does. */
static GStrv members_without(WfSnapshot *snapshot, const WfUserRuleRecord *record, char **texts,
                             GError **error)
{
    if (!*texts)
        return g_new0(char *, 1);
    g_autoptr(GPtrArray) going = wf_user_rules_parse(snapshot, texts, error);
    g_autoptr(GPtrArray) members =
        going ? wf_user_rules_parse(snapshot, record->terms, error) : NULL;
    if (!members)
        return NULL;
    for (guint i = 0; i < going->len; i++) {
        const WfTerm *term = g_ptr_array_index(going, i);
        guint place = 0;
        if (!g_ptr_array_find_with_equal_func(members, term, (GEqualFunc)wf_term_equal, &place)) {
            fail_no_member(record, wf_term_text(term), error);
            return NULL;
        }
        g_ptr_array_remove_index(members, place);
    }
    return wf_terms_texts(members);
}

static gboolean apply_remove(WfEdit *edit, WfSnapshot *snapshot, GError **error)
{
    GroupEdit *self = (GroupEdit *)edit;
    g_autofree char *name = clean_name(self->name, error);
    if (!name || !wf_groups_find(wf_snapshot_user_rules(snapshot)->groups, name, error))
        return FALSE;
    g_autoptr(GArray) records = wf_user_rule_records_load(snapshot->txn, WF_TABLE_GROUPS);
    guint place = find_record(records, name);
    WfUserRuleRecord *record = &g_array_index(records, WfUserRuleRecord, place);
    GStrv staying = members_without(snapshot, record, self->terms, error);
    if (!staying)
        return FALSE;
    g_strfreev(record->terms);
    record->terms = staying;
    *self->info = describe(wf_snapshot_user_rules(snapshot), record);
    edit->description = wf_edit_describe("group remove", record->name, self->terms);
    g_autoptr(GArray) keywords = keywords_using(wf_snapshot_user_rules(snapshot), record->name);
    if (wf_keywords_count_ignored(keywords) > 0)
        snapshot->replay = WF_REPLAY_ALWAYS;
    if (*staying)
        return save(snapshot, records, record->name, error);

    g_array_remove_index(records, place);
    if (save(snapshot, records, self->info->name, NULL))
        return TRUE;
    return wf_fail(error, WF_ERROR_USAGE,
                   "the group \"%s\" cannot go while %s uses it; remove that first",
                   self->info->name, self->info->uses ? "a keyword or rule" : "another group");
}

gboolean wf_group_remove(WfMailbox *mailbox, const char *name, char **terms, WfGroupInfo *info,
                         WfPreview *preview, GError **error)
{
    GroupEdit self = {{.apply = apply_remove}, name, terms, info};
    return wf_edit_run(&self.edit, mailbox, preview, error);
}

GArray *wf_groups_list(WfMailbox *mailbox, GError **error)
{
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(mailbox, WF_TXN_READ, error);
    if (!snapshot)
        return NULL;
    g_autoptr(GArray) records = wf_user_rule_records_load(snapshot->txn, WF_TABLE_GROUPS);
    g_autoptr(GArray) infos = g_array_new(FALSE, FALSE, sizeof(WfGroupInfo));
    g_array_set_clear_func(infos, (GDestroyNotify)wf_group_info_clear);
    for (guint i = 0; i < records->len; i++) {
        WfGroupInfo info = describe(wf_snapshot_user_rules(snapshot),
                                    &g_array_index(records, WfUserRuleRecord, i));
        g_array_append_val(infos, info);
    }
    return wf_txn_check(snapshot->txn, error) ? g_steal_pointer(&infos) : NULL;
}
