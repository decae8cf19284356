#include "learner/keywords.h"

#include "learner/core/constraints.h"
#include "learner/core/edit.h"
#include "learner/core/match-counts.h"
#include "learner/core/targets.h"
#include "learner/error.h"
#include "learner/ops/edits.h"
#include "learner/similar.h"

/* A keyword is marked as contradicted only once at least this many sorted messages contain it. */
#define CONTRADICTION_LEAST 3

static void clear_info(void *data)
{
    WfKeywordInfo *info = data;
    g_free(info->folder);
    g_free(info->term);
    g_free(info->record.rival);
}

void wf_keyword_report_clear(WfKeywordReport *report)
{
    g_clear_pointer(&report->keywords, g_array_unref);
    g_clear_pointer(&report->near, g_free);
}

static gboolean is_contradicted(WfEmphasis emphasis, const WfTrackRecord *record)
{
    if (emphasis > WF_EMPHASIS_NONE)
        return record->in_rival >= CONTRADICTION_LEAST && record->in_rival > record->there;
    return emphasis == WF_EMPHASIS_AGAINST && record->there >= CONTRADICTION_LEAST &&
           2 * record->there > record->matched;
}

/* A new array with a WfKeywordInfo for each of these WfKeyword. */
static GArray *describe(WfSnapshot *snapshot, const GArray *keywords, GError **error)
{
    g_autoptr(GArray) records = wf_match_counts_of_keywords(snapshot, keywords, error);
    if (!records)
        return NULL;
    GArray *infos = g_array_new(FALSE, FALSE, sizeof(WfKeywordInfo));
    g_array_set_clear_func(infos, clear_info);
    for (guint i = 0; i < keywords->len; i++) {
        const WfKeyword *keyword = &g_array_index(keywords, WfKeyword, i);
        WfTrackRecord *record = &g_array_index(records, WfTrackRecord, i);
        WfKeywordInfo info = {
            .folder = g_strdup(wf_folders_name(snapshot->folders, keyword->folder)),
            .term = g_strdup(wf_term_text(keyword->term)),
            .emphasis = keyword->emphasis,
            .was = keyword->emphasis,
            .record = *record,
            .contradicted = is_contradicted(keyword->emphasis, record),
            .unmet = wf_constraints_unmet(snapshot, keyword),
        };
        record->rival = NULL;
        g_array_append_val(infos, info);
    }
    return infos;
}

typedef struct {
    WfEdit edit;
    WfKeywordAction action;
    const char *folder;
    char **terms;
    WfKeywordReport *report;
    gboolean unreported;
} KeywordEdit;

/* The keywords while they are being changed. They borrow their terms. */
typedef struct {
    GArray *all;     /* WfKeyword; one that is to go has WF_EMPHASIS_NONE */
    GArray *touched; /* WfKeyword */
    GArray *was;     /* WfEmphasis, for each of those */
} Draft;

static void draft_clear(Draft *draft)
{
    g_array_unref(draft->all);
    g_array_unref(draft->touched);
    g_array_unref(draft->was);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Draft, draft_clear)

static void set_emphasis(Draft *draft, WfKeyword *keyword, WfEmphasis emphasis)
{
    g_array_append_val(draft->was, keyword->emphasis);
    keyword->emphasis = emphasis;
    g_array_append_val(draft->touched, *keyword);
}

static WfEmphasis next_emphasis(WfKeywordAction action, WfEmphasis now)
{
    switch (action) {
    case WF_KEYWORD_ADD:
        return MAX(now, WF_EMPHASIS_NORMAL);
    case WF_KEYWORD_ADD_STRONG:
        return MAX(now, WF_EMPHASIS_STRONG);
    case WF_KEYWORD_ADD_STRONGEST:
        return WF_EMPHASIS_STRONGEST;
    case WF_KEYWORD_STRONGER:
        return now == WF_EMPHASIS_NONE ? WF_EMPHASIS_NORMAL : MIN(now + 1, WF_EMPHASIS_STRONGEST);
    case WF_KEYWORD_WEAKER:
        return now <= WF_EMPHASIS_WEAKEST ? now : now - 1;
    case WF_KEYWORD_AGAINST:
        return WF_EMPHASIS_AGAINST;
    default:
        return WF_EMPHASIS_IGNORED;
    }
}

static gboolean emphasise(Draft *draft, WfKeywordAction action, guint32 folder, WfTerm *term,
                          GError **error)
{
    if (wf_term_is_negative(term))
        return wf_fail_hint(
            error, WF_ERROR_USAGE, "\"whyfolder keyword against\" counts a word against a folder",
            "'%s' only says what a message lacks; join it to a word with +, or use a rule",
            wf_term_text(term));
    WfKeyword *own = NULL;
    for (guint i = 0; i < draft->all->len; i++) {
        WfKeyword *keyword = &g_array_index(draft->all, WfKeyword, i);
        if (!wf_term_equal(keyword->term, term))
            continue;
        if (keyword->folder == folder)
            own = keyword;
        else if (folder == WF_NO_FOLDER || keyword->folder == WF_NO_FOLDER)
            set_emphasis(draft, keyword, WF_EMPHASIS_NONE);
    }
    if (!own) {
        WfKeyword fresh = {folder, WF_EMPHASIS_NONE, term};
        g_array_append_val(draft->all, fresh);
        own = &g_array_index(draft->all, WfKeyword, draft->all->len - 1);
    }
    set_emphasis(draft, own, next_emphasis(action, own->emphasis));
    return TRUE;
}

static gboolean remove_term(Draft *draft, const WfFolder *folder, const WfTerm *term,
                            GError **error)
{
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    guint touched = draft->touched->len;
    for (guint i = 0; i < draft->all->len; i++) {
        WfKeyword *keyword = &g_array_index(draft->all, WfKeyword, i);
        if (folder && keyword->folder != folder->id)
            continue;
        if (wf_term_equal(keyword->term, term))
            set_emphasis(draft, keyword, WF_EMPHASIS_NONE);
        g_ptr_array_add(others, (char *)wf_term_text(keyword->term));
    }
    if (draft->touched->len > touched)
        return TRUE;
    g_ptr_array_add(others, NULL);
    const char *meant = wf_similar_name(wf_term_text(term), (const char *const *)others->pdata);
    g_autofree char *missing = g_strdup_printf("there is no keyword '%s'%s%s", wf_term_text(term),
                                               folder ? " for " : "", folder ? folder->name : "");
    if (meant)
        return wf_fail(error, WF_ERROR_USAGE, "%s; did you mean '%s'?", missing, meant);
    return wf_fail_hint(error, WF_ERROR_USAGE, "\"whyfolder keyword list\" shows them", "%s",
                        missing);
}

static gboolean save(WfSnapshot *snapshot, const GArray *keywords, GError **error)
{
    g_autoptr(GArray) records = g_array_new(FALSE, FALSE, sizeof(WfUserRuleRecord));
    g_array_set_clear_func(records, (GDestroyNotify)wf_user_rule_record_clear);
    for (guint i = 0; i < keywords->len; i++) {
        const WfKeyword *keyword = &g_array_index(keywords, WfKeyword, i);
        if (keyword->emphasis == WF_EMPHASIS_NONE)
            continue;
        WfUserRuleRecord record = {keyword->folder, keyword->emphasis, NULL, g_new0(char *, 2)};
        record.terms[0] = g_strdup(wf_term_text(keyword->term));
        g_array_append_val(records, record);
    }
    return wf_user_rule_records_save(snapshot->txn, WF_TABLE_KEYWORDS, records, error);
}

/* Whether the first term is meant as a folder. A name that is close to a folder's counts too, so
 * that the error can suggest that folder. */
static gboolean starts_with_folder(WfSnapshot *snapshot, char **terms)
{
    if (g_strv_length(terms) < 2)
        return FALSE;
    if (wf_target_find(snapshot, terms[0], NULL))
        return TRUE;
    const WfUserRules *user_rules = wf_snapshot_user_rules(snapshot);
    g_autoptr(WfTerm) first = wf_term_parse(terms[0], snapshot->language, user_rules->groups, NULL);
    for (guint i = 0; first && i < user_rules->keywords->len; i++)
        if (wf_term_equal(first, g_array_index(user_rules->keywords, WfKeyword, i).term))
            return FALSE;
    return wf_target_near(snapshot, terms[0]) != NULL;
}

/* `*folder` stays NULL for a change to every folder. */
static gboolean find_folder(KeywordEdit *self, WfSnapshot *snapshot, WfFolder **folder,
                            GError **error)
{
    if (self->action == WF_KEYWORD_IGNORE)
        return TRUE;
    if (self->action == WF_KEYWORD_REMOVE && !self->folder) {
        if (!starts_with_folder(snapshot, self->terms))
            return TRUE;
        self->folder = *self->terms++;
    }
    /* Weakening or removing a keyword of a folder that does not exist can only be a mistake. */
    if (self->action == WF_KEYWORD_WEAKER || self->action == WF_KEYWORD_AGAINST ||
        self->action == WF_KEYWORD_REMOVE)
        return (*folder = wf_target_find(snapshot, self->folder, error)) != NULL;

    self->report->near = g_strdup(wf_target_near(snapshot, self->folder));
    *folder = wf_target_ensure(snapshot, self->folder, error);
    if (!*folder)
        return FALSE;
    WfHold hold = wf_target_hold(snapshot->folders, *folder);
    self->report->held = hold == WF_HOLD_NONE ? NULL : wf_hold_describe(hold);
    WfFolderState state = wf_model_folder(snapshot->model, (*folder)->id);
    self->report->empty = state.examples == state.guesses && (*folder)->id != WF_INBOX_ID;
    return TRUE;
}

static gboolean apply(WfEdit *edit, WfSnapshot *snapshot, GError **error)
{
    static const char *const commands[] = {
        "keyword add",    "keyword stronger", "keyword weaker",       "keyword against",
        "keyword ignore", "keyword remove",   "keyword add --strong", "keyword add --strongest"};
    KeywordEdit *self = (KeywordEdit *)edit;
    WfFolder *folder = NULL;
    if (!find_folder(self, snapshot, &folder, error))
        return FALSE;
    g_autoptr(GPtrArray) terms = self->action == WF_KEYWORD_REMOVE
                                     ? wf_user_rules_parse(snapshot, self->terms, error)
                                     : wf_user_rules_parse_new(snapshot, self->terms, error);
    if (!terms)
        return FALSE;

    g_auto(Draft) draft = {g_array_copy(wf_snapshot_user_rules(snapshot)->keywords),
                           g_array_new(FALSE, FALSE, sizeof(WfKeyword)),
                           g_array_new(FALSE, FALSE, sizeof(WfEmphasis))};
    for (guint i = 0; i < terms->len; i++) {
        WfTerm *term = g_ptr_array_index(terms, i);
        if (self->action == WF_KEYWORD_REMOVE
                ? !remove_term(&draft, folder, term, error)
                : !emphasise(&draft, self->action, folder ? folder->id : WF_NO_FOLDER, term, error))
            return FALSE;
    }
    if (wf_keywords_count_ignored(draft.all) <
        wf_keywords_count_ignored(wf_snapshot_user_rules(snapshot)->keywords))
        snapshot->replay = WF_REPLAY_ALWAYS;
    if (!save(snapshot, draft.all, error))
        return FALSE;
    /* The draft still borrows its terms from the old user rules. */
    g_autoptr(WfUserRules) old G_GNUC_UNUSED = g_steal_pointer(&snapshot->user_rules);
    if (!wf_user_rules_reload(snapshot, error))
        return FALSE;
    wf_constraints_solve(snapshot);
    if (self->unreported)
        return TRUE;
    GArray *infos = self->report->keywords = describe(snapshot, draft.touched, error);
    for (guint i = 0; infos && i < infos->len; i++)
        g_array_index(infos, WfKeywordInfo, i).was = g_array_index(draft.was, WfEmphasis, i);

    for (guint i = 0; i < draft.touched->len; i++)
        if (g_array_index(draft.touched, WfKeyword, i).emphasis == WF_EMPHASIS_STRONGEST)
            self->report->empty = FALSE;

    g_auto(GStrv) texts = wf_terms_texts(terms);
    edit->description =
        wf_edit_describe(commands[self->action], folder ? folder->name : NULL, texts);
    return infos != NULL;
}

gboolean wf_keywords_step(WfSnapshot *snapshot, const WfFeedback *feedback, WfKeywordReport *report,
                          GError **error)
{
    g_auto(WfKeywordReport) unwanted = {0};
    KeywordEdit self = {
        {0},    feedback->action, feedback->folder, feedback->terms, report ? report : &unwanted,
        !report};
    gboolean applied = apply(&self.edit, snapshot, error);
    g_free(self.edit.description);
    return applied;
}

gboolean wf_keywords_change(WfMailbox *mailbox, WfKeywordAction action, const char *folder,
                            char **terms, WfKeywordReport *report, WfPreview *preview,
                            GError **error)
{
    KeywordEdit self = {{.apply = apply}, action, folder, terms, report, FALSE};
    return wf_edit_run(&self.edit, mailbox, preview, error);
}

static int compare_by_folder(const void *a, const void *b)
{
    const char *first = ((const WfKeywordInfo *)a)->folder;
    const char *second = ((const WfKeywordInfo *)b)->folder;
    return first && second ? strcmp(first, second) : !first - !second;
}

GArray *wf_keywords_list(WfMailbox *mailbox, const char *folder, GError **error)
{
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(mailbox, WF_TXN_READ, error);
    const WfFolder *only = snapshot && folder ? wf_target_find(snapshot, folder, error) : NULL;
    if (!snapshot || (folder && !only))
        return NULL;
    const GArray *all = wf_snapshot_user_rules(snapshot)->keywords;
    g_autoptr(GArray) keywords = g_array_new(FALSE, FALSE, sizeof(WfKeyword));
    for (guint i = 0; i < all->len; i++)
        if (!only || g_array_index(all, WfKeyword, i).folder == only->id)
            g_array_append_val(keywords, g_array_index(all, WfKeyword, i));
    GArray *infos = describe(snapshot, keywords, error);
    if (infos)
        g_array_sort(infos, compare_by_folder);
    return infos;
}
