#include "learner/core/match-counts.h"

#include "learner/core/keyword-scores.h"

/* This many digests are in memory at a time. */
#define BATCH 256

static gboolean is_evidence(WfSnapshot *snapshot, const WfLessonHead *head)
{
    if (head->basis <= WF_BASIS_FILED || head->neglected ||
        !wf_folders_get(snapshot->folders, head->folder))
        return FALSE;
    g_autoptr(WfExample) example = wf_example_get(snapshot->txn, &head->id);
    return example && !example->expired;
}

GArray *wf_sorted_list_lessons(WfSnapshot *snapshot, guint most, WfSortedLessonFunc visit,
                               void *data)
{
    GArray *sorted = g_array_new(FALSE, FALSE, sizeof(WfSorted));
    g_autoptr(WfCursor) cursor = wf_cursor_new(snapshot->txn, WF_TABLE_LESSONS);
    while (sorted->len < most) {
        g_autoptr(WfLesson) lesson = wf_lesson_next(snapshot->txn, cursor);
        if (!lesson)
            break;
        WfSorted message = {lesson->head.id, lesson->head.folder};
        if (!is_evidence(snapshot, &lesson->head))
            continue;
        g_array_append_val(sorted, message);
        if (visit)
            visit(lesson, data);
    }
    return sorted;
}

GArray *wf_sorted_list(WfSnapshot *snapshot, guint most)
{
    return wf_sorted_list_lessons(snapshot, most, NULL, NULL);
}

typedef struct {
    WfSortedFunc visit;
    void *data;
    GPtrArray *languages;          /* one for each worker */
    const WfImageMatcher *matcher; /* NULL leaves pictures out of account */
    guint first;
    WfDigest *digests[BATCH];
} Batch;

static void visit_one(guint item, guint worker, void *data)
{
    Batch *batch = data;
    g_autoptr(WfDigest) digest = batch->digests[item];
    if (!digest)
        return;
    g_autoptr(WfDocument) document =
        wf_document_new_lazy(digest, g_ptr_array_index(batch->languages, worker));
    if (batch->matcher)
        wf_image_matcher_apply(batch->matcher, document);
    batch->visit(document, batch->first + item, batch->data);
}

static gboolean visit_all(WfSnapshot *snapshot, const GArray *sorted, const WfImageMatcher *matcher,
                          WfSortedFunc visit, void *data, GError **error)
{
    g_autoptr(GPtrArray) languages = wf_snapshot_languages(snapshot, sorted->len, error);
    if (!languages)
        return FALSE;
    Batch batch = {.visit = visit, .data = data, .languages = languages, .matcher = matcher};
    for (; batch.first < sorted->len; batch.first += BATCH) {
        guint count = MIN(BATCH, sorted->len - batch.first);
        for (guint i = 0; i < count; i++)
            batch.digests[i] =
                wf_digest_get(snapshot->txn, &g_array_index(sorted, WfSorted, batch.first + i).id);
        wf_parallel_for(count, visit_one, &batch);
    }
    return wf_txn_check(snapshot->txn, error);
}

gboolean wf_sorted_visit(WfSnapshot *snapshot, const GArray *sorted, WfSortedFunc visit, void *data,
                         GError **error)
{
    return visit_all(snapshot, sorted, NULL, visit, data, error);
}

static gboolean names_a_concept(const WfRule *rule)
{
    for (guint i = 0; i < rule->terms->len; i++)
        if (*wf_term_concepts(g_ptr_array_index(rule->terms, i)))
            return TRUE;
    return FALSE;
}

/* Matching pictures takes time, so it is done only for rules that ask about them. */
static const WfImageMatcher *matcher_for(WfSnapshot *snapshot, const GArray *rules)
{
    for (guint i = 0; i < rules->len; i++)
        if (names_a_concept(&g_array_index(rules, WfRule, i)))
            return wf_snapshot_image_matcher(snapshot);
    return NULL;
}

/* What is known of one rule and one message. The first two are the values of a finished count. */
typedef enum {
    FAILS,
    MATCHES,
    UNKNOWN,
    IN_PART, /* the terms that the lesson can decide match, and the others are yet to be tried */
} Finding;

/* Reading thousands of messages takes too long for a web page. So their lessons are asked first,
 * which list their words and senders, and a message is read only if that leaves a rule undecided.
 */
typedef struct {
    WfMatchCounts *matches;
    GPtrArray *features; /* for each rule, a GArray with the WfTermFeature of each of its terms */
    gboolean reads_all;
    GByteArray *findings; /* laid out as WfMatchCounts' `matches` */
    GArray *to_read;      /* WfSorted */
    GArray *places;       /* for each of those, its place among all the sorted messages */
    guint listed;
} Count;

static GArray *features_of(const WfRule *rule, WfLanguage *language)
{
    GArray *features = g_array_new(FALSE, FALSE, sizeof(WfTermFeature));
    for (guint i = 0; i < rule->terms->len; i++) {
        WfTermFeature feature = wf_term_feature(g_ptr_array_index(rule->terms, i), language);
        g_array_append_val(features, feature);
    }
    return features;
}

static Finding ask_lesson(const WfLesson *lesson, const GArray *features)
{
    if (!lesson->head.lists_words)
        return UNKNOWN;
    Finding finding = MATCHES;
    for (guint i = 0; i < features->len; i++) {
        const WfTermFeature *feature = &g_array_index(features, WfTermFeature, i);
        if (feature->key && !wf_lesson_has(lesson, feature->key))
            return FAILS;
        if (!feature->suffices)
            finding = IN_PART;
    }
    return finding;
}

static void match_lesson(const WfLesson *lesson, void *data)
{
    Count *count = data;
    gboolean must_read = count->reads_all;
    for (guint i = 0; i < count->features->len; i++) {
        guint8 finding = ask_lesson(lesson, count->features->pdata[i]);
        g_byte_array_append(count->findings, &finding, 1);
        must_read |= finding > MATCHES;
    }
    if (must_read) {
        WfSorted message = {lesson->head.id, lesson->head.folder};
        g_array_append_val(count->to_read, message);
        g_array_append_val(count->places, count->listed);
    }
    count->listed++;
}

static gboolean other_terms_match(const WfRule *rule, const GArray *features,
                                  const WfDocument *document)
{
    for (guint i = 0; i < features->len; i++)
        if (!g_array_index(features, WfTermFeature, i).suffices &&
            !wf_term_match(g_ptr_array_index(rule->terms, i), document, NULL))
            return FALSE;
    return TRUE;
}

/* Whether the pictures may yet be described. One that the decoder has refused never will be. */
static gboolean awaits_description(const WfDocument *document)
{
    const GArray *pictures = document->digest->pictures;
    for (guint i = 0; document->image_matches->len == 0 && i < pictures->len; i++) {
        WfPictureOutcome outcome = g_array_index(pictures, WfPicture, i).outcome;
        if (outcome == WF_PICTURE_UNEXAMINED || outcome == WF_PICTURE_FAILED)
            return TRUE;
    }
    return FALSE;
}

static void match_document(const WfDocument *document, guint place, void *data)
{
    const Count *count = data;
    WfMatchCounts *matches = count->matches;
    if (document->image_matches)
        g_atomic_int_inc(awaits_description(document) ? &matches->pictures_unknown
                                                      : &matches->pictures_known);
    guint8 *findings = count->findings->data +
                       (gsize)g_array_index(count->places, guint, place) * matches->rules->len;
    for (guint i = 0; i < matches->rules->len; i++) {
        const WfRule *rule = &g_array_index(matches->rules, WfRule, i);
        guint cut_short = wf_document_searches_cut_short(document);
        if (findings[i] == UNKNOWN)
            findings[i] = wf_rule_matches(rule, document);
        else if (findings[i] == IN_PART)
            findings[i] = other_terms_match(rule, count->features->pdata[i], document);
        if (findings[i] == FAILS && wf_document_searches_cut_short(document) > cut_short)
            g_atomic_int_inc(&matches->untried[i]);
    }
}

WfMatchCounts *wf_match_counts_new(WfSnapshot *snapshot, const GArray *rules, guint most,
                                   GError **error)
{
    g_autoptr(WfMatchCounts) matches = g_new0(WfMatchCounts, 1);
    g_autoptr(GPtrArray) features = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint i = 0; i < rules->len; i++)
        g_ptr_array_add(features,
                        features_of(&g_array_index(rules, WfRule, i), snapshot->language));
    g_autoptr(GArray) to_read = g_array_new(FALSE, FALSE, sizeof(WfSorted));
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(guint));
    /* Messages with pictures are counted whether they match or not, so all of them are read. */
    const WfImageMatcher *matcher = matcher_for(snapshot, rules);
    Count count = {matches, features, matcher != NULL, g_byte_array_new(), to_read, places, 0};

    matches->rules = rules;
    matches->untried = g_new0(int, rules->len);
    matches->sorted = wf_sorted_list_lessons(snapshot, rules->len ? most : 0, match_lesson, &count);
    gboolean read = visit_all(snapshot, to_read, matcher, match_document, &count, error);
    matches->matches = g_byte_array_free(count.findings, FALSE);
    return read ? g_steal_pointer(&matches) : NULL;
}

void wf_match_counts_free(WfMatchCounts *matches)
{
    if (!matches)
        return;
    g_array_unref(matches->sorted);
    g_free(matches->matches);
    g_free(matches->untried);
    g_free(matches);
}

WfTrackRecord wf_match_counts_record(const WfMatchCounts *matches, guint rule,
                                     const WfFolders *folders)
{
    g_autofree guint *counts = g_new0(guint, wf_folders_limit(folders));
    guint32 own = g_array_index(matches->rules, WfRule, rule).folder;
    guint32 rival = WF_NO_FOLDER;
    WfTrackRecord record = {.unknown =
                                matches->pictures_unknown > matches->pictures_known &&
                                names_a_concept(&g_array_index(matches->rules, WfRule, rule))};
    for (guint i = 0; !record.unknown && i < matches->sorted->len; i++) {
        guint32 folder = g_array_index(matches->sorted, WfSorted, i).folder;
        if (!wf_match_counts_has(matches, i, rule))
            continue;
        record.matched++;
        if (folder == own) {
            record.there++;
        } else if (++counts[folder] > record.in_rival) {
            record.in_rival = counts[folder];
            rival = folder;
        }
    }
    record.untried = (guint)matches->untried[rule];
    record.rival = g_strdup(wf_folders_name(folders, rival));
    return record;
}

static void regrade(const WfMatchCounts *matches, guint rule, const WfKeyword *keyword, WfTxn *txn)
{
    wf_keyword_forget_record(txn, keyword);
    for (guint i = matches->sorted->len; i-- > 0;)
        if (wf_match_counts_has(matches, i, rule))
            wf_keyword_grade(txn, keyword, g_array_index(matches->sorted, WfSorted, i).folder);
}

static void clear_record(void *record)
{
    g_free(((WfTrackRecord *)record)->rival);
}

GArray *wf_keywords_as_rules(const GArray *keywords)
{
    GArray *rules = wf_rules_new();
    for (guint i = 0; i < keywords->len; i++) {
        const WfKeyword *keyword = &g_array_index(keywords, WfKeyword, i);
        WfRule rule = {keyword->folder, g_ptr_array_new()};
        g_ptr_array_add(rule.terms, keyword->term);
        g_array_append_val(rules, rule);
    }
    return rules;
}

GArray *wf_match_counts_of_keywords(WfSnapshot *snapshot, const GArray *keywords, GError **error)
{
    g_autoptr(GArray) rules = wf_keywords_as_rules(keywords);
    g_autoptr(WfMatchCounts) matches =
        wf_match_counts_new(snapshot, rules, WF_TRACK_RECORD_MESSAGES, error);
    if (!matches)
        return NULL;
    GArray *records = g_array_new(FALSE, FALSE, sizeof(WfTrackRecord));
    g_array_set_clear_func(records, clear_record);
    for (guint i = 0; i < keywords->len; i++) {
        WfTrackRecord record = wf_match_counts_record(matches, i, snapshot->folders);
        g_array_append_val(records, record);
        regrade(matches, i, &g_array_index(keywords, WfKeyword, i), snapshot->txn);
    }
    return records;
}
