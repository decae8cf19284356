#include "learner/rules.h"

#include "learner/core/edit.h"
#include "learner/core/targets.h"
#include "learner/error.h"
#include "learner/ops/edits.h"
#include "learner/ops/rule-info.h"
#include "learner/ops/rule-order.h"

typedef struct {
    WfEdit edit;
    const char *folder;    /* to add */
    char **terms;          /* likewise */
    const WfDigest *about; /* likewise; may be NULL */
    char **numbers;        /* to remove, or to move and where */
    WfRuleReport *report;
} RuleEdit;

void wf_rule_report_clear(WfRuleReport *report)
{
    g_clear_pointer(&report->rules, g_array_unref);
    g_clear_pointer(&report->was, g_free);
    g_clear_pointer(&report->near, g_free);
}

/* The rules whose places are `wanted`, or all for NULL. */
static GArray *describe(WfSnapshot *snapshot, const guint8 *wanted, GError **error)
{
    const GArray *rules = wf_snapshot_user_rules(snapshot)->rules;
    g_autoptr(WfMatchCounts) matches =
        wf_match_counts_new(snapshot, rules, WF_TRACK_RECORD_MESSAGES, error);
    if (!matches)
        return NULL;
    GArray *infos = wf_rule_infos_new();
    for (guint i = 0; i < rules->len; i++)
        if (!wanted || wanted[i])
            wf_rule_infos_add(infos, snapshot, matches, i, i + 1);
    return infos;
}

static gboolean save(WfSnapshot *snapshot, const GArray *records, GError **error)
{
    return wf_user_rule_records_save(snapshot->txn, WF_TABLE_RULES, records, error) &&
           wf_user_rules_reload(snapshot, error);
}

static gboolean save_and_report(WfSnapshot *snapshot, const GArray *records, guint place,
                                WfRuleReport *report, GError **error)
{
    g_autofree guint8 *wanted = g_new0(guint8, records->len);
    wanted[place] = TRUE;
    report->rules = save(snapshot, records, error) ? describe(snapshot, wanted, error) : NULL;
    return report->rules != NULL;
}

static gboolean has_terms(const WfRule *rule, const GPtrArray *terms)
{
    for (guint i = 0; i < terms->len; i++)
        if (!wf_terms_have(rule->terms, g_ptr_array_index(terms, i)))
            return FALSE;
    return rule->terms->len == terms->len;
}

static void move_record(GArray *records, guint from, guint to)
{
    WfUserRuleRecord moved = g_array_index(records, WfUserRuleRecord, from);
    g_array_index(records, WfUserRuleRecord, from) = (WfUserRuleRecord){0};
    g_array_remove_index(records, from);
    g_array_insert_val(records, to, moved);
}

static gboolean apply_add(WfEdit *edit, WfSnapshot *snapshot, GError **error)
{
    RuleEdit *self = (RuleEdit *)edit;
    self->report->near = g_strdup(wf_target_near(snapshot, self->folder));
    self->report->new_folder = wf_target_is_new(snapshot, self->folder);
    const WfFolder *folder = wf_target_ensure_for_rule(snapshot, self->folder, error);
    g_autoptr(GPtrArray) terms =
        folder ? wf_user_rules_parse_new(snapshot, self->terms, error) : NULL;
    if (!terms)
        return FALSE;

    /* A second rule with the same terms could never fire, so the first one is changed. */
    const GArray *rules = wf_snapshot_user_rules(snapshot)->rules;
    g_autoptr(GArray) records = wf_user_rule_records_load(snapshot->txn, WF_TABLE_RULES);
    guint place = 0;
    while (place < rules->len && !has_terms(&g_array_index(rules, WfRule, place), terms))
        place++;
    if (place == records->len) {
        WfUserRuleRecord fresh = {.folder = WF_NO_FOLDER, .terms = wf_terms_texts(terms)};
        g_array_append_val(records, fresh);
    }
    WfUserRuleRecord *record = &g_array_index(records, WfUserRuleRecord, place);
    self->report->unchanged = record->folder == folder->id;
    if (!self->report->unchanged)
        self->report->was = g_strdup(wf_folders_name(snapshot->folders, record->folder));
    record->folder = folder->id;
    edit->description = wf_edit_describe("rule add", folder->name, record->terms);
    guint wanted = place;
    if (!wf_txn_check(snapshot->txn, error) ||
        !wf_rule_find_place(snapshot, &(WfRule){folder->id, terms}, self->about, &wanted, error))
        return FALSE;
    move_record(records, place, wanted);
    self->report->went_ahead = wanted < place;
    self->report->unchanged &= wanted == place;
    return save_and_report(snapshot, records, wanted, self->report, error);
}

gboolean wf_rule_add_step(WfSnapshot *snapshot, const char *folder, char **terms,
                          const WfDigest *about, WfRuleReport *report, char **description,
                          GError **error)
{
    RuleEdit self = {.folder = folder, .terms = terms, .about = about, .report = report};
    gboolean applied = apply_add(&self.edit, snapshot, error);
    *description = self.edit.description;
    return applied;
}

gboolean wf_rule_add(WfMailbox *mailbox, const char *folder, char **terms, const WfDigest *about,
                     WfRuleReport *report, WfPreview *preview, GError **error)
{
    RuleEdit self = {
        {.apply = apply_add}, .folder = folder, .terms = terms, .about = about, .report = report};
    return wf_edit_run(&self.edit, mailbox, preview, error);
}

/* `typed` is a rule's id or its number. */
static gboolean find_place(WfSnapshot *snapshot, const char *typed, guint *place, GError **error)
{
    const GArray *rules = wf_snapshot_user_rules(snapshot)->rules;
    guint count = rules->len;
    g_autofree char *name = g_strstrip(g_strdup(typed));
    for (*place = 0; *place < count; ++*place) {
        g_autofree char *id = wf_rule_id(&g_array_index(rules, WfRule, *place));
        if (g_ascii_strcasecmp(id, name) == 0)
            return TRUE;
    }
    guint64 number = 0;
    if (count > 0 && g_ascii_string_to_unsigned(name, 10, 1, count, &number, NULL)) {
        *place = (guint)number - 1;
        return TRUE;
    }
    if (*name == WF_RULE_ID_LETTER)
        return wf_fail_hint(error, WF_ERROR_USAGE, "\"whyfolder rule list\" shows them",
                            "there is no rule %s, or it has been removed", typed);
    if (count == 0)
        return wf_fail(error, WF_ERROR_USAGE, "there is no rule %s: you have no rules", typed);
    if (count == 1)
        return wf_fail(error, WF_ERROR_USAGE, "there is no rule %s, only rule 1", typed);
    return wf_fail_hint(error, WF_ERROR_USAGE, "\"whyfolder rule list\" shows them",
                        "there is no rule %s, only 1 to %u", typed, count);
}

static gboolean apply_remove(WfEdit *edit, WfSnapshot *snapshot, GError **error)
{
    RuleEdit *self = (RuleEdit *)edit;
    g_autoptr(GArray) records = wf_user_rule_records_load(snapshot->txn, WF_TABLE_RULES);
    g_autofree guint8 *wanted = g_new0(guint8, records->len + 1);
    guint place = 0;
    for (char **number = self->numbers; *number; number++) {
        if (!find_place(snapshot, *number, &place, error))
            return FALSE;
        wanted[place] = TRUE;
    }
    GArray *removed = self->report->rules = describe(snapshot, wanted, error);
    if (!removed)
        return FALSE;
    for (guint i = removed->len; i-- > 0;)
        g_array_remove_index(records, g_array_index(removed, WfRuleInfo, i).number - 1);

    /* Rules' numbers change, so the history names the rule by its terms. */
    const WfRuleInfo *only = removed->len == 1 ? &g_array_index(removed, WfRuleInfo, 0) : NULL;
    edit->description = only ? wf_edit_describe("rule remove", only->folder, only->terms)
                             : wf_edit_describe("rule remove", NULL, self->numbers);
    return save(snapshot, records, error);
}

gboolean wf_rules_step(WfSnapshot *snapshot, const WfFeedback *feedback, const WfDigest *about,
                       WfRuleReport *report, GError **error)
{
    RuleEdit self = {{0}, feedback->folder, feedback->terms, about, feedback->terms, report};
    gboolean applied = feedback->kind == WF_FEEDBACK_RULE_ADD
                           ? apply_add(&self.edit, snapshot, error)
                           : apply_remove(&self.edit, snapshot, error);
    g_free(self.edit.description);
    return applied;
}

gboolean wf_rules_remove(WfMailbox *mailbox, char **numbers, WfRuleReport *report,
                         WfPreview *preview, GError **error)
{
    RuleEdit self = {{.apply = apply_remove}, .numbers = numbers, .report = report};
    return wf_edit_run(&self.edit, mailbox, preview, error);
}

static gboolean apply_move(WfEdit *edit, WfSnapshot *snapshot, GError **error)
{
    RuleEdit *self = (RuleEdit *)edit;
    g_autoptr(GArray) records = wf_user_rule_records_load(snapshot->txn, WF_TABLE_RULES);
    guint from = 0;
    guint to = 0;
    if (!find_place(snapshot, self->numbers[0], &from, error) ||
        !find_place(snapshot, self->numbers[1], &to, error))
        return FALSE;
    move_record(records, from, to);
    self->report->unchanged = from == to;
    const WfUserRuleRecord *moved = &g_array_index(records, WfUserRuleRecord, to);
    g_autofree char *command = g_strdup_printf("rule move %u %u for", from + 1, to + 1);
    edit->description =
        wf_edit_describe(command, wf_folders_name(snapshot->folders, moved->folder), moved->terms);
    return save_and_report(snapshot, records, to, self->report, error);
}

gboolean wf_rule_move(WfMailbox *mailbox, const char *number, const char *place,
                      WfRuleReport *report, WfPreview *preview, GError **error)
{
    char *numbers[] = {(char *)number, (char *)place};
    RuleEdit self = {{.apply = apply_move}, .numbers = numbers, .report = report};
    return wf_edit_run(&self.edit, mailbox, preview, error);
}

GArray *wf_rules_list(WfMailbox *mailbox, GError **error)
{
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(mailbox, WF_TXN_READ, error);
    return snapshot ? describe(snapshot, NULL, error) : NULL;
}

static gboolean asks_for_concept(const WfRule *rule, const char *name)
{
    for (guint i = 0; i < rule->terms->len; i++)
        if (g_strv_contains(wf_term_concepts(g_ptr_array_index(rule->terms, i)), name))
            return TRUE;
    return FALSE;
}

GArray *wf_rules_of_concept(WfMailbox *mailbox, const char *concept_name, GError **error)
{
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(mailbox, WF_TXN_READ, error);
    if (!snapshot)
        return NULL;
    const GArray *rules = wf_snapshot_user_rules(snapshot)->rules;
    g_autofree guint8 *wanted = g_new0(guint8, rules->len + 1);
    gboolean any = FALSE;
    for (guint i = 0; i < rules->len; i++) {
        wanted[i] = asks_for_concept(&g_array_index(rules, WfRule, i), concept_name);
        any |= wanted[i];
    }
    return any ? describe(snapshot, wanted, error) : wf_rule_infos_new();
}
