#include "learner/ops/rule-order.h"

#include "learner/core/match-counts.h"
#include "learner/draft.h"

static void append(char **field, const char *separator, const char *text)
{
    g_autofree char *old = *field;
    *field = g_strconcat(old, *old ? separator : "", text, NULL);
}

static void replace(char **field, const char *prefix, const char *text)
{
    g_free(*field);
    *field = g_strconcat(prefix, text, NULL);
}

static void add_to_list(GStrv *list, const char *text)
{
    guint count = g_strv_length(*list);
    *list = g_renew(char *, *list, count + 2);
    (*list)[count] = g_strdup(text);
    (*list)[count + 1] = NULL;
}

static void satisfy(WfDigest *digest, const WfTerm *term)
{
    WfPlain plain = wf_term_plain(term);
    const char *text = wf_term_text(term);
    if (plain.kind == WF_PLAIN_SENDER || plain.kind == WF_PLAIN_ADDRESS)
        replace(&digest->from, "", plain.value);
    else if (plain.kind == WF_PLAIN_SENDER_DOMAIN || plain.kind == WF_PLAIN_DOMAIN)
        replace(&digest->from, "anyone@", plain.value);
    else if (plain.kind == WF_PLAIN_LIST)
        replace(&digest->list, "", plain.value);
    else if (plain.kind == WF_PLAIN_RECIPIENT)
        add_to_list(&digest->recipients, plain.value);
    else if (plain.kind == WF_PLAIN_HOST)
        add_to_list(&digest->link_hosts, plain.value);
    else if (g_str_has_prefix(text, "subject:"))
        append(&digest->subject, " ", text + strlen("subject:"));
    else if (!wf_term_is_negative(term))
        append(&digest->text, "\n", text);
}

static gboolean has_all_terms(const WfRule *rule, const GPtrArray *terms)
{
    for (guint i = 0; i < terms->len; i++)
        if (!wf_terms_have(rule->terms, g_ptr_array_index(terms, i)))
            return FALSE;
    return TRUE;
}

/* Whether `wide` takes in what `narrow` asks for, as from:example.org takes in
 * from:ana@example.org. The test is a made-up message with nothing but what `narrow` needs. */
static gboolean takes_in(const WfSnapshot *snapshot, const WfRule *wide, const WfRule *narrow)
{
    if (has_all_terms(narrow, wide->terms))
        return TRUE;
    g_autoptr(WfDigest) digest = wf_digest_new();
    for (guint i = 0; i < narrow->terms->len; i++)
        satisfy(digest, g_ptr_array_index(narrow->terms, i));
    g_autoptr(WfDocument) document = wf_document_new(digest, snapshot->language);
    return wf_rule_matches(narrow, document) && wf_rule_matches(wide, document);
}

/* Whether `earlier` is the new rule less something that it excludes, as "invoice not:reminder" is
 * to "invoice". The new rule then takes the rest, and must not go first. Drafted rules all exclude
 * urgent mail, so that does not count. */
static gboolean leaves_rest_to(const WfSnapshot *snapshot, const WfRule *earlier,
                               const WfRule *rule)
{
    for (guint i = 0; i < earlier->terms->len; i++) {
        const WfTerm *term = g_ptr_array_index(earlier->terms, i);
        if (wf_term_is_negative(term) && !wf_terms_have(rule->terms, term) &&
            !g_str_equal(wf_term_text(term), WF_TERM_NOT_URGENT))
            return takes_in(snapshot, rule, earlier);
    }
    return FALSE;
}

/* The last of the counted rules is the new one. If every sorted message that it matches is taken by
 * an earlier rule for another folder, this marks those rules. */
static void mark_takers(const WfMatchCounts *matches, guint8 *hides)
{
    const WfRule *rules = (const WfRule *)matches->rules->data;
    guint last = matches->rules->len - 1;
    g_autofree guint8 *takes = g_new0(guint8, last);
    for (guint message = 0; message < matches->sorted->len; message++) {
        if (!wf_match_counts_has(matches, message, last))
            continue;
        guint first = 0;
        while (!wf_match_counts_has(matches, message, first))
            first++;
        if (rules[first].folder == rules[last].folder)
            return;
        takes[first] = TRUE;
    }
    memcpy(hides, takes, last);
}

gboolean wf_rule_find_place(WfSnapshot *snapshot, const WfRule *rule, const WfDigest *about,
                            guint *place, GError **error)
{
    if (*place == 0)
        return TRUE;
    g_autoptr(GArray) rules = g_array_new(FALSE, FALSE, sizeof(WfRule));
    g_array_append_vals(rules, wf_snapshot_user_rules(snapshot)->rules->data, *place);
    g_array_append_vals(rules, rule, 1);
    g_autoptr(WfMatchCounts) matches =
        wf_match_counts_new(snapshot, rules, WF_TRACK_RECORD_MESSAGES, error);
    if (!matches)
        return FALSE;
    g_autofree guint8 *takes_its_mail = g_new0(guint8, *place);
    mark_takers(matches, takes_its_mail);
    g_autoptr(WfDocument) document = about ? wf_snapshot_document(snapshot, about) : NULL;
    gboolean fits_message = document && wf_rule_matches(rule, document);

    for (guint i = 0; i < *place; i++) {
        const WfRule *earlier = &g_array_index(rules, WfRule, i);
        if (earlier->folder == rule->folder)
            continue;
        /* An earlier rule that is narrower than the new one is itself the exception. */
        if ((takes_in(snapshot, earlier, rule) && !leaves_rest_to(snapshot, earlier, rule)) ||
            (fits_message && wf_rule_matches(earlier, document)) ||
            (takes_its_mail[i] && !takes_in(snapshot, rule, earlier)))
            *place = i;
    }
    return TRUE;
}
