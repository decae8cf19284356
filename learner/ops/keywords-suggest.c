/* The words that single a folder out. */
#include "learner/keywords.h"

#include "learner/core/match-counts.h"
#include "learner/core/targets.h"
#include "learner/text/key-index.h"

/* Words are ranked by F0.5, which weighs being right twice as much as being common. Each is taken
 * to occur in two more messages elsewhere, so that a rare word does not win by chance. */
#define BETA_SQUARED 0.25
#define DOUBT_MESSAGES 2

typedef struct {
    guint there;
    gint elsewhere;
    gboolean known;        /* the user has a keyword for it already */
    GHashTable *spellings; /* text -> count */
} Word;

typedef struct {
    GMutex lock;
    GArray *words;    /* Word: those of the folder's mail */
    WfKeyIndex index; /* a feature's key -> its place in `words`, from 1 */
} Tally;

static void clear_word(void *word)
{
    g_hash_table_unref(((Word *)word)->spellings);
}

static void tally_init(Tally *tally)
{
    g_mutex_init(&tally->lock);
    tally->words = g_array_new(FALSE, FALSE, sizeof(Word));
    g_array_set_clear_func(tally->words, clear_word);
    wf_key_index_init(&tally->index, 0);
}

static void tally_clear(Tally *tally)
{
    wf_key_index_clear(&tally->index);
    g_array_unref(tally->words);
    g_mutex_clear(&tally->lock);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tally, tally_clear)

static void count_spelling(Tally *tally, const WfFeature *feature)
{
    guint32 number = wf_key_index_get(&tally->index, feature->key);
    if (!number) {
        Word fresh = {.spellings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
        number = g_array_append_val(tally->words, fresh)->len;
        wf_key_index_add(&tally->index, feature->key, number);
    }
    Word *word = &g_array_index(tally->words, Word, number - 1);
    word->there++;
    char *spelling = g_strndup(feature->span.text, feature->span.length);
    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(word->spellings, spelling));
    g_hash_table_insert(word->spellings, spelling, GUINT_TO_POINTER(count + 1));
}

static void visit_own(const WfDocument *document, G_GNUC_UNUSED guint place, void *data)
{
    Tally *tally = data;
    g_autoptr(GArray) features = wf_features_extract(document);
    g_mutex_lock(&tally->lock);
    for (guint i = 0; i < features->len; i++)
        if (wf_feature_kind(g_array_index(features, WfFeature, i).key) == WF_FEATURE_WORD)
            count_spelling(tally, &g_array_index(features, WfFeature, i));
    g_mutex_unlock(&tally->lock);
}

static guint32 number_of(const Tally *tally, guint64 stem)
{
    return wf_key_index_get(&tally->index, wf_feature_key(WF_FEATURE_WORD, stem));
}

static void count_elsewhere(const Tally *tally, const GArray *words, guint8 *counted)
{
    for (guint i = 0; i < words->len; i++) {
        const WfWord *word = &g_array_index(words, WfWord, i);
        guint32 number = word->stop ? 0 : number_of(tally, word->stem);
        if (number && !counted[number - 1]) {
            counted[number - 1] = TRUE;
            g_atomic_int_inc(&g_array_index(tally->words, Word, number - 1).elsewhere);
        }
    }
}

/* This is most of the mail, and weighing its words as features would be wasted. */
static void visit_other(const WfDocument *document, G_GNUC_UNUSED guint place, void *data)
{
    const Tally *tally = data;
    g_autofree guint8 *counted = g_malloc0(tally->words->len);
    count_elsewhere(tally, document->subject, counted);
    count_elsewhere(tally, document->body, counted);
}

static void mark_known(Tally *tally, const GArray *keywords, guint32 folder)
{
    for (guint i = 0; i < keywords->len; i++) {
        const WfKeyword *keyword = &g_array_index(keywords, WfKeyword, i);
        WfPlain plain = wf_term_plain(keyword->term);
        guint32 number = plain.kind == WF_PLAIN_WORD ? number_of(tally, plain.stem) : 0;
        if (number && (keyword->folder == folder || keyword->folder == WF_NO_FOLDER))
            g_array_index(tally->words, Word, number - 1).known = TRUE;
    }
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

static GArray *rank(const GArray *words, guint messages, guint most)
{
    GArray *ranked = g_array_new(FALSE, FALSE, sizeof(WfTellingWord));
    g_array_set_clear_func(ranked, clear_telling_word);
    for (guint i = 0; i < words->len; i++) {
        const Word *word = &g_array_index(words, Word, i);
        guint matched = word->there + (guint)word->elsewhere;
        /* We would not offer what `keyword list` might flag, nor what one message alone has. */
        if (word->known || 2 * word->there < matched || word->there < MIN(2, messages))
            continue;
        const char *spelling = commonest_spelling(word);
        /* A day, a price or an extension makes no keyword. */
        if (!spelling[strspn(spelling, "0123456789")])
            continue;
        double precision = (double)word->there / (matched + DOUBT_MESSAGES);
        double recall = (double)word->there / messages;
        WfTellingWord telling = {
            wf_term_quote(spelling),
            (1 + BETA_SQUARED) * precision * recall / (BETA_SQUARED * precision + recall),
            matched,
            word->there,
        };
        g_array_append_val(ranked, telling);
    }
    g_array_sort(ranked, compare_best_first);
    return g_array_set_size(ranked, MIN(ranked->len, most));
}

GArray *wf_keywords_suggest(WfMailbox *mailbox, const char *folder, guint most, GError **error)
{
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(mailbox, WF_TXN_READ, error);
    const WfFolder *target = snapshot ? wf_target_find(snapshot, folder, error) : NULL;
    if (!target)
        return NULL;
    g_autoptr(GArray) sorted = wf_sorted_list(snapshot, WF_TRACK_RECORD_MESSAGES);
    g_autoptr(GArray) own = g_array_new(FALSE, FALSE, sizeof(WfSorted));
    g_autoptr(GArray) others = g_array_new(FALSE, FALSE, sizeof(WfSorted));
    for (guint i = 0; i < sorted->len; i++) {
        const WfSorted *message = &g_array_index(sorted, WfSorted, i);
        g_array_append_vals(message->folder == target->id ? own : others, message, 1);
    }

    g_auto(Tally) tally = {0};
    tally_init(&tally);
    if (!wf_sorted_visit(snapshot, own, visit_own, &tally, error) ||
        !wf_sorted_visit(snapshot, others, visit_other, &tally, error))
        return NULL;
    mark_known(&tally, wf_snapshot_user_rules(snapshot)->keywords, target->id);
    return rank(tally.words, own->len, most);
}
