#include "tools/report/explanation.h"

#include <math.h>

json_t *wf_report_verdict(const WfVerdict *verdict)
{
    return json_pack("{so so so sf so so}", "folder", wf_json_text(verdict->folder), "guess",
                     wf_json_text(verdict->guess), "choices", wf_json_texts(verdict->choices),
                     "confidence", verdict->confidence, "reason", wf_json_text(verdict->reason),
                     "concepts", wf_json_texts(verdict->concepts));
}

/* All that counts for one folder over the other. */
static double weight_of(const WfFolderExplanation *side)
{
    const WfClue *first = side->clues->len ? &g_array_index(side->clues, WfClue, 0) : NULL;
    return fmax(side->base, 0) + (first ? first->share / first->fraction : 0);
}

double wf_explanation_balance(const WfExplanation *explanation)
{
    const WfFolderExplanation *chosen = explanation->chosen;
    const WfFolderExplanation *other = explanation->other;
    if (!chosen || !other || !chosen->scored || !other->scored)
        return -1;
    /* The two weights differ by exactly the lead, which gives that of a side without clues. */
    double lead = chosen->score - other->score;
    double for_chosen = chosen->clues->len ? weight_of(chosen) : weight_of(other) + lead;
    double whole = 2 * for_chosen - lead;
    gboolean any = chosen->clues->len + other->clues->len > 0;
    return any && whole > 0 ? CLAMP(for_chosen / whole, 0, 1) : -1;
}

char *wf_balance_text(const WfExplanation *explanation)
{
    double balance = wf_explanation_balance(explanation);
    if (balance < 0)
        return NULL;
    int percent = (int)lround(100 * balance);
    const char *other = wf_place(explanation->other->folder);
    return g_strdup_printf("Of all that tells the two apart, %d%% speaks for %s and %d%% for %s.",
                           percent, wf_place(explanation->chosen->folder), 100 - percent, other);
}

char *wf_shown_rule_text(const WfRuleShown *rule)
{
    if (rule->number)
        return g_strdup_printf("Your rule %u: if %s.", rule->number, rule->condition);
    return g_strdup_printf("If %s.", rule->condition);
}

char *wf_shown_rule_record_text(const WfRuleShown *rule)
{
    if (rule->matched == 0)
        return g_strdup("None of the mail that you sorted lately fits it.");
    return g_strdup_printf("Right for %u of the %u recent message%s that fit.", rule->right,
                           rule->matched, wf_plural(rule->matched));
}

char *wf_similar_text(const WfSimilar *similar)
{
    g_autoptr(GPtrArray) quoted = g_ptr_array_new_with_free_func(g_free);
    for (char **word = similar->words; *word; word++)
        g_ptr_array_add(quoted, g_strdup_printf("\"%s\"", *word));
    if (quoted->len == 0)
        return similar->same_sender ? g_strdup("Both are from the same sender.") : NULL;
    g_autofree char *words = wf_join_with_and(quoted);
    return g_strdup_printf("Both %smention %s.",
                           similar->same_sender ? "are from the same sender and " : "", words);
}

static json_t *json_of_whole(const GArray *pieces)
{
    g_autoptr(GString) text = g_string_new("");
    for (guint i = 0; i < pieces->len; i++)
        g_string_append(text, g_array_index(pieces, WfPiece, i).text);
    return wf_json_text(text->str);
}

static void add_highlights(json_t *list, const char *field, const GArray *pieces)
{
    json_int_t start = 0;
    for (guint i = 0; i < pieces->len; i++) {
        const WfPiece *piece = &g_array_index(pieces, WfPiece, i);
        json_int_t end = start + g_utf8_strlen(piece->text, -1);
        if (piece->tone != WF_TONE_PLAIN)
            json_array_append_new(
                list, json_pack("{ss sI sI ss}", "field", field, "start", start, "end", end, "side",
                                piece->tone == WF_TONE_CHOSEN ? "chosen" : "other"));
        start = end;
    }
}

static json_t *report_marked(const WfMarked *marked)
{
    json_t *highlights = json_array();
    add_highlights(highlights, "from", marked->from);
    add_highlights(highlights, "subject", marked->subject);
    add_highlights(highlights, "excerpt", marked->excerpt);
    return json_pack("{so sI so so so so}", "id", wf_json_text(marked->id), "time",
                     (json_int_t)marked->arrived, "from", json_of_whole(marked->from), "subject",
                     json_of_whole(marked->subject), "excerpt", json_of_whole(marked->excerpt),
                     "highlights", highlights);
}

static json_t *report_clue(const WfClue *clue)
{
    return json_pack("{so so so sf sf}", "text", wf_json_text(clue->text), "term",
                     wf_json_text(clue->term), "keyword", wf_json_text(clue->keyword), "share",
                     clue->share, "fraction", clue->fraction);
}

static json_t *report_rule(const WfRuleShown *rule)
{
    return json_pack("{so so so sb so sb si si so so}", "number",
                     rule->number ? json_integer(rule->number) : json_null(), "terms",
                     wf_json_texts(rule->terms), "condition", wf_json_text(rule->condition), "fits",
                     !rule->lacks, "lacks", wf_json_text(rule->lacks), "fired", rule->fired,
                     "matched", (int)rule->matched, "right", (int)rule->right, "text",
                     wf_json_take(wf_shown_rule_text(rule)), "record_text",
                     wf_json_take(wf_shown_rule_record_text(rule)));
}

static json_t *report_similar(const WfSimilar *similar)
{
    if (!similar)
        return json_null();
    json_t *object = report_marked(similar->message);
    json_object_update_new(object,
                           json_pack("{so sb sf so}", "words", wf_json_texts(similar->words),
                                     "same_sender", similar->same_sender, "fall", similar->fall,
                                     "text", wf_json_take(wf_similar_text(similar))));
    return object;
}

static json_t *report_style(const WfFolderExplanation *side, WfStyle style)
{
    if (style == WF_STYLE_SIMILAR)
        return json_pack("{so}", "similar", report_similar(side->similar));
    json_t *list = json_array();
    for (guint i = 0; i < side->clues->len; i++)
        json_array_append_new(list, report_clue(&g_array_index(side->clues, WfClue, i)));
    for (guint i = 0; i < side->rules->len; i++)
        json_array_append_new(list, report_rule(&g_array_index(side->rules, WfRuleShown, i)));
    if (style == WF_STYLE_RULES)
        return json_pack("{so si}", "rules", list, "omitted", (int)side->rules_omitted);
    return json_pack("{so sf sf}", "clues", list, "base", side->base, "rest", side->rest);
}

static json_t *report_side(const WfFolderExplanation *side, WfStyle style)
{
    if (!side)
        return json_null();
    json_t *object = json_pack("{so so so}", "folder", wf_json_text(side->folder), "heading",
                               wf_json_text(side->heading), "score",
                               side->scored ? json_real(side->score) : json_null());
    json_object_update_new(object, report_style(side, style));
    return object;
}

static json_t *report_balance(const WfExplanation *explanation)
{
    double balance = wf_explanation_balance(explanation);
    return balance < 0 ? json_null()
                       : json_pack("{si so}", "percent", (int)lround(100 * balance), "text",
                                   wf_json_take(wf_balance_text(explanation)));
}

json_t *wf_report_explanation(const WfExplanation *explanation, WfStyle style)
{
    json_t *report = wf_report_verdict(explanation->verdict);
    json_object_update_new(
        report,
        json_pack("{ss ss ss ss so so so so so}", "cause", explanation->cause, "doubt",
                  explanation->doubt, "method", explanation->method, "style", wf_style_name(style),
                  "summary", wf_json_text(explanation->summary), "notes",
                  wf_json_texts(explanation->notes), "message", report_marked(explanation->message),
                  "chosen", report_side(explanation->chosen, style), "other",
                  report_side(explanation->other, style)));
    json_object_set_new(report, "balance", report_balance(explanation));
    return report;
}
