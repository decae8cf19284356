/* The words that single out a group of messages: a folder's, or those that have a given word. */
#include "learner/keywords.h"

#include "learner/core/match-counts.h"
#include "learner/core/targets.h"
#include "learner/text/key-index.h"

/* Words are ranked by F0.5, which weighs being right twice as much as being common. Each is taken
 * to occur in two more messages elsewhere, so that a rare word does not win by chance. */
#define BETA_SQUARED 0.25
#define DOUBT_MESSAGES 2

typedef struct {
    guint inside;            /* messages of the group that have it */
    gint outside;            /* other messages that have it */
    gint there;              /* of both, those in the folder */
    gboolean known;          /* the user has a keyword for it already */
    GHashTable *spellings;   /* text -> count */
    WfLanguageSet languages; /* of the group's messages that have it */
} Word;

typedef struct {
    GMutex lock;
    const GArray *visited; /* WfSorted: the messages that are being counted */
    guint32 folder;
    GArray *words;               /* Word: those of the group's mail */
    WfKeyIndex index;            /* a feature's key -> its place in `words`, from 1 */
    GHashTable *known_spellings; /* in lower case */
} Tally;

static void clear_word(void *word)
{
    g_hash_table_unref(((Word *)word)->spellings);
}

static void tally_init(Tally *tally)
{
    g_mutex_init(&tally->lock);
    tally->known_spellings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    tally->words = g_array_new(FALSE, FALSE, sizeof(Word));
    g_array_set_clear_func(tally->words, clear_word);
    wf_key_index_init(&tally->index, 0);
}

static void tally_clear(Tally *tally)
{
    wf_key_index_clear(&tally->index);
    g_array_unref(tally->words);
    g_hash_table_unref(tally->known_spellings);
    g_mutex_clear(&tally->lock);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tally, tally_clear)

static gboolean is_in_folder(const Tally *tally, guint place)
{
    return g_array_index(tally->visited, WfSorted, place).folder == tally->folder;
}

static void count_spelling(Tally *tally, const WfFeature *feature, gboolean there,
                           WfLanguageSet languages)
{
    guint32 number = wf_key_index_get(&tally->index, feature->key);
    if (!number) {
        Word fresh = {.spellings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
        number = g_array_append_val(tally->words, fresh)->len;
        wf_key_index_add(&tally->index, feature->key, number);
    }
    Word *word = &g_array_index(tally->words, Word, number - 1);
    word->inside++;
    word->languages |= languages;
    word->there += there;
    char *spelling = g_strndup(feature->span.text, feature->span.length);
    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(word->spellings, spelling));
    g_hash_table_insert(word->spellings, spelling, GUINT_TO_POINTER(count + 1));
}

static void visit_own(const WfDocument *document, guint place, void *data)
{
    Tally *tally = data;
    wf_document_find_words(document);
    g_autoptr(GArray) features = wf_features_extract(document);
    WfLanguageSet languages = wf_document_languages(document);
    g_mutex_lock(&tally->lock);
    for (guint i = 0; i < features->len; i++)
        if (wf_feature_kind(g_array_index(features, WfFeature, i).key) == WF_FEATURE_WORD)
            count_spelling(tally, &g_array_index(features, WfFeature, i),
                           is_in_folder(tally, place), languages);
    g_mutex_unlock(&tally->lock);
}

static guint32 number_of(const Tally *tally, guint64 stem)
{
    return wf_key_index_get(&tally->index, wf_feature_key(WF_FEATURE_WORD, stem));
}

static void count_outside(const Tally *tally, const GArray *words, gboolean there, guint8 *counted)
{
    for (guint i = 0; i < words->len; i++) {
        const WfWord *word = &g_array_index(words, WfWord, i);
        guint32 number = word->stop ? 0 : number_of(tally, word->stem);
        if (number && !counted[number - 1]) {
            counted[number - 1] = TRUE;
            Word *tallied = &g_array_index(tally->words, Word, number - 1);
            g_atomic_int_inc(&tallied->outside);
            g_atomic_int_add(&tallied->there, there);
        }
    }
}

/* Only which words it has matters here, so they are not weighed as features. */
static void visit_other(const WfDocument *document, guint place, void *data)
{
    const Tally *tally = data;
    wf_document_find_words(document);
    g_autofree guint8 *counted = g_malloc0(tally->words->len);
    count_outside(tally, document->subject, is_in_folder(tally, place), counted);
    count_outside(tally, document->body, is_in_folder(tally, place), counted);
}

static void mark_known(Tally *tally, const WfTerm *term)
{
    WfPlain plain = wf_term_plain(term);
    gboolean is_word = plain.kind == WF_PLAIN_WORD || plain.kind == WF_PLAIN_SUBJECT_WORD;
    guint32 number = is_word ? number_of(tally, plain.stem) : 0;
    if (number)
        g_array_index(tally->words, Word, number - 1).known = TRUE;
    if (is_word)
        g_hash_table_add(tally->known_spellings, g_strdup(plain.value));
}

static const char *commonest_spelling(const Word *word)
{
    const char *best = NULL;
    guint most = 0;
    GHashTableIter iter;
    g_hash_table_iter_init(&iter, word->spellings);
    for (void *text, *value; g_hash_table_iter_next(&iter, &text, &value);) {
        guint count = GPOINTER_TO_UINT(value);
        if (count > most || (count == most && g_strcmp0(text, best) > 0)) {
            best = text;
            most = count;
        }
    }
    return best;
}

static int compare_best_first(const void *a, const void *b)
{
    const WfTellingWord *first = a;
    const WfTellingWord *second = b;
    if (first->weight != second->weight)
        return first->weight > second->weight ? -1 : 1;
    return strcmp(first->term, second->term);
}

static void clear_telling_word(void *word)
{
    g_free(((WfTellingWord *)word)->term);
}

/* Keeps the first `most` different words. A name that occurs in mail of two languages can have two
 * stems, and is then ranked twice. */
static GArray *keep_best(GArray *ranked, guint most)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    guint kept = 0;
    while (kept < MIN(ranked->len, most)) {
        const char *term = g_array_index(ranked, WfTellingWord, kept).term;
        if (g_hash_table_add(seen, g_utf8_casefold(term, -1)))
            kept++;
        else
            g_array_remove_index(ranked, kept);
    }
    return g_array_set_size(ranked, kept);
}

/* `messages` is the size of the group. */
static GArray *rank(const Tally *tally, WfLanguage *language, guint messages,
                    gboolean group_is_there, guint most)
{
    GArray *ranked = g_array_new(FALSE, FALSE, sizeof(WfTellingWord));
    g_array_set_clear_func(ranked, clear_telling_word);
    g_autoptr(GArray) common = g_array_new(FALSE, FALSE, sizeof(WfTellingWord));
    g_array_set_clear_func(common, clear_telling_word);
    for (guint i = 0; i < tally->words->len; i++) {
        const Word *word = &g_array_index(tally->words, Word, i);
        guint matched = word->inside + (guint)word->outside;
        /* A word that is mostly found elsewhere would mislead, and one that a single message has
         * proves nothing. */
        guint backing = group_is_there ? (guint)word->there : word->inside;
        if (word->known || 2 * backing < matched || word->inside < MIN(2, messages))
            continue;
        const char *spelling = commonest_spelling(word);
        /* A day, a price or an extension makes no keyword. */
        if (!spelling[strspn(spelling, "0123456789")])
            continue;
        /* In a message of another language, a known word has another stem. */
        g_autofree char *lower = g_utf8_strdown(spelling, -1);
        if (g_hash_table_contains(tally->known_spellings, lower))
            continue;
        double precision = (double)word->inside / (matched + DOUBT_MESSAGES);
        double recall = (double)word->inside / messages;
        WfTellingWord telling = {
            wf_term_quote(spelling),
            (1 + BETA_SQUARED) * precision * recall / (BETA_SQUARED * precision + recall),
            matched,
            (guint)word->there,
        };
        gboolean is_common =
            wf_word_is_common(language, word->languages, spelling, strlen(spelling));
        g_array_append_val(is_common ? common : ranked, telling);
    }
    /* Words such as "go" and "help" are offered only for want of any other. */
    if (ranked->len == 0) {
        g_array_unref(ranked);
        ranked = g_steal_pointer(&common);
    }
    g_array_sort(ranked, compare_best_first);
    return keep_best(ranked, most);
}

/* The sorted mail, as the group whose words are sought and all the rest. Both hold WfSorted. */
typedef struct {
    GArray *inside, *outside;
    gboolean there; /* all of the group is in the folder */
} Split;

static void split_clear(Split *split)
{
    g_array_unref(split->inside);
    g_array_unref(split->outside);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Split, split_clear)

static void split_by_folder(WfSnapshot *snapshot, guint32 folder, Split *split)
{
    g_autoptr(GArray) sorted = wf_sorted_list(snapshot, WF_TRACK_RECORD_MESSAGES);
    for (guint i = 0; i < sorted->len; i++) {
        const WfSorted *message = &g_array_index(sorted, WfSorted, i);
        g_array_append_vals(message->folder == folder ? split->inside : split->outside, message, 1);
    }
}

/* The group is the folder's mail that has the terms. If the folder has fewer than two such
 * messages, as a new one does, it is such mail wherever it lies. */
static gboolean split_by_terms(WfSnapshot *snapshot, guint32 folder, GPtrArray *terms, Split *split,
                               GError **error)
{
    g_autoptr(GArray) rules = wf_rules_new();
    WfRule rule = {.folder = folder, .terms = g_ptr_array_ref(terms)};
    g_array_append_val(rules, rule);
    g_autoptr(WfMatchCounts) matches =
        wf_match_counts_new(snapshot, rules, WF_TRACK_RECORD_MESSAGES, error);
    if (!matches)
        return FALSE;
    const WfSorted *sorted = (const WfSorted *)matches->sorted->data;
    guint matched_there = 0;
    for (guint i = 0; i < matches->sorted->len; i++)
        matched_there += sorted[i].folder == folder && wf_match_counts_has(matches, i, 0);
    split->there = matched_there >= 2;
    for (guint i = 0; i < matches->sorted->len; i++) {
        gboolean inside =
            wf_match_counts_has(matches, i, 0) && (!split->there || sorted[i].folder == folder);
        g_array_append_val(inside ? split->inside : split->outside, sorted[i]);
    }
    return TRUE;
}

static gboolean count(WfSnapshot *snapshot, Tally *tally, const GArray *messages,
                      WfSortedFunc visit, GError **error)
{
    tally->visited = messages;
    return wf_sorted_visit(snapshot, messages, visit, tally, error);
}

static void count_lesson(const Tally *tally, const WfLesson *lesson)
{
    for (guint i = 0; i < lesson->count; i++) {
        guint32 number = wf_key_index_get(&tally->index, lesson->keys[i]);
        if (!number)
            continue;
        Word *word = &g_array_index(tally->words, Word, number - 1);
        word->outside++;
        word->there += lesson->head.folder == tally->folder;
    }
}

/* This is most of the mail, so a message is read only if its lesson does not list its words. */
static gboolean count_others(WfSnapshot *snapshot, Tally *tally, const GArray *messages,
                             GError **error)
{
    g_autoptr(GArray) unlisted = g_array_new(FALSE, FALSE, sizeof(WfSorted));
    for (guint i = 0; i < messages->len; i++) {
        const WfSorted *message = &g_array_index(messages, WfSorted, i);
        g_autoptr(WfLesson) lesson = wf_lesson_get(snapshot->txn, &message->id);
        if (lesson && lesson->head.lists_words)
            count_lesson(tally, lesson);
        else
            g_array_append_vals(unlisted, message, 1);
    }
    return count(snapshot, tally, unlisted, visit_other, error);
}

GArray *wf_keywords_suggest(WfMailbox *mailbox, const char *folder, const char *like, guint most,
                            GError **error)
{
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(mailbox, WF_TXN_READ, error);
    const WfFolder *target = snapshot ? wf_target_find(snapshot, folder, error) : NULL;
    if (!target)
        return NULL;
    g_auto(Split) split = {g_array_new(FALSE, FALSE, sizeof(WfSorted)),
                           g_array_new(FALSE, FALSE, sizeof(WfSorted)), TRUE};
    g_autoptr(GPtrArray) terms =
        like ? wf_user_rules_parse(snapshot, (char *[]){(char *)like, NULL}, error) : NULL;
    if (!like)
        split_by_folder(snapshot, target->id, &split);
    else if (!terms || !split_by_terms(snapshot, target->id, terms, &split, error))
        return NULL;

    g_auto(Tally) tally = {.folder = target->id};
    tally_init(&tally);
    if (!count(snapshot, &tally, split.inside, visit_own, error) ||
        !count_others(snapshot, &tally, split.outside, error))
        return NULL;
    const GArray *keywords = wf_snapshot_user_rules(snapshot)->keywords;
    for (guint i = 0; i < keywords->len; i++) {
        const WfKeyword *keyword = &g_array_index(keywords, WfKeyword, i);
        if (keyword->folder == target->id || keyword->folder == WF_NO_FOLDER)
            mark_known(&tally, keyword->term);
    }
    if (like)
        mark_known(&tally, g_ptr_array_index(terms, 0));
    return rank(&tally, snapshot->language, split.inside->len, split.there, most);
}
