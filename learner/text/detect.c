#include "learner/text/detect.h"

#include "learner/text/key-index.h"

enum {
    WORDS_LOOKED_AT = 150,
    FUNCTION_WORDS_MAX = 2048,
    LANGUAGES_MAX = 32,
    /* In running text, over one word in four is a function word. Lists of names and figures have a
     * few by chance ("El Paso", "van"), so a language needs this many different ones... */
    DIFFERENT_LEAST = 2,
    /* ...and this share of all the words. */
    PERCENT_LEAST = 12,
    /* The same two where we know no function words of the usual language to weigh against them. */
    UNOPPOSED_DIFFERENT_LEAST = 5,
    UNOPPOSED_PERCENT_LEAST = 25,
};

typedef struct {
    const WfVocabulary *languages[LANGUAGES_MAX];
    guint count;
    WfKeyIndex numbers;                    /* a function word's form -> its number, from 1 */
    guint32 spoken_in[FUNCTION_WORDS_MAX]; /* by that number: a bit for each of `languages` */
} Table;

typedef struct {
    guint words;
    guint all[LANGUAGES_MAX], different[LANGUAGES_MAX];
    guint8 seen[FUNCTION_WORDS_MAX];
} Counts;

static gpointer make_table(G_GNUC_UNUSED gpointer data)
{
    static Table table;
    guint32 words = 0;

    wf_key_index_init(&table.numbers, FUNCTION_WORDS_MAX);
    for (const WfVocabulary *language = wf_vocabularies(); language->name; language++) {
        if (!language->stop_words)
            continue;
        g_assert(table.count < LANGUAGES_MAX);
        for (const char *word = language->stop_words; *word; word += strspn(word, " ")) {
            gsize length = strcspn(word, " ");
            guint64 form = wf_hash(0, word, length);

            if (!wf_key_index_get(&table.numbers, form))
                wf_key_index_add(&table.numbers, form, ++words);
            g_assert(words < FUNCTION_WORDS_MAX);
            table.spoken_in[wf_key_index_get(&table.numbers, form)] |= 1U << table.count;
            word += length;
        }
        table.languages[table.count++] = language;
    }
    return &table;
}

static const Table *get_table(void)
{
    static GOnce once = G_ONCE_INIT;

    return g_once(&once, make_table, NULL);
}

WfLanguageSet wf_language_set_of(const char *name)
{
    const Table *table = get_table();

    for (guint i = 0; i < table->count; i++) {
        if (g_str_equal(table->languages[i]->name, name))
            return 1U << i;
    }
    return 0;
}

gboolean wf_is_function_word(WfLanguageSet languages, guint64 form)
{
    const Table *table = get_table();

    return (table->spoken_in[wf_key_index_get(&table->numbers, form)] & languages) != 0;
}

static void count(const Table *table, const GArray *words, Counts *counts)
{
    for (guint i = 0; i < words->len && counts->words < WORDS_LOOKED_AT; i++) {
        guint32 number = wf_key_index_get(&table->numbers, g_array_index(words, WfWord, i).form);

        counts->words++;
        for (guint32 bits = table->spoken_in[number]; bits; bits &= bits - 1) {
            int language = __builtin_ctz(bits);

            counts->all[language]++;
            counts->different[language] += !counts->seen[number];
        }
        counts->seen[number] = TRUE;
    }
}

const WfVocabulary *wf_detect_language(const WfVocabulary *usual, const GArray *subject,
                                       const GArray *body)
{
    const Table *table = get_table();
    Counts counts = {0};
    guint best = 0, usual_count = 0;

    count(table, subject, &counts);
    count(table, body, &counts);
    for (guint i = 0; i < table->count; i++) {
        if (counts.different[i] > counts.different[best])
            best = i;
        if (table->languages[i] == usual)
            usual_count = counts.different[i];
    }

    guint least = usual->stop_words ? DIFFERENT_LEAST : UNOPPOSED_DIFFERENT_LEAST;
    guint percent = usual->stop_words ? PERCENT_LEAST : UNOPPOSED_PERCENT_LEAST;
    gboolean is_clear = counts.different[best] >= least &&
                        100 * counts.all[best] >= percent * counts.words &&
                        2 * counts.different[best] > 3 * usual_count;
    return is_clear ? table->languages[best] : usual;
}

/* A language shows itself by two different function words that the message's own does not have. */
WfLanguageSet wf_detect_all_languages(const char *own, const GArray *subject, const GArray *body)
{
    const Table *table = get_table();
    const GArray *parts[] = {subject, body};
    WfLanguageSet known = wf_language_set_of(own) | wf_language_set_of("english");
    WfLanguageSet once = 0, twice = 0;
    guint8 seen[FUNCTION_WORDS_MAX] = {0};

    for (gsize part = 0; part < G_N_ELEMENTS(parts); part++) {
        for (guint i = 0; i < parts[part]->len; i++) {
            const WfWord *word = &g_array_index(parts[part], WfWord, i);
            guint32 number = word->stop ? 0 : wf_key_index_get(&table->numbers, word->form);

            if (seen[number] || (table->spoken_in[number] & known))
                continue;
            seen[number] = TRUE;
            twice |= once & table->spoken_in[number];
            once |= table->spoken_in[number];
        }
    }
    return known | twice;
}
