/* Finding urgent phrases in a message. */
#include "learner/base/urgent-words-private.h"

#include <string.h>

enum {
    /* Urgent mail comes to the point early. Further on, footers and articles use the same words. */
    OPENING_WORDS = 160,
    CODE_DIGITS_LEAST = 4,
    CODE_DIGITS_MOST = 8,
    /* Some services write a code as two groups of three digits. */
    CODE_GROUP_DIGITS = 3,
};

typedef struct {
    const char *start, *end; /* in the message */
    guint folded;            /* its offset in the sentence's folded text */
} Word;

typedef struct {
    GString *folded; /* each word, followed by a space */
    Word words[OPENING_WORDS];
    guint count;
} Sentence;

static void append_plain_letter(GString *folded, gunichar c)
{
    gunichar mark = 0;
    c = g_unichar_tolower(c);
    while (g_unichar_decompose(c, &c, &mark) && g_unichar_ismark(mark))
        continue;
    if (c == U'ß')
        g_string_append(folded, "ss");
    else
        g_string_append_unichar(folded, c);
}

static void mask_number(GString *folded, gsize start)
{
    gsize length = folded->len - start;
    gboolean is_year = length == strlen("2026") && g_str_has_prefix(folded->str + start, "20");
    if (is_year || length < CODE_GROUP_DIGITS || length > CODE_DIGITS_MOST ||
        strspn(folded->str + start, "0123456789") < length)
        return;
    g_string_truncate(folded, start + MIN(length, CODE_DIGITS_LEAST));
    memset(folded->str + start, '0', folded->len - start);
}

const char *wf_urgent_fold_word(const char *text, GString *folded)
{
    gsize start = folded->len;
    for (;; text = g_utf8_next_char(text)) {
        if (g_ascii_isalnum(*text))
            g_string_append_c(folded, g_ascii_isupper(*text) ? *text - 'A' + 'a' : *text);
        else if ((*text & 0x80) && g_unichar_isalnum(g_utf8_get_char(text)))
            append_plain_letter(folded, g_utf8_get_char(text));
        else
            break;
    }
    mask_number(folded, start);
    return text;
}

static gboolean ends_sentence(const char *p)
{
    if (*p == '\n')
        return p[1] == '\n';
    return (*p == '.' || *p == '!' || *p == '?') && (p[1] == ' ' || p[1] == '\n');
}

/* Reads at most `room` words, passing over links and quoted lines. Returns where to go on. */
static const char *read_sentence(const char *p, guint room, Sentence *sentence)
{
    g_string_truncate(sentence->folded, 0);
    sentence->count = 0;
    while (*p && sentence->count < room) {
        Word word = {p, p, sentence->folded->len};
        if (*p == 'h' && (g_str_has_prefix(p, "https://") || g_str_has_prefix(p, "http://"))) {
            p += strcspn(p, " \n");
        } else if (*p != ' ' && (word.end = wf_urgent_fold_word(p, sentence->folded)) > p) {
            g_string_append_c(sentence->folded, ' ');
            sentence->words[sentence->count++] = word;
            p = word.end;
        } else if (p[0] == '\n' && p[1] == '>') {
            p += 1 + strcspn(p + 1, "\n");
        } else if (ends_sentence(p)) {
            return p + 1;
        } else {
            p = g_utf8_next_char(p);
        }
    }
    return p;
}

/* The number of the word after the choice, if the sentence has it at word `at`; otherwise 0. */
static guint match_choice(const Sentence *sentence, const char *choice, guint at)
{
    const char *text = sentence->folded->str + sentence->words[at].folded;
    for (; *choice; choice++, text++) {
        if (*choice == '*')
            text = strchr(text, ' ');
        else if (*choice != *text)
            return 0;
        at += *text == ' ';
    }
    return at;
}

/* The same for the slots of a phrase from `slot` on. */
static guint match_rest(const Sentence *sentence, const WfUrgentPhrase *phrase, guint slot,
                        guint at)
{
    if (slot == phrase->length)
        return at;
    const GPtrArray *choices = phrase->slots[slot].choices;
    for (guint word = at; word <= at + phrase->slots[slot].gap && word < sentence->count; word++) {
        char initial = sentence->folded->str[sentence->words[word].folded];
        for (guint i = 0; i < choices->len; i++) {
            const char *choice = choices->pdata[i];
            guint end = *choice == initial ? match_choice(sentence, choice, word) : 0;
            end = end ? match_rest(sentence, phrase, slot + 1, end) : 0;
            if (end)
                return end;
        }
    }
    return 0;
}

typedef struct {
    const WfUrgentWords *words;
    gboolean in_subject;
    WfUrgentFinding *halves; /* by WfUrgentPhrase.half */
    WfUrgentFinding finding;
} Search;

/* The number of the word after the phrase, if the sentence has it at word `at`; otherwise 0. */
static guint match(const Search *search, const Sentence *sentence, const WfUrgentStart *start,
                   guint at)
{
    guint end = search->in_subject || !start->phrase->subject_only
                    ? match_choice(sentence, start->choice, at)
                    : 0;
    return end ? match_rest(sentence, start->phrase, 1, end) : 0;
}

/* Of a phrase with "&", the left side is the one that is quoted. */
static void note(Search *search, const WfUrgentPhrase *phrase, const Word *first, const Word *last)
{
    WfUrgentFinding finding = {phrase->kind, search->in_subject, first->start,
                               last->end - first->start};
    if (phrase->half) {
        search->halves[phrase->half] = finding;
        if (!search->halves[phrase->half ^ 1].kind)
            return;
        finding = search->halves[phrase->half & ~1U];
    }
    search->finding = finding;
}

/* A phrase under [never] rules out the rest of the sentence, from its own first word on. */
static void search_sentence(Search *search, const Sentence *sentence)
{
    for (guint at = 0; at < sentence->count && !search->finding.kind; at++) {
        const Word *word = &sentence->words[at];
        const GArray *array = g_hash_table_lookup(
            search->words->starts, wf_urgent_index_key(sentence->folded->str + word->folded));
        if (!array)
            continue;
        const WfUrgentStart *starts = (const WfUrgentStart *)array->data;
        for (guint i = 0; i < array->len; i++)
            if (!starts[i].phrase->kind && match(search, sentence, &starts[i], at))
                return;
        for (guint i = 0; i < array->len && !search->finding.kind; i++) {
            guint end = starts[i].phrase->kind ? match(search, sentence, &starts[i], at) : 0;
            if (end)
                note(search, starts[i].phrase, word, &sentence->words[end - 1]);
        }
    }
}

static void search_text(Search *search, const char *text)
{
    g_autoptr(GString) folded = g_string_sized_new(256);
    Sentence sentence;
    sentence.folded = folded;
    for (guint room = OPENING_WORDS; *text && room > 0 && !search->finding.kind;
         room -= sentence.count) {
        text = read_sentence(text, room, &sentence);
        search_sentence(search, &sentence);
    }
}

WfUrgentFinding wf_urgent_words_find(const WfUrgentWords *words, const char *subject,
                                     const char *text)
{
    g_autofree WfUrgentFinding *halves = g_new0(WfUrgentFinding, 2 * ((gsize)words->pairs + 1));
    Search search = {.words = words, .in_subject = TRUE, .halves = halves};
    search_text(&search, subject);
    search.in_subject = FALSE;
    search_text(&search, *text == '>' ? text + strcspn(text, "\n") : text);
    return search.finding;
}
