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
        g_string_append_printf(text, ", %sin %s", record->matched > 1 ? "all " : "", folder);
    else if (folder)
        g_string_append_printf(text, ": %u in %s, %u in %s", record->there, folder,
                               record->in_rival, record->rival);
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

char *wf_keyword_text(const WfKeywordInfo *keyword)
{
    if (!keyword->folder)
        return g_strdup_printf("'%s' is %signored.", keyword->term,
                               keyword->emphasis == WF_EMPHASIS_NONE ? "no longer " : "");
    return g_strdup_printf("'%s' %s %s.", keyword->term, wf_emphasis_describe(keyword->emphasis),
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
    if (report->went_ahead)
        wf_remark(remarks, NULL,
                  "It is an exception, so it goes before the rule that would have hidden it, which "
                  "is now rule %u.",
                  g_array_index(report->rules, WfRuleInfo, 0).number + 1);
    if (report->new_folder && !report->near)
        remark_new_folder(remarks, g_array_index(report->rules, WfRuleInfo, 0).folder);
}

char *wf_history_text(const WfHistoryEntry *entry)
{
    /* The first pattern that a description starts with is replaced. */
    static const char *const wordings[][2] = {
        {"learn INBOX(, and move)?$", "Belongs in the inbox"},
        {"learn INBOX: ([0-9]+ messages)(, and move)?$", "\\1 belong in the inbox"},
        {"learn (.*): ([0-9]+ messages), and move$", "Moved \\2 to \\1"},
        {"learn (.*): ([0-9]+ messages)$", "\\2 belong in \\1"},
        {"learn (.*), and move$", "Moved to \\1"},
        {"learn ", "Belongs in "},
        {"sort: (.*)", "Moved \\1 out of the inbox"},
        {"folders accept (.*)", "Began to file mail into \\1"},
        {"keyword add --strong ", "Strong keyword for "},
        {"keyword add --strongest ", "Deciding keyword for "},
        {"keyword add ", "Keyword for "},
        {"keyword stronger ", "Counts more for "},
        {"keyword weaker ", "Counts less for "},
        {"keyword against ", "Counts against "},
        {"keyword ignore:? ", "Ignore "},
        {"keyword remove:? ", "Took back the keyword "},
        {"rule add ", "Rule for "},
        {"rule remove: ", "Removed the rules "},
        {"rule remove ", "Removed the rule for "},
        {"rule move ([0-9]+) ([0-9]+)$", "Moved a rule from place \\1 to place \\2"},
        {"rule move ([0-9]+) ([0-9]+) for ",
         "Moved a rule from place \\1 to place \\2, the one for "},
        {"group add ", "Added to the group "},
        {"group remove ([^:]*)$", "Removed the group \\1"},
        {"group remove ", "Removed from the group "},
        {"habit lift: ", "Lifted a habit or block: "},
        {"cotrain", "Learned from unsorted mail"},
        {"set ([^ ]+) default$", "Put the setting “\\1” back to its default"},
        {"set filing ", "Switched filing "},
        {"set boldness 0?\\.([0-9])$", "Set filing to act when it is \\g<1>0% sure"},
        {"set boldness 0?\\.([0-9]{2})$", "Set filing to act when it is \\1% sure"},
        {"set boldness 0?\\.([0-9]{2})([0-9]+)$", "Set filing to act when it is \\1.\\2% sure"},
        {"set boldness ", "Set the boldness of filing to "},
        {"set threads on$", "Made replies follow their conversation"},
        {"set threads off$", "Stopped replies from following their conversation"},
        {"set ([^ ]+) ", "Changed the setting “\\1” to "},
        {"filing on ", "Switched on filing into "},
        {"filing off ", "Switched off filing into "},
        {"concept teach ", "Taught the concept "},
        {"concept strictness (.*) ([^ ]+)$", "Set the strictness of \\1 to \\2"},
        {"concept back (.*) ([0-9]+)$", "Took the concept \\1 back to step \\2"},
        {"filed on arrival: ", "Filed on arrival "},
        {"filed once read: ", "Filed once read "},
        {"concept delete ", "Deleted the concept "},
        {"concept pool add", "Collected pictures"},
    };
    static GRegex *patterns[G_N_ELEMENTS(wordings)];
    g_autofree char *text = NULL;
    for (guint i = 0; i < G_N_ELEMENTS(wordings) && !text; i++) {
        if (g_once_init_enter(&patterns[i]))
            g_once_init_leave(&patterns[i], g_regex_new(wordings[i][0], G_REGEX_ANCHORED, 0, NULL));
        g_autoptr(GMatchInfo) match = NULL;
        int end;
        if (!g_regex_match(patterns[i], entry->description, 0, &match) ||
            !g_match_info_fetch_pos(match, 0, NULL, &end))
            continue;
        g_autofree char *start = g_match_info_expand_references(match, wordings[i][1], NULL);
        text = g_strconcat(start, entry->description + end, NULL);
    }
    const char *words = text ? text : entry->description;
    return entry->subject ? g_strdup_printf("%s: “%s”", words, entry->subject) : g_strdup(words);
}

static char *moved_back_text(guint back, guint others)
{
    if (back == 0)
        return g_strdup_printf("Nothing was moved back, since %s no longer where whyfolder put %s.",
                               others == 1 ? "the message is" : "the messages are",
                               others == 1 ? "it" : "them");
    g_autofree char *rest =
        others ? g_strdup_printf("; %u had been moved on or deleted since", others) : g_strdup("");
    return g_strdup_printf("%u %s moved back%s.", back, back == 1 ? "message was" : "messages were",
                           rest);
}

char *wf_history_undo_text(const WfHistoryEntry *entry, gboolean done)
{
    if (entry->moved == 0)
        return NULL;
    if (done)
        return moved_back_text(entry->moved_back, entry->moved - entry->moved_back);
    return g_strdup_printf("Undoing this moves %u message%s back to where %s before.", entry->moved,
                           wf_plural(entry->moved), entry->moved == 1 ? "it was" : "they were");
}

json_t *wf_report_history_entry(const WfHistoryEntry *entry)
{
    return json_pack("{si sI ss so so si}", "number", (int)entry->number, "time",
                     (json_int_t)entry->time, "action", entry->description, "subject",
                     wf_json_text(entry->subject), "text", wf_json_take(wf_history_text(entry)),
                     "moved", (int)entry->moved);
}
