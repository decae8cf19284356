/* The earlier message that counts most for a folder. */
#include "learner/explain/inquiry.h"

#include "learner/explain/shares.h"

static gboolean lesson_has(const WfLesson *lesson, guint64 key)
{
    for (guint i = 0; i < lesson->count; i++)
        if (lesson->keys[i] == key)
            return TRUE;
    return FALSE;
}

/* The words that count most for the folder, of those that both have. They are marked in both. */
static GStrv shared_words(const WfInquiry *inquiry, const WfLesson *lesson,
                          const WfDocument *earlier, GArray *earlier_marks)
{
    guint32 folder = lesson->head.folder;
    WfTone tone = wf_inquiry_tone(inquiry, folder);
    g_autoptr(GArray) shares =
        wf_shares_of(inquiry->snapshot->model, inquiry->decision, folder, WF_NO_FOLDER);
    GStrv words = g_new0(char *, WF_CLUES_MOST + 1);
    for (guint i = 0, count = 0; i < shares->len && count < WF_CLUES_MOST; i++) {
        const WfShare *share = &g_array_index(shares, WfShare, i);
        if (!wf_share_is_word(share) || share->share < 0 || share->rarity == 0 ||
            !lesson_has(lesson, share->feature->key))
            continue;
        words[count++] = g_strndup(share->feature->span.text, share->feature->span.length);
        wf_mark_word(earlier_marks, earlier, share->feature->key, tone);
        if (inquiry->decision->cause != WF_CAUSE_RULE)
            wf_mark_word(inquiry->marks, inquiry->decision->document, share->feature->key, tone);
    }
    return words;
}

static WfSimilar *similar_of(const WfInquiry *inquiry, const WfLesson *lesson, double fall)
{
    WfSnapshot *snapshot = inquiry->snapshot;
    g_autoptr(WfDigest) digest = wf_digest_get(snapshot->txn, &lesson->head.id);
    if (!digest) {
        wf_txn_damaged(snapshot->txn, "a message");
        return NULL;
    }
    g_autoptr(WfDocument) document = wf_document_new(digest, snapshot->language);
    g_autoptr(GArray) marks = g_array_new(FALSE, FALSE, sizeof(WfHighlight));
    WfSimilar *similar = g_new(WfSimilar, 1);
    similar->words = shared_words(inquiry, lesson, document, marks);
    similar->same_sender = *digest->from && g_str_equal(digest->from, inquiry->digest->from);
    similar->fall = fall;
    similar->message = wf_marked_new(snapshot->txn, digest, marks);
    return similar;
}

void wf_similar_free(WfSimilar *similar)
{
    if (!similar)
        return;
    wf_marked_free(similar->message);
    g_strfreev(similar->words);
    g_free(similar);
}

static char *heading(const WfInquiry *inquiry, guint32 folder, const WfLesson *lesson)
{
    const char *place = wf_inquiry_place(inquiry, folder);
    if (!lesson)
        return g_strdup_printf("No earlier message speaks for putting this one in %s.", place);
    g_autofree char *where =
        g_strdup_printf(lesson->head.basis == WF_BASIS_GUESSED
                            ? "that was guessed, from your keywords, to belong in %s"
                            : "in %s",
                        place);
    if (!wf_inquiry_method_guessed(inquiry))
        return g_strdup_printf("It is like this message %s, though the likeness played no part:",
                               where);
    if (folder != inquiry->decision->guess)
        return g_strdup_printf("It is also like this message %s:", where);
    /* Each message that a rule gets right counts the same. */
    if (inquiry->snapshot->model->rulebook)
        return g_strdup_printf("It is like this message %s, which fits the same rule:", where);
    return g_strdup_printf("It is like this message %s, which counted more than any other:", where);
}

void wf_explain_by_similar(const WfInquiry *inquiry, guint32 folder, WfFolderExplanation *side)
{
    WfSnapshot *snapshot = inquiry->snapshot;
    /* A message must not be offered as similar to itself. Deleting its lesson for a moment hides it
     * from the search, and leaves the weights that it taught. */
    if (inquiry->lesson)
        wf_lesson_delete(snapshot->txn, inquiry->lesson);
    double fall = 0;
    g_autoptr(WfLesson) lesson =
        side->scored ? wf_model_most_influential(snapshot->model, inquiry->decision->prediction,
                                                 folder, &fall)
                     : NULL;
    if (inquiry->lesson)
        wf_lesson_put(snapshot->txn, inquiry->lesson);
    side->similar = lesson ? similar_of(inquiry, lesson, fall) : NULL;
    side->heading = heading(inquiry, folder, lesson);
}
