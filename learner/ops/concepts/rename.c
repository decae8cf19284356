/* Renaming and deleting a concept, together with the terms that name it. */
#include "learner/concept-teach.h"

#include "learner/core/match-counts.h"
#include "learner/error.h"
#include "learner/image/models.h"
#include "learner/ops/concepts/edit.h"
#include "learner/text/term-concept.h"

typedef struct {
    WfConceptEdit edit;
    const char *new_name; /* NULL to delete */
} RenameEdit;

/* Renames the concept in these terms, or drops those that name it. Returns whether any did. */
static gboolean rewrite_terms(GStrv *terms, const char *name, const char *new_name)
{
    gboolean named = FALSE;
    g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
    for (char **term = *terms; *term; term++) {
        g_autofree char *renamed = wf_term_rename_concept(*term, name, new_name ? new_name : name);
        named |= renamed != NULL;
        if (!renamed || new_name)
            g_strv_builder_add(kept, renamed ? renamed : *term);
    }
    g_strfreev(*terms);
    *terms = g_strv_builder_end(kept);
    return named;
}

/* When a concept is deleted, a rule that names it is deleted entirely. Dropping only that condition
 * would leave a rule that files far more mail than the user meant. */
static gboolean rewrite_table(WfTxn *txn, WfTable table, const RenameEdit *self, guint *changed,
                              GError **error)
{
    g_autoptr(GArray) records = wf_user_rule_records_load(txn, table);
    for (guint i = records->len; i-- > 0;) {
        GStrv *terms = &g_array_index(records, WfUserRuleRecord, i).terms;
        if (!rewrite_terms(terms, self->edit.name, self->new_name))
            continue;
        (*changed)++;
        if (!self->new_name && table != WF_TABLE_GROUPS)
            g_array_remove_index(records, i);
    }
    return *changed == 0 || wf_user_rule_records_save(txn, table, records, error);
}

/* In the term image:group:NAME, the plain words of the group are the names of concepts. Other terms
 * may use those same words as text, so we cannot rewrite them, and refuse the change instead. */
static gboolean check_is_not_named(const WfTerm *term, const char *name, GError **error)
{
    return !g_strv_contains(wf_term_concepts(term), name) ||
           wf_fail(error, WF_ERROR_USAGE,
                   "the term '%s' names \"%s\" through a group; take it out of that group first",
                   wf_term_text(term), name);
}

static gboolean check_nothing_names(const WfUserRules *user_rules, const char *name, GError **error)
{
    for (guint i = 0; i < user_rules->keywords->len; i++)
        if (!check_is_not_named(g_array_index(user_rules->keywords, WfKeyword, i).term, name,
                                error))
            return FALSE;
    for (guint i = 0; i < user_rules->rules->len; i++) {
        const GPtrArray *terms = g_array_index(user_rules->rules, WfRule, i).terms;
        for (guint t = 0; t < terms->len; t++)
            if (!check_is_not_named(g_ptr_array_index(terms, t), name, error))
                return FALSE;
    }
    return TRUE;
}

/* A keyword's track record is stored under the text of its term. Renaming changes that text, so the
 * record has to be counted again. */
static gboolean regrade_keywords(WfSnapshot *snapshot, const char *name, GError **error)
{
    const GArray *all = wf_snapshot_user_rules(snapshot)->keywords;
    g_autoptr(GArray) keywords = g_array_new(FALSE, FALSE, sizeof(WfKeyword));
    for (guint i = 0; i < all->len; i++)
        if (g_strv_contains(wf_term_concepts(g_array_index(all, WfKeyword, i).term), name))
            g_array_append_val(keywords, g_array_index(all, WfKeyword, i));
    g_autoptr(GArray) records = wf_match_counts_of_keywords(snapshot, keywords, error);
    return records != NULL;
}

static gboolean change(WfConceptEdit *edit, WfSnapshot *snapshot, GError **error)
{
    const RenameEdit *self = (RenameEdit *)edit;
    WfTxn *txn = snapshot->txn;
    g_autoptr(WfTeaching) teaching = wf_teaching_find(txn, edit->name, error);
    if (!teaching)
        return FALSE;
    if (self->new_name && wf_txn_get(txn, WF_TABLE_CONCEPTS, wf_slice_text(self->new_name), NULL))
        return wf_fail(error, WF_ERROR_USAGE, "there is a concept \"%s\" already", self->new_name);
    wf_models_rename(txn, edit->name, self->new_name);
    edit->edit.description =
        self->new_name ? g_strdup_printf("concept rename %s to %s", edit->name, self->new_name)
                       : g_strconcat("concept delete ", edit->name, NULL);
    WfConceptReport *report = edit->report;
    return rewrite_table(txn, WF_TABLE_GROUPS, self, &report->groups, error) &&
           rewrite_table(txn, WF_TABLE_KEYWORDS, self, &report->keywords, error) &&
           rewrite_table(txn, WF_TABLE_RULES, self, &report->rules, error) &&
           wf_user_rules_reload(snapshot, error) &&
           check_nothing_names(wf_snapshot_user_rules(snapshot), edit->name, error) &&
           (!self->new_name || regrade_keywords(snapshot, self->new_name, error));
}

gboolean wf_concept_rename(WfMailbox *mailbox, const char *name, const char *new_name,
                           WfConceptReport *report, WfPreview *preview, GError **error)
{
    g_autofree char *clean = wf_concept_name_clean(new_name, error);
    RenameEdit self = {{.change = change, .report = report, .keeps_matches = TRUE}, clean};
    return clean && wf_concept_edit_run(&self.edit, mailbox, name, preview, error);
}

gboolean wf_concept_delete(WfMailbox *mailbox, const char *name, WfConceptReport *report,
                           WfPreview *preview, GError **error)
{
    RenameEdit self = {{.change = change, .report = report}, NULL};
    return wf_concept_edit_run(&self.edit, mailbox, name, preview, error);
}
