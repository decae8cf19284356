/* What an explanation says in every style: where the message goes, and what really decided. */
#include "learner/explain/inquiry.h"

#include "learner/core/targets.h"
#include "learner/explain/reason.h"

#include <math.h>

static int percent(double share)
{
    return (int)(100 * share);
}

char *wf_explain_summary(const WfInquiry *inquiry)
{
    const WfDecision *decision = inquiry->decision;
    const char *place = wf_inquiry_place(inquiry, decision->guess);
    if (decision->doubt == WF_DOUBT_UNSURE && decision->guess != WF_INBOX_ID)
        return g_strdup_printf("It stays in the inbox: %d%% sure of %s, and filing takes %d%%.",
                               percent(decision->confidence), place,
                               (int)lround(100 * inquiry->snapshot->options.threshold));
    if (wf_decision_folder(decision) == WF_INBOX_ID)
        return g_strdup("It stays in the inbox.");
    if (decision->cause == WF_CAUSE_USER || decision->cause == WF_CAUSE_RULE)
        return g_strdup_printf("It belongs in %s.", place);
    return g_strdup_printf("It belongs in %s (%d%% sure).", place, percent(decision->confidence));
}

G_GNUC_PRINTF(2, 3) static void add(GPtrArray *notes, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_ptr_array_add(notes, g_strdup_vprintf(format, args));
    va_end(args);
}

static void note_cause(const WfInquiry *inquiry, GPtrArray *notes)
{
    static const char *const precedence[] = {
        [WF_CAUSE_USER] = "Your own choice comes before everything else.",
        [WF_CAUSE_RULE] = "Your rules come before anything that was learned.",
        [WF_CAUSE_HABIT] = "Such a habit of yours comes before what the message says.",
    };
    const WfDecision *decision = inquiry->decision;
    guint32 by_words = decision->prediction->guess;
    if (decision->cause != WF_CAUSE_NONE && decision->doubt != WF_DOUBT_NONE &&
        decision->doubt != WF_DOUBT_UNSURE)
        add(notes, "That is what keeps it in the inbox; what follows is only about the guess, %s.",
            wf_inquiry_place(inquiry, decision->guess));
    if (decision->cause == WF_CAUSE_NONE) {
        add(notes, "To teach it from the mail in your folders: whyfolder import MAILBOX");
    } else if (!wf_inquiry_method_guessed(inquiry)) {
        add(notes, "%s", precedence[decision->cause]);
        if (by_words != decision->guess && wf_inquiry_place(inquiry, by_words))
            add(notes, "By its words and addresses alone, the best guess would be %s.",
                wf_inquiry_place(inquiry, by_words));
    } else if (wf_inquiry_place(inquiry, decision->keyword_scores.overturned)) {
        add(notes, "Without your keywords, the best guess would be %s.",
            wf_inquiry_place(inquiry, decision->keyword_scores.overturned));
    }
}

static gboolean is_reason_now(const WfInquiry *inquiry, const char *reason)
{
    g_autofree char *now = wf_reason(inquiry->snapshot, inquiry->decision);
    return g_str_has_prefix(reason, now);
}

static void note_history(const WfInquiry *inquiry, GPtrArray *notes)
{
    const WfExample *example = inquiry->example;
    if (example && wf_example_has_verdict(example)) {
        gboolean left = example->delivered_status == WF_STATUS_INBOX;
        guint32 then = left ? WF_INBOX_ID : example->delivered_folder;
        const char *reason = inquiry->digest->delivered_reason;
        const char *place = wf_inquiry_place(inquiry, then);
        gboolean filed = example->delivered_status == WF_STATUS_FILE;
        if (place && then != wf_decision_folder(inquiry->decision))
            add(notes, "This is as things stand now; when it %s, the choice was %s%s%s",
                filed ? "was filed" : "arrived", place, *reason ? ": " : ".", reason);
        else if (filed && *reason && !is_reason_now(inquiry, reason))
            add(notes, "When it was filed, the reason was: %s", reason);
    }

    const WfLessonHead *head = inquiry->lesson ? &inquiry->lesson->head : NULL;
    if (!head || head->neglected || head->basis != WF_BASIS_LYING)
        return;
    add(notes, "It has already learned from this very message, as mail that belongs in %s.",
        wf_inquiry_place(inquiry, head->folder));
    if (head->guess != inquiry->decision->guess && wf_inquiry_place(inquiry, head->guess))
        add(notes, "Before that, its best guess was %s.", wf_inquiry_place(inquiry, head->guess));
}

static void note_instead(const WfInquiry *inquiry, GPtrArray *notes)
{
    const WfDecision *decision = inquiry->decision;
    const WfFolders *folders = inquiry->snapshot->folders;
    const char *place = wf_inquiry_place(inquiry, inquiry->instead);
    WfHold hold = wf_target_hold(folders, wf_folders_get(folders, inquiry->instead));
    if (inquiry->instead == wf_decision_folder(decision))
        add(notes, "So %s is where it goes already.", place);
    else if (inquiry->instead == decision->guess)
        add(notes, "So %s is the best guess already.", place);
    else if (hold != WF_HOLD_NONE)
        add(notes, "Nothing is filed in %s anyway, because %s.", place, wf_hold_describe(hold));
    if (inquiry->instead == decision->guess && inquiry->other != WF_NO_FOLDER)
        add(notes, "The next best is %s.", wf_inquiry_place(inquiry, inquiry->other));
}

static gboolean has_unexamined_pictures(const WfInquiry *inquiry)
{
    return inquiry->decision->document->image_matches &&
           g_array_index(inquiry->digest->pictures, WfPicture, 0).outcome == WF_PICTURE_UNEXAMINED;
}

GStrv wf_explain_notes(const WfInquiry *inquiry)
{
    GPtrArray *notes = g_ptr_array_new();
    note_cause(inquiry, notes);
    if (inquiry->instead != WF_NO_FOLDER)
        note_instead(inquiry, notes);
    note_history(inquiry, notes);
    if (inquiry->example && inquiry->example->expired && !*inquiry->digest->text)
        add(notes, "It left your mailbox long ago, so only its sender and list are still known.");
    if (has_unexamined_pictures(inquiry))
        add(notes, "Its pictures have not been examined yet, so this takes no account of them.");
    if (wf_decision_folder(inquiry->decision) != WF_INBOX_ID && !inquiry->snapshot->options.filing)
        add(notes, "Filing is off, so no mail is moved.");
    else if (wf_decision_folder(inquiry->decision) != WF_INBOX_ID &&
             inquiry->snapshot->options.once_read)
        add(notes, "You have chosen that mail is filed only a day after you have read it.");
    g_ptr_array_add(notes, NULL);
    return (GStrv)g_ptr_array_free(notes, FALSE);
}
