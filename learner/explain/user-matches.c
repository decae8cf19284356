#include "learner/explain/user-matches.h"

#include "learner/base/fold.h"
#include "learner/explain/clues.h"

/* A sender controls what an expression matches, and a reason is one sentence. */
#define FINDINGS_MOST 5
#define FINDING_CHARACTERS_MAX 80

#define FIELDS (WF_FIELD_IMAGE + 1)

typedef struct {
    GPtrArray *by_field[FIELDS]; /* of quotations */
    GHashTable *seen;
} Findings;

static void findings_init(Findings *findings)
{
    for (guint field = 0; field < FIELDS; field++)
        findings->by_field[field] = g_ptr_array_new_with_free_func(g_free);
    findings->seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static void findings_clear(Findings *findings)
{
    for (guint field = 0; field < FIELDS; field++)
        g_ptr_array_unref(findings->by_field[field]);
    g_hash_table_unref(findings->seen);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Findings, findings_clear)

static char *spell(const WfSpan *span)
{
    g_autofree char *raw = g_utf8_make_valid(span->text, span->length);
    g_autofree char *line = wf_squeeze_spaces(wf_fold_line(raw));
    gboolean cut = g_utf8_strlen(line, -1) > FINDING_CHARACTERS_MAX;
    if (cut)
        *g_utf8_offset_to_pointer(line, FINDING_CHARACTERS_MAX) = '\0';
    return g_strconcat(line, cut ? "..." : "", NULL);
}

/* Adds at most `most` that are new. */
static void add_spans(Findings *findings, const GArray *spans, guint most)
{
    for (guint i = 0; i < spans->len && most > 0; i++) {
        const WfSpan *span = &g_array_index(spans, WfSpan, i);
        g_autofree char *text = spell(span);
        g_autofree char *folded = wf_fold_case(text, -1);
        WfField field = span->field == WF_FIELD_SUBJECT ? WF_FIELD_BODY : span->field;
        if (!g_hash_table_add(findings->seen, g_strdup_printf("%d %s", field, folded)))
            continue;
        gboolean quoted = field == WF_FIELD_BODY || field >= WF_FIELD_ATTACHMENT;
        g_ptr_array_add(findings->by_field[field], g_strdup_printf(quoted ? "\"%s\"" : "%s", text));
        most--;
    }
}

static void add_clauses(const Findings *findings, GPtrArray *clauses)
{
    static const struct {
        WfField field;
        const char *opening;
    } order[] = {
        {WF_FIELD_FROM, "is from "},          {WF_FIELD_TO, "is addressed to "},
        {WF_FIELD_LIST, "is from the list "}, {WF_FIELD_BODY, "mentions "},
        {WF_FIELD_URL, "links to "},          {WF_FIELD_ATTACHMENT, "has the attachment "},
        {WF_FIELD_IMAGE, "has the picture "},
    };
    for (guint i = 0; i < G_N_ELEMENTS(order); i++) {
        g_autofree char *list = wf_join_with_and(findings->by_field[order[i].field]);
        if (*list)
            g_ptr_array_add(clauses, g_strconcat(order[i].opening, list, NULL));
    }
}

static guint each_of(guint count)
{
    return MAX(1, FINDINGS_MOST / count - 1);
}

char *wf_describe_matched_rule(const WfDecision *decision)
{
    const GPtrArray *terms = decision->rule->terms;
    g_auto(Findings) findings;
    findings_init(&findings);
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < MIN(terms->len, FINDINGS_MOST); i++) {
        const WfTerm *term = g_ptr_array_index(terms, i);
        g_autoptr(GArray) spans = g_array_new(FALSE, FALSE, sizeof(WfSpan));
        wf_term_match(term, decision->document, spans);
        /* There are no words to quote for what a message lacks, or for what a picture shows. */
        if (spans->len == 0 || *wf_term_concepts(term))
            g_ptr_array_add(parts, wf_term_describe(term));
        else
            add_spans(&findings, spans, each_of(MIN(terms->len, FINDINGS_MOST)));
    }
    g_autoptr(GPtrArray) clauses = g_ptr_array_new_with_free_func(g_free);
    add_clauses(&findings, clauses);
    g_autofree char *found = wf_join_with_and(clauses);
    if (*found)
        g_ptr_array_insert(parts, 0, g_strconcat("it ", found, NULL));
    if (terms->len > FINDINGS_MOST)
        g_ptr_array_add(parts, g_strdup("the rest of the rule holds"));
    g_ptr_array_add(parts, NULL);
    return g_strjoinv(", and ", (char **)parts->pdata);
}

static gboolean speaks(const WfDecision *decision, const WfKeywordHit *hit, int sign)
{
    if (sign > 0)
        return hit->keyword->folder == decision->guess && wf_keyword_is_for(hit->keyword);
    return hit->keyword->folder == decision->keyword_scores.overturned &&
           hit->keyword->folder != WF_NO_FOLDER && !wf_keyword_is_for(hit->keyword);
}

char *wf_describe_matched_keywords(const WfDecision *decision, int sign, guint *count)
{
    const GArray *hits = decision->keyword_scores.hits;
    g_autoptr(GPtrArray) speaking = g_ptr_array_new();
    for (guint i = 0; i < hits->len && speaking->len < FINDINGS_MOST; i++)
        if (speaks(decision, &g_array_index(hits, WfKeywordHit, i), sign))
            g_ptr_array_add(speaking, g_array_index(hits, WfKeywordHit, i).spans);
    *count = speaking->len;
    if (speaking->len == 0)
        return NULL;

    g_auto(Findings) findings;
    findings_init(&findings);
    for (guint i = 0; i < speaking->len; i++)
        add_spans(&findings, g_ptr_array_index(speaking, i), each_of(speaking->len + 1));
    g_autoptr(GPtrArray) clauses = g_ptr_array_new_with_free_func(g_free);
    add_clauses(&findings, clauses);
    return clauses->len ? wf_join_with_and(clauses) : NULL;
}

static gboolean has_said(const WfDecision *decision, const WfKeywordHit *hit, const WfFeature *clue)
{
    for (guint i = 0; i < hit->features->len; i++)
        if (clue ==
            &g_array_index(decision->features, WfFeature, g_array_index(hit->features, guint, i)))
            return TRUE;
    /* A keyword for a domain or a name covers only one of the sender's features. */
    for (guint i = 0; clue->span.field == WF_FIELD_FROM && i < hit->spans->len; i++)
        if (g_array_index(hit->spans, WfSpan, i).field == WF_FIELD_FROM)
            return TRUE;
    return FALSE;
}

void wf_drop_matched_clues(const WfDecision *decision, GPtrArray *clues)
{
    const GArray *hits = decision->keyword_scores.hits;
    for (guint i = 0; i < hits->len; i++) {
        const WfKeywordHit *hit = &g_array_index(hits, WfKeywordHit, i);
        for (guint k = clues->len; speaks(decision, hit, 1) && k-- > 0;)
            if (has_said(decision, hit, g_ptr_array_index(clues, k)))
                g_ptr_array_remove_index(clues, k);
    }
}
