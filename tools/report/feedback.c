#include "tools/report/feedback.h"

#include "learner/folder-name.h"

char *wf_near_text(const char *folder, const char *near, gboolean dry_run)
{
    return g_strdup_printf("%s %s a new folder; did you mean %s?", folder,
                           dry_run ? "would be" : "is", near);
}

static void remark_new_folder(WfRemarks *remarks, const char *folder)
{
    wf_remark(remarks, "to create it, give this command again with --create",
              "%s is a new folder, which your mail must have too.", folder);
}

static void remark_held(WfRemarks *remarks, const char *held)
{
    if (held)
        wf_remark(remarks, "\"whyfolder filing on FOLDER\" changes that",
                  "Nothing is filed there, because %s.", held);
}

json_t *wf_report_learned(const WfLearned *learned)
{
    return json_pack("{ss si si si}", "folder", learned->folder, "learned", (int)learned->learned,
                     "moved", (int)learned->moved, "unchanged", (int)learned->unchanged);
}

void wf_learned_remarks(WfRemarks *remarks, const WfLearned *learned)
{
    guint changed = learned->learned + learned->moved;
    if (changed)
        wf_remark(remarks, NULL, "Learned that %u message%s belong%s in %s.", changed,
                  wf_plural(changed), changed == 1 ? "s" : "", learned->folder);
    if (learned->unchanged)
        wf_remark(remarks, NULL, "It knew already that %u message%s belong%s in %s.",
                  learned->unchanged, wf_plural(learned->unchanged),
                  learned->unchanged == 1 ? "s" : "", learned->folder);
}

void wf_learned_folder_remarks(WfRemarks *remarks, const WfLearned *learned)
{
    if (learned->new_folder && !learned->near)
        remark_new_folder(remarks, learned->folder);
    remark_held(remarks, learned->held);
}

static char *matches_text(const WfTrackRecord *record, const char *folder)
{
    if (record->unknown)
        return g_strdup(
            "It cannot be tried on earlier mail until an import has examined its pictures.");
    if (record->matched == 0)
        return g_strdup("It matches none of your sorted mail.");
    GString *text = g_string_new("");
    g_string_printf(text, "It matches %u sorted message%s", record->matched,
                    wf_plural(record->matched));
    if (folder && record->there == record->matched)
        g_string_append_printf(text, ", %sin %s", record->matched > 1 ? "all " : "",
                               wf_place(folder));
    else if (folder)
        g_string_append_printf(text, ": %u in %s, %u in %s", record->there, wf_place(folder),
                               record->in_rival, wf_place(record->rival));
    guint rest = record->matched - record->there - record->in_rival;
    if (folder && rest > 0)
        g_string_append_printf(text, ", %u elsewhere", rest);
    return g_string_free(g_string_append_c(text, '.'), FALSE);
}

char *wf_track_record_text(const WfTrackRecord *record, const char *folder)
{
    g_autofree char *matches = matches_text(record, folder);
    if (record->untried == 0)
        return g_steal_pointer(&matches);
    return g_strdup_printf("%s Its regular expression takes too long on %u message%s, which could "
                           "not be tried.",
                           matches, record->untried, wf_plural(record->untried));
}

static json_t *report_track_record(const WfTrackRecord *record)
{
    if (record->unknown)
        return json_null();
    return json_pack("{si si ss? si si}", "matched", (int)record->matched, "there",
                     (int)record->there, "rival", record->rival, "in_rival", (int)record->in_rival,
                     "untried", (int)record->untried);
}

char *wf_term_in_quotes(const char *term)
{
    gboolean quoted = *term == '"' && g_str_has_suffix(term, "\"");
    return quoted ? g_strdup(term) : g_strdup_printf("'%s'", term);
}

char *wf_keyword_text(const WfKeywordInfo *keyword)
{
    g_autofree char *term = wf_term_in_quotes(keyword->term);
    if (!keyword->folder)
        return g_strdup_printf("%s is %signored.", term,
                               keyword->emphasis == WF_EMPHASIS_NONE ? "no longer " : "");
    return g_strdup_printf("%s %s %s.", term, wf_emphasis_describe(keyword->emphasis),
                           wf_place(keyword->folder));
}

void wf_keyword_remarks(WfRemarks *remarks, const WfKeywordInfo *keyword)
{
    if (keyword->emphasis == WF_EMPHASIS_NONE)
        return;
    g_autofree char *record = wf_track_record_text(&keyword->record, keyword->folder);
    wf_remark(remarks, NULL, "%s%s", record,
              keyword->contradicted ? " Your own filing contradicts it." : "");
    if (keyword->unmet)
        wf_remark(remarks, NULL, "%s", keyword->unmet);
}

json_t *wf_report_keyword(const WfKeywordInfo *keyword)
{
    g_autoptr(WfRemarks) remarks = wf_remarks_new();
    wf_keyword_remarks(remarks, keyword);
    return json_pack("{ss? ss ss so sb ss? so so}", "folder", keyword->folder, "term",
                     keyword->term, "emphasis", wf_emphasis_name(keyword->emphasis), "record",
                     report_track_record(&keyword->record), "contradicted", keyword->contradicted,
                     "unmet", keyword->unmet, "text", wf_json_take(wf_keyword_text(keyword)),
                     "remarks", wf_json_remarks(remarks));
}

void wf_keyword_change_remarks(WfRemarks *remarks, const WfKeywordReport *report,
                               const char *folder)
{
    if (report->empty && !report->near)
        wf_remark(remarks, "see \"whyfolder learn\"",
                  "%s has no sorted mail yet, so this only shapes the best guess. To have "
                  "mail filed there, teach it some, or add a rule.",
                  folder);
    remark_held(remarks, report->held);
}

json_t *wf_report_telling_word(const WfTellingWord *word)
{
    return json_pack("{ss sf si si}", "term", word->term, "weight", word->weight, "matched",
                     (int)word->matched, "there", (int)word->there);
}

char *wf_rule_text(const WfRuleInfo *rule)
{
    if (g_str_equal(rule->folder, WF_INBOX))
        return g_strdup_printf("If %s, it stays in the inbox.", rule->condition);
    return g_strdup_printf("If %s, it goes to %s.", rule->condition, rule->folder);
}

void wf_rule_remarks(WfRemarks *remarks, const WfRuleInfo *rule)
{
    g_autofree char *record = wf_track_record_text(&rule->record, rule->folder);
    wf_remark(remarks, NULL, "%s", record);
    if (rule->overruled)
        wf_remark(remarks, "see \"whyfolder rule move\"",
                  "An earlier rule sends %u of them elsewhere.", rule->overruled);
    if (rule->held)
        wf_remark(remarks, NULL, "Nothing is filed there, because %s.", rule->held);
    if (rule->unready_concept)
        wf_remark(remarks, "\"whyfolder concept list\" says why",
                  "The concept “%s” cannot be trusted yet, so no picture is judged by it.",
                  rule->unready_concept);
}

json_t *wf_report_rule(const WfRuleInfo *rule)
{
    g_autoptr(WfRemarks) remarks = wf_remarks_new();
    wf_rule_remarks(remarks, rule);
    return json_pack("{ss? so ss so ss so si ss? so so}", "id", rule->id, "number",
                     rule->number ? json_integer(rule->number) : json_null(), "folder",
                     rule->folder, "terms", wf_json_texts(rule->terms), "condition",
                     rule->condition, "record", report_track_record(&rule->record), "overruled",
                     (int)rule->overruled, "held", rule->held, "text",
                     wf_json_take(wf_rule_text(rule)), "remarks", wf_json_remarks(remarks));
}

void wf_rule_change_remarks(WfRemarks *remarks, const WfRuleReport *report)
{
    if (report->unchanged)
        wf_remark(remarks, NULL, "You have this rule there already.");
    if (report->was)
        wf_remark(remarks, NULL, "It replaces the same rule for %s.", wf_place(report->was));
    if (report->went_ahead)
        wf_remark(remarks, NULL,
                  "It is an exception, so it goes before the rule that would have hidden it, which "
                  "is now rule %u.",
                  g_array_index(report->rules, WfRuleInfo, 0).number + 1);
    if (report->new_folder && !report->near)
        remark_new_folder(remarks, g_array_index(report->rules, WfRuleInfo, 0).folder);
}
