/* The commands that would correct a verdict. Each is aimed at what really decided. */
#include "learner/explain/inquiry.h"

#include "learner/core/targets.h"
#include "learner/core/user-rules.h"
#include "learner/draft.h"

typedef struct {
    const WfInquiry *inquiry;
    const WfExplanation *explanation;
    GArray *fixes;
} Fixing;

static void clear_fix(void *data)
{
    WfFix *fix = data;
    g_free(fix->purpose);
    g_strfreev(fix->arguments);
}

#define ARGUMENTS(...) ((const char *[]){__VA_ARGS__, NULL})

G_GNUC_PRINTF(4, 5)
static void offer(const Fixing *fixing, const char *command, const char **arguments,
                  const char *purpose, ...)
{
    va_list args;
    va_start(args, purpose);
    WfFix fix = {g_strdup_vprintf(purpose, args), command, g_strdupv((char **)arguments)};
    va_end(args);
    g_array_append_val(fixing->fixes, fix);
}

static const char *name_of(const Fixing *fixing, guint32 folder)
{
    return wf_folders_name(fixing->inquiry->snapshot->folders, folder);
}

/* A sender's malformed address can be a feature although no term can express it. */
static gboolean is_sound(const Fixing *fixing, const char *text)
{
    g_autoptr(WfTerm) term = wf_term_parse(text, fixing->inquiry->snapshot->language, NULL, NULL);
    return term != NULL;
}

static void offer_learn(const Fixing *fixing, guint32 folder, const char *aside)
{
    const char *id = fixing->explanation->message->id;
    const char *message = id ? id : fixing->inquiry->question->file;
    offer(fixing, "learn", ARGUMENTS(name_of(fixing, folder), message), "If it belongs in %s%s%s",
          wf_inquiry_place(fixing->inquiry, folder), aside,
          message ? "" : ", pipe the message into");
}

static void offer_to_release(const Fixing *fixing, guint32 folder)
{
    const WfFolders *folders = fixing->inquiry->snapshot->folders;
    WfHold hold = wf_target_hold(folders, wf_folders_get(folders, folder));
    if (hold != WF_HOLD_NONE && hold != WF_HOLD_DELETED && hold != WF_HOLD_SPECIAL)
        offer(fixing, "filing", ARGUMENTS("on", name_of(fixing, folder)),
              "To let mail be filed in %s", name_of(fixing, folder));
}

static void offer_rule(const Fixing *fixing, guint32 folder)
{
    const WfDigest *digest = fixing->inquiry->digest;
    g_autofree char *term = wf_rule_draft_source(digest);
    const char *exception = folder == WF_INBOX_ID ? NULL : WF_TERM_NOT_URGENT;
    /* A new rule is sure to go before one that fired only if the command can name this message. */
    gboolean would_decide = fixing->inquiry->decision->cause != WF_CAUSE_RULE ||
                            fixing->explanation->message->id || fixing->inquiry->question->file;
    if (term && is_sound(fixing, term) && would_decide)
        offer(fixing, "rule add", ARGUMENTS(name_of(fixing, folder), term, exception),
              "If all mail from %s belongs in %s", *digest->list ? "this list" : "this sender",
              wf_inquiry_place(fixing->inquiry, folder));
}

/* The strongest clue that makes a readable term. A set of people is too long for that. */
static const WfClue *best_clue(const Fixing *fixing, const WfFolderExplanation *side)
{
    for (guint i = 0; side && i < side->clues->len; i++) {
        const WfClue *clue = &g_array_index(side->clues, WfClue, i);
        if (clue->keyword ||
            (!g_str_has_prefix(clue->term, "people:") && is_sound(fixing, clue->term)))
            return clue;
    }
    return NULL;
}

/* How to name the clue in a sentence: a word in its quotes, and anything else as its term. */
static const char *subject_of(const WfClue *clue)
{
    return *clue->text == '"' ? clue->text : clue->term;
}

static void offer_less(const Fixing *fixing)
{
    const WfFolderExplanation *chosen = fixing->explanation->chosen;
    const WfClue *clue = best_clue(fixing, chosen);
    if (!clue)
        return;
    if (clue->keyword) {
        offer(fixing, "keyword remove", ARGUMENTS(clue->keyword, clue->term),
              "If your keyword %s misleads", clue->term);
        return;
    }
    offer(fixing, "keyword weaker", ARGUMENTS(chosen->folder, clue->term),
          "If %s should count less for %s", subject_of(clue),
          wf_inquiry_place(fixing->inquiry, fixing->inquiry->decision->guess));
    offer(fixing, "keyword ignore", ARGUMENTS(clue->term), "If it should not count for any folder");
}

static void offer_more(const Fixing *fixing, const WfFolderExplanation *side)
{
    const WfClue *clue = best_clue(fixing, side);
    if (clue && !clue->keyword)
        offer(fixing, "keyword add", ARGUMENTS(side->folder, clue->term),
              "If %s should count more for %s", subject_of(clue),
              wf_inquiry_place(fixing->inquiry, fixing->inquiry->instead));
}

static void offer_pattern(const Fixing *fixing, const WfFolderExplanation *side)
{
    const WfRuleShown *rule = side->rules->len ? &g_array_index(side->rules, WfRuleShown, 0) : NULL;
    if (!rule || rule->lacks || !rule->adoptable)
        return;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, side->folder);
    g_strv_builder_addv(builder, (const char **)rule->terms);
    if (fixing->inquiry->decision->guess != WF_INBOX_ID)
        g_strv_builder_add(builder, WF_TERM_NOT_URGENT);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    offer(fixing, "rule add", (const char **)arguments,
          "To always file mail that fits the first one above in %s", side->folder);
}

/* The longest part of `text` whose words have no digit. A code or an order's number is different in
 * the next message, so a term that quoted it would never match again. */
static char *lasting_words(const char *text)
{
    g_auto(GStrv) words = g_strsplit_set(text, " \n", -1);
    g_autoptr(GString) run = g_string_new(NULL);
    GString *longest = g_string_new(NULL);
    for (char **word = words; *word; word++) {
        if (strpbrk(*word, "0123456789"))
            g_string_truncate(run, 0);
        else if (**word)
            g_string_append_printf(run, run->len ? " %s" : "%s", *word);
        if (run->len > longest->len)
            g_string_assign(longest, run->str);
    }
    return g_string_free(longest, FALSE);
}

/* The user corrects what counts as urgent through two groups. */
static void offer_urgency(const Fixing *fixing)
{
    const WfDecision *decision = fixing->inquiry->decision;
    WfSpan phrase = decision->caution.urgent_phrase;
    g_autofree char *source = wf_rule_draft_source(fixing->inquiry->digest);
    if (decision->doubt != WF_DOUBT_URGENT || !source || !decision->caution.urgent_kind)
        return;
    /* Without its number, a phrase such as "code 4821" would cover the sender's real codes too. */
    g_autofree char *spelled = g_strndup(phrase.text, phrase.length);
    gboolean by_subject = strpbrk(spelled, "0123456789") != NULL;
    const char *subject = fixing->inquiry->digest->subject;
    g_autofree char *words = lasting_words(by_subject ? subject : spelled);
    g_autofree char *quoted = wf_term_quote(words);
    g_autofree char *term = g_strconcat(source, by_subject ? " + subject:" : " + ", quoted, NULL);
    if (*words && is_sound(fixing, term))
        offer(fixing, "group add", ARGUMENTS(WF_GROUP_NOT_URGENT, term),
              "If such mail is not urgent");
}

/* Offers the command that removes whatever caused the guess. */
static void offer_to_undo_cause(const Fixing *fixing, guint32 better)
{
    const WfDecision *decision = fixing->inquiry->decision;
    const WfSimilar *similar = fixing->explanation->chosen->similar;
    if (decision->cause == WF_CAUSE_RULE) {
        g_autofree char *id = wf_rule_id(decision->rule);
        offer(fixing, "rule remove", ARGUMENTS(id), "If the rule is wrong");
    } else if (decision->cause == WF_CAUSE_HABIT &&
               decision->prediction->habit.kind == WF_HABIT_THREAD) {
        offer(fixing, "set", ARGUMENTS("threads", "off"),
              "If replies should not follow their conversation");
    } else if (decision->cause == WF_CAUSE_METHOD) {
        offer_less(fixing);
        if (similar)
            offer(fixing, "learn", ARGUMENTS(name_of(fixing, better), similar->message->id),
                  "If the earlier message, %s, belongs in %s", similar->message->id,
                  wf_inquiry_place(fixing->inquiry, better));
    }
}

/* Where else the message most likely belongs. */
static guint32 next_best(const Fixing *fixing)
{
    const WfDecision *decision = fixing->inquiry->decision;
    const WfExample *example = fixing->inquiry->example;
    guint32 candidates[] = {example ? example->label.folder : WF_NO_FOLDER,
                            decision->prediction->guess, decision->prediction->rival};
    for (gsize i = 0; i < G_N_ELEMENTS(candidates); i++) {
        const WfFolder *folder = wf_folders_get(fixing->inquiry->snapshot->folders, candidates[i]);
        if (folder && !folder->deleted && folder->id != decision->guess)
            return folder->id;
    }
    return WF_INBOX_ID;
}

static void fix_towards(const Fixing *fixing, guint32 folder)
{
    const WfExplanation *explanation = fixing->explanation;
    gboolean is_guess = folder == fixing->inquiry->decision->guess;
    offer_learn(fixing, folder, "");
    offer_to_release(fixing, folder);
    /* No keyword or rule beats the user's own choice, or gets forged mail or spam filed. */
    const WfDecision *decision = fixing->inquiry->decision;
    if (decision->cause == WF_CAUSE_USER || decision->doubt == WF_DOUBT_DMARC ||
        decision->doubt == WF_DOUBT_SPAM)
        return;
    if (wf_inquiry_method_guessed(fixing->inquiry))
        offer_more(fixing, is_guess ? explanation->chosen : explanation->other);
    offer_rule(fixing, folder);
    if (explanation->chosen && !is_guess)
        offer_to_undo_cause(fixing, folder);
}

static void fix_any_way(const Fixing *fixing)
{
    const WfDecision *decision = fixing->inquiry->decision;
    guint32 better = next_best(fixing);
    if (decision->doubt == WF_DOUBT_HELD)
        offer_to_release(fixing, decision->guess);
    else if (decision->doubt != WF_DOUBT_NONE && decision->cause != WF_CAUSE_NONE)
        offer_learn(fixing, decision->guess, "");
    offer_learn(fixing, better, " (or name another folder)");
    if (better != WF_INBOX_ID && wf_decision_folder(decision) != WF_INBOX_ID)
        offer_learn(fixing, WF_INBOX_ID, "");
    if (decision->cause == WF_CAUSE_NONE)
        return;
    offer_to_undo_cause(fixing, better);
    if (decision->cause != WF_CAUSE_RULE)
        offer_pattern(fixing, fixing->explanation->chosen);
}

GArray *wf_explain_fixes(const WfInquiry *inquiry, const WfExplanation *explanation)
{
    Fixing fixing = {inquiry, explanation, g_array_new(FALSE, FALSE, sizeof(WfFix))};
    g_array_set_clear_func(fixing.fixes, clear_fix);
    offer_urgency(&fixing);
    if (inquiry->instead == WF_NO_FOLDER)
        fix_any_way(&fixing);
    else
        fix_towards(&fixing, inquiry->instead);
    return fixing.fixes;
}
