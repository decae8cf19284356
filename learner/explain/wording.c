/* The words of the one-sentence reason. Nothing here looks at the store or the model. */
#include "learner/explain/reason.h"

#include "learner/base/fold.h"
#include "learner/core/targets.h"
#include "learner/explain/documents.h"
#include "learner/phrasing.h"

/* The sender chooses the words in the gaps of an urgent phrase. */
#define PHRASE_CHARACTERS_MAX 80

/* A new string that can follow "it": 'is from ana@example.net and mentions "launch"'. */
static char *clues_text(const GPtrArray *clues, const WfDigest *digest)
{
    static const char *const openings[] = {
        [WF_FEATURE_SENDER] = "is from ",
        [WF_FEATURE_DOMAIN] = "is from someone at ",
        [WF_FEATURE_RECIPIENT] = "is addressed to ",
        [WF_FEATURE_LIST] = "is from the list ",
        [WF_FEATURE_LINK] = "links to ",
        [WF_FEATURE_ATTACHMENT] = "has an attachment of type ",
        [WF_FEATURE_MARK] = "has the header ",
    };
    g_autoptr(GPtrArray) clauses = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) documents = g_ptr_array_new();
    for (guint i = 0; clues && i < clues->len; i++) {
        const WfFeature *clue = g_ptr_array_index(clues, i);
        WfFeatureKind kind = wf_feature_kind(clue->key);
        int length = (int)clue->span.length;
        if (kind <= WF_FEATURE_SUBJECT_WORD) {
            g_ptr_array_add(documents, (void *)wf_digest_document_at(digest, clue->span.text));
            g_ptr_array_add(words, g_strdup_printf("\"%.*s\"", length, clue->span.text));
        } else if (kind == WF_FEATURE_PEOPLE) {
            g_ptr_array_add(clauses, g_strdup_printf("is from %.*s to these same people", length,
                                                     clue->span.text));
        } else {
            g_ptr_array_add(clauses,
                            g_strdup_printf("%s%.*s", openings[kind], length, clue->span.text));
        }
    }
    wf_add_mentions(clauses, words, documents);
    return wf_join_with_and(clauses);
}

/* The same for the quotations that the user's own terms found. */
static char *findings_text(const WfFindings *findings)
{
    static const struct {
        WfField field;
        const char *opening, *quote;
    } order[] = {
        {WF_FIELD_FROM, "is from ", ""},
        {WF_FIELD_TO, "is addressed to ", ""},
        {WF_FIELD_LIST, "is from the list ", ""},
        {WF_FIELD_BODY, NULL, "\""},
        {WF_FIELD_URL, "links to ", ""},
        {WF_FIELD_HEADER, "has the header ", "\""},
        {WF_FIELD_ATTACHMENT, "has the attachment ", "\""},
        {WF_FIELD_IMAGE, "has the picture ", "\""},
    };
    g_autoptr(GPtrArray) clauses = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < G_N_ELEMENTS(order); i++) {
        const GPtrArray *found = findings->by_field[order[i].field];
        g_autoptr(GPtrArray) quoted = g_ptr_array_new_with_free_func(g_free);
        for (guint k = 0; k < found->len; k++)
            g_ptr_array_add(quoted,
                            g_strconcat(order[i].quote, found->pdata[k], order[i].quote, NULL));
        g_autofree char *list = wf_join_with_and(quoted);
        if (order[i].field == WF_FIELD_BODY)
            wf_add_mentions(clauses, quoted, findings->documents);
        else if (*list)
            g_ptr_array_add(clauses, g_strconcat(order[i].opening, list, NULL));
    }
    return wf_join_with_and(clauses);
}

/* A whole clause on why the user's rule holds. */
static char *rule_match_text(const WfFindings *findings)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new_null_terminated(0, g_free, TRUE);
    g_autofree char *found = findings_text(findings);
    if (*found)
        g_ptr_array_add(parts, g_strconcat("it ", found, NULL));
    for (guint i = 0; i < findings->unquoted->len; i++)
        g_ptr_array_add(parts, wf_term_describe(g_ptr_array_index(findings->unquoted, i)));
    if (findings->incomplete)
        g_ptr_array_add(parts, g_strdup("the rest of the rule holds"));
    return g_strjoinv(", and ", (char **)parts->pdata);
}

static char *user_rule_text(const WfReason *reason)
{
    g_autofree char *what = rule_match_text(reason->found);
    if (reason->inbox)
        return g_strdup_printf("Your rule %u keeps it in the inbox: %s.", reason->rule_number,
                               what);
    if (reason->doubt == WF_DOUBT_HELD)
        return g_strdup_printf(
            "Your rule %u names %s, as %s, but nothing is filed there because %s.",
            reason->rule_number, reason->folder, what, wf_hold_describe(reason->hold));
    return g_strdup_printf("Your rule %u sends it to %s: %s.", reason->rule_number, reason->folder,
                           what);
}

static gboolean is_unsure(const WfReason *reason)
{
    return reason->doubt == WF_DOUBT_UNSURE && !reason->inbox;
}

static const char *keyword_opening(const WfReason *reason)
{
    if (reason->doubt == WF_DOUBT_TOO_LITTLE_MAIL)
        return "There is too little sorted mail to file it yet; the best guess is";
    return is_unsure(reason) ? "Not sure enough to file it; the best guess is" : "It belongs in";
}

static char *keywords_text(const WfReason *reason, const char *clues)
{
    GString *text = g_string_new(keyword_opening(reason));
    g_string_append_printf(text, " %s", wf_place(reason->folder));
    if (reason->found) {
        g_autofree char *found = findings_text(reason->found);
        g_string_append_printf(text, ", because it %s (your keyword%s)", found,
                               wf_plural(reason->found->terms));
    }
    if (*clues)
        g_string_append_printf(text, reason->found ? " and also %s" : ", because it %s", clues);
    if (reason->against) {
        g_autofree char *against = findings_text(reason->against);
        g_string_append_printf(text, "; it %s, which you said should not lead to %s", against,
                               wf_place(reason->displaced));
    }
    return g_string_free(g_string_append_c(text, '.'), FALSE);
}

static char *too_little_text(guint examples)
{
    return g_strdup_printf("There is too little sorted mail to go on yet: it takes %u messages in "
                           "at least two folders, and there %s %u%s.",
                           WF_MODEL_LEAST_EXAMPLES, examples == 1 ? "is" : "are", examples,
                           examples >= WF_MODEL_LEAST_EXAMPLES ? ", nearly all in one" : "");
}

static char *taken_back_text(const WfReason *reason)
{
    g_autofree char *source =
        reason->such_mail == WF_FILING_KEY_LIST
            ? g_strconcat("the list ", reason->list, NULL)
            : g_strdup(reason->such_mail == WF_FILING_KEY_SENDER ? reason->sender
                                                                 : "this conversation");
    return g_strdup_printf(
        "It would go to %s, but you do not file mail like this from %s, so it stays here.",
        reason->folder, source);
}

/* What a learned rule excludes is a word of other messages, so it goes unnamed. So do the words
 * that wf_clues_of_rule() leaves out. */
static char *learned_rule_text(const WfReason *reason, const char *clues)
{
    const WfRipperRule *rule = reason->learned_rule;
    return g_strdup_printf("%s fits a learned rule for %s, right %u of %u times: it %s%s.",
                           is_unsure(reason) ? "Not sure enough to file it, though it" : "It",
                           wf_place(reason->folder), rule->right, rule->fired, clues,
                           reason->clues && reason->clues->len < rule->conditions->len
                               ? ", and the rest of the rule holds"
                               : "");
}

static char *likeness_text(const WfReason *reason, const char *clues)
{
    if (reason->inbox)
        return g_strdup_printf("It %s, like other mail that stayed in the inbox.", clues);
    if (is_unsure(reason))
        return g_strdup_printf("Not sure enough to file it; the best guess is %s, because it %s.",
                               reason->folder, clues);
    return g_strdup_printf("It %s, like other mail in %s.", clues, reason->folder);
}

static char *urgent_text(const WfReason *reason)
{
    const WfCaution *caution = reason->caution;
    if (!caution->urgent_kind)
        return g_strdup_printf("It stays here because your group \"" WF_GROUP_URGENT
                               "\" makes it urgent; otherwise it would go to %s.",
                               reason->folder);
    g_autofree char *spelled =
        g_strndup(caution->urgent_phrase.text, caution->urgent_phrase.length);
    g_autofree char *phrase = wf_squeeze_spaces(wf_fold_line(spelled));
    g_autofree char *start =
        g_utf8_substring(phrase, 0, MIN(g_utf8_strlen(phrase, -1), PHRASE_CHARACTERS_MAX));
    g_autofree char *where =
        wf_document_whereabouts(wf_digest_document_at(reason->digest, caution->urgent_phrase.text));
    return g_strdup_printf("It stays here because it is urgent: it looks like %s (\"%s%s\"%s). "
                           "Otherwise it would go to %s.",
                           caution->urgent_kind, start, g_str_equal(start, phrase) ? "" : "...",
                           where, reason->folder);
}

static char *look_alike_text(const WfReason *reason)
{
    const WfLookAlike *found = &reason->caution->look_alike;
    return g_strdup_printf("It looks like mail for %s, but stays here because its sender may be "
                           "forged: %s %s, and the usual domain is %s.",
                           reason->folder,
                           found->by_name ? "it takes a known sender's name but comes from"
                                          : "it comes from the look-alike domain",
                           found->domain, found->usual_domain);
}

char *wf_reason_text(const WfReason *reason)
{
    const char *folder = reason->folder;
    g_autofree char *clues = clues_text(reason->clues, reason->digest);
    switch (reason->kind) {
    case WF_REASON_DMARC:
        return g_strdup_printf("It looks like mail for %s, but stays here because it failed the "
                               "DMARC check, so its sender may be forged.",
                               folder);
    case WF_REASON_SPAM:
        return g_strdup_printf(
            "It looks like mail for %s, but is left alone because it is marked as spam.", folder);
    case WF_REASON_LOOK_ALIKE:
        return look_alike_text(reason);
    case WF_REASON_UNTRIED_RULE:
        return g_strdup_printf("It looks like mail for %s, but stays here because the regular "
                               "expression in your rule %u takes too long on it.",
                               folder, reason->caution->untried_rule);
    case WF_REASON_UNSEEN_PART:
        return g_strdup_printf("It looks like mail for %s, but stays here because what your rule "
                               "%u excludes could not be checked for.",
                               folder, reason->caution->unsettled_rule);
    case WF_REASON_URGENT:
        return urgent_text(reason);
    case WF_REASON_USER_RULE:
        return user_rule_text(reason);
    case WF_REASON_KEYWORDS:
        return keywords_text(reason, clues);
    case WF_REASON_TOO_LITTLE_MAIL:
        return too_little_text(reason->examples);
    case WF_REASON_HELD:
        return g_strdup_printf("It belongs in %s, but nothing is filed there because %s.", folder,
                               wf_hold_describe(reason->hold));
    case WF_REASON_TAKEN_BACK:
        return taken_back_text(reason);
    case WF_REASON_SAID:
        return g_strdup_printf("You said yourself that this message belongs in %s.",
                               wf_place(folder));
    case WF_REASON_FOUND:
        return g_strdup_printf("You, or a filter of yours, put this message in %s.",
                               wf_place(folder));
    case WF_REASON_MOVED:
        return g_strdup_printf("You put this message in %s yourself.", wf_place(folder));
    case WF_REASON_LIST_MOVED:
        return g_strdup_printf("You keep moving mail from the list %s to %s.", reason->list,
                               folder);
    case WF_REASON_SENDER_MOVED:
        return g_strdup_printf("You keep moving mail from %s to %s.", reason->sender, folder);
    case WF_REASON_LIST_KEPT:
        return g_strdup_printf("You keep mail from the list %s in %s.", reason->list, folder);
    case WF_REASON_THREAD:
        return g_strdup_printf("It continues a conversation that you keep in %s.", folder);
    case WF_REASON_LEARNED_RULE:
        return learned_rule_text(reason, clues);
    case WF_REASON_NO_LEARNED_RULE:
        return g_strdup_printf(
            "It fits no learned rule; the best guess is %s, which has the most mail.",
            wf_place(folder));
    case WF_REASON_NOTHING_ALIKE:
        return g_strdup("Nothing in it is like the mail in your folders.");
    case WF_REASON_OUTWEIGHED:
        return g_strdup_printf("%s %s, as the mail that you sorted outweighs your keyword for %s.",
                               keyword_opening(reason), wf_place(folder),
                               wf_place(reason->outweighed));
    case WF_REASON_USUAL_SENDER:
        return g_strdup_printf("Mail from %s usually goes to %s%s%s.", reason->sender, folder,
                               *clues ? ", and this one " : "", clues);
    case WF_REASON_GUESSED_MAIL:
        return g_strdup_printf(
            "It %s, which points to %s, going partly by guesses from your keywords.", clues,
            wf_place(folder));
    case WF_REASON_CLUES:
        return likeness_text(reason, clues);
    }
    g_assert_not_reached();
}
