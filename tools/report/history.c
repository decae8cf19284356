#include "tools/report/history.h"

/* The terms that buttons write are put into words, since the user may never have seen the term
 * language. Any other term is shown as it was typed. */
static char *with_terms_in_words(const char *description)
{
    static const char *const wordings[][2] = {
        {"(: |, | \\+ )from:([^ \",]+@[^ \",]+)", "\\1mail from \\2"},
        {"(: |, | \\+ )list:([^ \",]+\\.[^ \",]+)", "\\1mail from the list \\2"},
        {"(,| \\+) not:is:urgent$", ", unless it is urgent"},
    };
    char *text = g_strdup(description);
    if (!g_str_has_prefix(text, "rule ") && !g_str_has_prefix(text, "keyword "))
        return text;
    for (guint i = 0; i < G_N_ELEMENTS(wordings); i++) {
        g_autoptr(GRegex) pattern = g_regex_new(wordings[i][0], G_REGEX_RAW, 0, NULL);
        g_autofree char *before = text;
        text = g_regex_replace(pattern, before, -1, 0, wordings[i][1], 0, NULL);
    }
    return text;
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
        {"set when arrival$", "Set mail to be filed as it arrives"},
        {"set when read$", "Set mail to be filed a day after it is read"},
        {"set summary off$", "Switched off the summary of filed mail"},
        {"set summary ", "Made the summary of filed mail "},
        {"set ([^ ]+) ", "Changed the setting “\\1” to "},
        {"filing on ", "Switched on filing into "},
        {"filing off ", "Switched off filing into "},
        {"concept teach ", "Taught the concept "},
        {"concept strictness (.*) ([^ ]+)$", "Set the strictness of \\1 to \\2"},
        {"concept back (.*) ([0-9]+)$", "Took the concept \\1 back to step \\2"},
        {"filed (on arrival|once read): 1 message to (.*)", "Filed in \\2 \\1"},
        {"filed (on arrival|once read): (.*)", "Filed \\2 \\1"},
        {"concept delete ", "Deleted the concept "},
        {"concept rename ", "Renamed the concept "},
        {"concept pool add: (.*)", "Added \\1 to the pool"},
        {"concept pool remove: (.*)", "Removed \\1 from the pool"},
    };
    static GRegex *patterns[G_N_ELEMENTS(wordings)];
    g_autofree char *description = with_terms_in_words(entry->description);
    g_autofree char *text = NULL;
    for (guint i = 0; i < G_N_ELEMENTS(wordings) && !text; i++) {
        if (g_once_init_enter(&patterns[i]))
            g_once_init_leave(&patterns[i], g_regex_new(wordings[i][0], G_REGEX_ANCHORED, 0, NULL));
        g_autoptr(GMatchInfo) match = NULL;
        int end;
        if (!g_regex_match(patterns[i], description, 0, &match) ||
            !g_match_info_fetch_pos(match, 0, NULL, &end))
            continue;
        g_autofree char *start = g_match_info_expand_references(match, wordings[i][1], NULL);
        text = g_strconcat(start, description + end, NULL);
    }
    const char *words = text ? text : description;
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
