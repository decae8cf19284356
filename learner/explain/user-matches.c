#include "learner/explain/user-matches.h"

#include "learner/base/fold.h"
#include "learner/explain/clues.h"

/* Matches are limited in number and length, because a sender controls what an expression matches
 * and a reason should be one sentence. */
#define FINDINGS_MOST 5
#define FINDING_CHARACTERS_MAX 80

static WfFindings *findings_new(void)
{
    WfFindings *findings = g_new0(WfFindings, 1);
    for (guint field = 0; field < G_N_ELEMENTS(findings->by_field); field++)
        findings->by_field[field] = g_ptr_array_new_with_free_func(g_free);
    findings->documents = g_ptr_array_new();
    findings->unquoted = g_ptr_array_new();
    return findings;
}

void wf_findings_free(WfFindings *findings)
{
    if (!findings)
        return;
    for (guint field = 0; field < G_N_ELEMENTS(findings->by_field); field++)
        g_ptr_array_unref(findings->by_field[field]);
    g_ptr_array_unref(findings->documents);
    g_ptr_array_unref(findings->unquoted);
    g_free(findings);
}

static char *spell(const WfSpan *span)
{
    g_autofree char *raw = g_utf8_make_valid(span->text, span->length);
    g_autofree char *line = wf_squeeze_spaces(wf_fold_line(raw));
    gboolean cut = g_utf8_strlen(line, -1) > FINDING_CHARACTERS_MAX;
    if (cut)
        *g_utf8_offset_to_pointer(line, FINDING_CHARACTERS_MAX) = '\0';
    return g_strconcat(line, cut ? "..." : "", NULL);
}

static gboolean equal_but_for_case(const void *one, const void *other)
{
    g_autofree char *one_folded = wf_fold_case(one, -1);
    g_autofree char *other_folded = wf_fold_case(other, -1);
    return g_str_equal(one_folded, other_folded);
}

/* Quotes at most `most` of the spans, passing over those that have been quoted already. */
static void add_spans(WfFindings *findings, const WfDigest *digest, const GArray *spans, guint most)
{
    for (guint i = 0; i < spans->len && most > 0; i++) {
        const WfSpan *span = &g_array_index(spans, WfSpan, i);
        g_autofree char *text = spell(span);
        GPtrArray *quotations =
            findings->by_field[span->field == WF_FIELD_SUBJECT ? WF_FIELD_BODY : span->field];
        if (g_ptr_array_find_with_equal_func(quotations, text, equal_but_for_case, NULL))
            continue;
        g_ptr_array_add(quotations, g_steal_pointer(&text));
        if (quotations == findings->by_field[WF_FIELD_BODY])
            g_ptr_array_add(findings->documents, (void *)wf_digest_document_at(digest, span->text));
        most--;
    }
}

/* How many quotations each of `count` terms may have. */
static guint each_of(guint count)
{
    return MAX(1, FINDINGS_MOST / count - 1);
}

WfFindings *wf_findings_of_rule(const WfDecision *decision)
{
    const GPtrArray *terms = decision->rule->terms;
    WfFindings *findings = findings_new();
    findings->terms = MIN(terms->len, FINDINGS_MOST);
    findings->incomplete = terms->len > FINDINGS_MOST;
    for (guint i = 0; i < findings->terms; i++) {
        WfTerm *term = g_ptr_array_index(terms, i);
        g_autoptr(GArray) spans = g_array_new(FALSE, FALSE, sizeof(WfSpan));
        wf_term_match(term, decision->document, spans);
        if (spans->len == 0 || *wf_term_concepts(term))
            g_ptr_array_add(findings->unquoted, term);
        else
            add_spans(findings, decision->document->digest, spans, each_of(findings->terms));
    }
    return findings;
}

static gboolean speaks(const WfDecision *decision, const WfKeywordHit *hit, int sign)
{
    if (sign > 0)
        return hit->keyword->folder == decision->guess && wf_keyword_is_for(hit->keyword);
    return hit->keyword->folder == decision->keyword_scores.overturned &&
           hit->keyword->folder != WF_NO_FOLDER && !wf_keyword_is_for(hit->keyword);
}

WfFindings *wf_findings_of_keywords(const WfDecision *decision, int sign)
{
    const GArray *hits = decision->keyword_scores.hits;
    g_autoptr(GPtrArray) speaking = g_ptr_array_new();
    for (guint i = 0; i < hits->len && speaking->len < FINDINGS_MOST; i++)
        if (speaks(decision, &g_array_index(hits, WfKeywordHit, i), sign))
            g_ptr_array_add(speaking, g_array_index(hits, WfKeywordHit, i).spans);
    if (speaking->len == 0)
        return NULL;

    g_autoptr(WfFindings) findings = findings_new();
    findings->terms = speaking->len;
    for (guint i = 0; i < speaking->len; i++)
        add_spans(findings, decision->document->digest, g_ptr_array_index(speaking, i),
                  each_of(speaking->len + 1));
    for (guint field = 0; field < G_N_ELEMENTS(findings->by_field); field++)
        if (findings->by_field[field]->len > 0)
            return g_steal_pointer(&findings);
    return NULL;
}

void wf_drop_matched_clues(const WfDecision *decision, GPtrArray *clues)
{
    const GArray *hits = decision->keyword_scores.hits;
    for (guint i = 0; i < hits->len; i++) {
        const WfKeywordHit *hit = &g_array_index(hits, WfKeywordHit, i);
        for (guint k = clues->len; speaks(decision, hit, 1) && k-- > 0;)
            if (wf_hit_covers(decision, hit, g_ptr_array_index(clues, k)))
                g_ptr_array_remove_index(clues, k);
    }
}
