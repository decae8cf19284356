#include "learner/ops/would-file.h"

#include "learner/core/match-counts.h"
#include "learner/core/targets.h"
#include "learner/mail/dmarc.h"
#include "learner/mail/marks.h"

typedef struct {
    const WfSnapshot *snapshot;
    const WfUserRules *user_rules;
    const WfTerm *urgent;
    GPtrArray *read; /* the WfTried whose messages are read */
} Reading;

gboolean wf_lesson_was_tried(const WfLessonHead *lesson)
{
    return lesson->basis > WF_BASIS_FILED && !lesson->neglected && lesson->confidence != 0;
}

/* `by_rule` passes over the holds that only keep learned guesses out of a folder. */
static void send(const WfSnapshot *snapshot, WfTried *one, guint32 guess, gboolean sure,
                 gboolean by_rule)
{
    const WfFolder *folder = wf_folders_get(snapshot->folders, guess);
    WfHold hold = folder ? wf_target_hold(snapshot->folders, folder) : WF_HOLD_DELETED;
    /* A folder that is idle today was not idle when its mail came. */
    gboolean held = by_rule ? wf_hold_is_firm(hold) : hold != WF_HOLD_NONE && hold != WF_HOLD_IDLE;
    one->guess = guess;
    one->folder = sure && !held ? guess : WF_INBOX_ID;
}

static void follow_lesson(const WfSnapshot *snapshot, WfTried *one)
{
    const WfLessonHead *lesson = &one->lesson;
    double threshold = snapshot->options.threshold;
    gboolean by_habit =
        lesson->habit_kind == WF_HABIT_THREAD
            ? snapshot->options.threads &&
                  wf_model_habit_confidence(snapshot->model, WF_HABIT_THREAD) >= threshold
            : lesson->habit_kind != WF_HABIT_NONE;
    send(snapshot, one, by_habit ? lesson->habit_folder : lesson->guess,
         by_habit || lesson->confidence >= threshold, FALSE);
}

/* Returns TRUE if a rule decided. */
static gboolean follow_user_rules(const Reading *reading, const WfDocument *document, WfTried *one)
{
    const GArray *rules = reading->user_rules->rules;
    const GArray *keywords = reading->user_rules->keywords;
    for (guint i = 0; i < rules->len; i++) {
        if (wf_rule_matches(&g_array_index(rules, WfRule, i), document)) {
            send(reading->snapshot, one, g_array_index(rules, WfRule, i).folder, TRUE, TRUE);
            return TRUE;
        }
    }
    for (guint i = 0; i < keywords->len; i++) {
        const WfKeyword *keyword = &g_array_index(keywords, WfKeyword, i);
        if (keyword->emphasis == WF_EMPHASIS_STRONGEST &&
            wf_term_match(keyword->term, document, NULL)) {
            send(reading->snapshot, one, keyword->folder, TRUE, FALSE);
            if (keyword->folder == one->lesson.guess)
                break;
        }
    }
    return FALSE;
}

static void follow_message(const WfDocument *document, guint place, void *data)
{
    const Reading *reading = data;
    const WfDigest *digest = document->digest;
    WfTried *one = g_ptr_array_index(reading->read, place);
    gboolean by_rule = follow_user_rules(reading, document, one);
    if (one->folder != WF_INBOX_ID &&
        (wf_digest_is_spam(digest) ||
         wf_dmarc_failed(reading->snapshot->settings, digest->authentication_results) ||
         (!by_rule && !reading->snapshot->options.once_read &&
          wf_term_match(reading->urgent, document, NULL))))
        one->folder = WF_INBOX_ID;
}

static gboolean can_overrule(const WfUserRules *user_rules)
{
    for (guint i = 0; i < user_rules->keywords->len; i++)
        if (g_array_index(user_rules->keywords, WfKeyword, i).emphasis == WF_EMPHASIS_STRONGEST)
            return TRUE;
    return user_rules->rules->len > 0;
}

gboolean wf_would_file(WfSnapshot *snapshot, GArray *tried, GError **error)
{
    g_autoptr(GPtrArray) urgent =
        wf_user_rules_parse(snapshot, (char *[]){"is:urgent", NULL}, error);
    if (!urgent)
        return FALSE;
    g_autoptr(GPtrArray) read = g_ptr_array_new();
    g_autoptr(GArray) messages = g_array_new(FALSE, FALSE, sizeof(WfSorted));
    Reading reading = {snapshot, wf_snapshot_user_rules(snapshot), urgent->pdata[0], read};
    gboolean read_all = can_overrule(reading.user_rules);
    for (guint i = 0; i < tried->len; i++) {
        WfTried *one = &g_array_index(tried, WfTried, i);
        follow_lesson(snapshot, one);
        if (read_all || one->folder != WF_INBOX_ID) {
            WfSorted message = {one->lesson.id, one->lesson.folder};
            g_array_append_val(messages, message);
            g_ptr_array_add(read, one);
        }
    }
    return wf_sorted_visit(snapshot, messages, follow_message, &reading, error);
}
