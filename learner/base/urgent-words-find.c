/* Finding urgent phrases in a message, and adding up its clues. */
#include "learner/base/urgent-words-private.h"

#include <string.h>

enum {
    /* Urgent mail comes to the point early. Further on, footers and articles use the same words. */
    OPENING_WORDS = 160,
    POINTS_NEEDED = 10,
    /* A short text has room for fewer clues, and is less likely to have them by chance. */
    SHORT_WORDS = 60,
    SHORT_POINTS_NEEDED = 8,
};

/* A choice that a sentence has, starting at some word. */
typedef struct {
    const WfUrgentChoice *choice;
    guint end; /* the number of the word after it */
} Hit;

typedef struct {
    const char *start, *end; /* in the message */
    guint folded, length;    /* its place in the sentence's folded text */
    guint hits, hits_end;    /* its part of the sentence's hits */
    guint code_words;        /* of a lone code that starts here */
} Word;

typedef struct {
    GString *folded; /* each word, followed by a space */
    GArray *hits;
    Word words[OPENING_WORDS];
    guint count;
    gboolean at_opening; /* no word has come since the start of the line, or since a colon */
} Sentence;

typedef struct {
    const char *start, *end;
    gboolean in_subject;
} Quote;

/* The clues under one heading that the message has shown so far. */
typedef struct {
    int points;
    const WfUrgentPhrase *strongest;
} Tally;

typedef struct {
    const WfUrgentWords *words;
    gboolean in_subject;
    Sentence *sentence;
    Quote *quotes;  /* by WfUrgentPhrase.number: where the message first has it */
    Tally *tallies; /* by heading */
    WfUrgentFinding finding;
} Search;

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
        Word word = {.start = p, .folded = sentence->folded->len};
        if (*p == ' ') {
            p++;
        } else if (*p == 'h' &&
                   (g_str_has_prefix(p, "https://") || g_str_has_prefix(p, "http://"))) {
            p += strcspn(p, " \n");
        } else if ((word.end = wf_urgent_fold_word(p, sentence->folded)) > p) {
            word.length = sentence->folded->len - word.folded;
            word.code_words = sentence->at_opening ? wf_urgent_lone_code_words(p) : 0;
            g_string_append_c(sentence->folded, ' ');
            sentence->words[sentence->count++] = word;
            sentence->at_opening = FALSE;
            p = word.end;
        } else if (p[0] == '\n' && p[1] == '>') {
            p += 1 + strcspn(p + 1, "\n");
        } else if (ends_sentence(p)) {
            return p + 1;
        } else {
            sentence->at_opening |= *p == '\n' || *p == ':';
            p = g_utf8_next_char(p);
        }
    }
    return p;
}

/* The number of the word after the choice, if the sentence has it at word `at`; otherwise 0. */
static guint match_choice(const Sentence *sentence, const char *choice, guint at)
{
    const Word *word = &sentence->words[at];
    const char *text = sentence->folded->str + word->folded;
    if (*choice == '*') {
        gsize length = strcspn(++choice, " ");
        if (length > word->length)
            return 0;
        text += word->length - length;
    }
    for (; *choice; choice++, text++) {
        if (*choice == '*')
            text = strchr(text, ' ');
        else if (*choice != *text)
            return 0;
        at += *text == ' ';
    }
    return at;
}

static void add_hits(Sentence *sentence, guint at, const WfUrgentChoice *choice)
{
    guint64 head = 0;
    memcpy(&head, sentence->folded->str + sentence->words[at].folded, sizeof head);
    for (; choice; choice = choice->next) {
        if ((head & choice->head_mask) != choice->head)
            continue;
        Hit hit = {choice, match_choice(sentence, choice->text, at)};
        if (hit.end)
            g_array_append_val(sentence->hits, hit);
    }
}

static void find_hits(const WfUrgentWords *words, Sentence *sentence)
{
    /* This lets add_hits() read a whole head at the last word. */
    static const char padding[sizeof(guint64)];
    g_string_append_len(sentence->folded, padding, sizeof padding);
    g_array_set_size(sentence->hits, 0);
    for (guint at = 0; at < sentence->count; at++) {
        Word *word = &sentence->words[at];
        const char *text = sentence->folded->str + word->folded;
        word->hits = sentence->hits->len;
        add_hits(sentence, at, words->by_start[wf_urgent_bucket(text)]);
        if (word->length >= WF_URGENT_INDEX_BYTES) {
            const char *ending = text + word->length - WF_URGENT_INDEX_BYTES;
            add_hits(sentence, at, words->by_end[wf_urgent_bucket(ending)]);
        }
        if (word->code_words) {
            Hit hit = {words->lone_code, MIN(at + word->code_words, sentence->count)};
            g_array_append_val(sentence->hits, hit);
        }
        word->hits_end = sentence->hits->len;
    }
}

/* The number of the word after the phrase, if the sentence has its slots from `slot` on at word
 * `at`; otherwise 0. */
static guint match_rest(const Sentence *sentence, const WfUrgentPhrase *phrase, guint slot,
                        guint at)
{
    if (slot == phrase->length)
        return at;
    if (at == sentence->count)
        return 0;
    guint last = MIN(at + phrase->slots[slot].gap, sentence->count - 1);
    for (guint i = sentence->words[at].hits; i < sentence->words[last].hits_end; i++) {
        const Hit *hit = &g_array_index(sentence->hits, Hit, i);
        guint end = g_slist_find(hit->choice->sets, phrase->slots[slot].set)
                        ? match_rest(sentence, phrase, slot + 1, hit->end)
                        : 0;
        if (end)
            return end;
    }
    return 0;
}

static void conclude(Search *search, guint heading, guint number)
{
    const Quote *quote = &search->quotes[number];
    search->finding = (WfUrgentFinding){search->words->headings->pdata[heading], quote->in_subject,
                                        quote->start, quote->end - quote->start};
}

/* Of a phrase with "&", the left side is the one that is quoted. */
static void note(Search *search, const WfUrgentPhrase *phrase, const Word *first, const Word *last)
{
    search->quotes[phrase->number] = (Quote){first->start, last->end, search->in_subject};
    if (phrase->points) {
        Tally *tally = &search->tallies[phrase->heading];
        tally->points += phrase->points;
        if (phrase->points > (tally->strongest ? tally->strongest->points : 0))
            tally->strongest = phrase;
        return;
    }
    guint left = phrase->number - (phrase->side == WF_URGENT_RIGHT);
    if (phrase->side == WF_URGENT_WHOLE ||
        (search->quotes[left].start && search->quotes[left + 1].start))
        conclude(search, phrase->heading, left);
}

/* Tries the phrases of one list that can start at word `at`. Returns whether the search of the
 * sentence is over. */
static gboolean try_phrases(Search *search, guint at, WfUrgentList list)
{
    gboolean never = list == WF_URGENT_EXCEPTIONS;
    const Sentence *sentence = search->sentence;
    const Word *word = &sentence->words[at];
    for (guint i = word->hits; i < word->hits_end; i++) {
        const Hit *hit = &g_array_index(sentence->hits, Hit, i);
        for (const GSList *link = hit->choice->phrases[list]; link; link = link->next) {
            const WfUrgentPhrase *phrase = link->data;
            if ((phrase->subject_only && !search->in_subject) ||
                search->quotes[phrase->number].start)
                continue;
            guint end = match_rest(sentence, phrase, 1, hit->end);
            if (end && !never)
                note(search, phrase, word, &sentence->words[end - 1]);
            if (end && (never || search->finding.kind))
                return TRUE;
        }
    }
    return FALSE;
}

/* A phrase under [never] rules out the rest of the sentence, from its own first word on. */
static void search_sentence(Search *search)
{
    for (guint at = 0; at < search->sentence->count; at++) {
        const Word *word = &search->sentence->words[at];
        if (word->hits == word->hits_end)
            continue;
        if (try_phrases(search, at, WF_URGENT_EXCEPTIONS) ||
            try_phrases(search, at, WF_URGENT_FOR_ANYWHERE) ||
            (search->in_subject && try_phrases(search, at, WF_URGENT_FOR_SUBJECT)))
            return;
    }
}

/* Returns how many words it read. */
static guint search_text(Search *search, const char *text)
{
    Sentence *sentence = search->sentence;
    sentence->at_opening = TRUE;
    guint count = 0;
    for (; *text && count < OPENING_WORDS && !search->finding.kind; count += sentence->count) {
        text = read_sentence(text, OPENING_WORDS - count, sentence);
        find_hits(search->words, sentence);
        search_sentence(search);
    }
    return count;
}

/* The kind with the most points wins if it has enough, and its strongest clue is quoted. */
static void weigh_clues(Search *search, int needed)
{
    int most = needed - search->tallies[WF_URGENT_ANY].points - 1;
    for (guint heading = WF_URGENT_FIRST_KIND; heading < search->words->headings->len; heading++) {
        const Tally *tally = &search->tallies[heading];
        if (tally->strongest && tally->points > most) {
            most = tally->points;
            conclude(search, heading, tally->strongest->number);
        }
    }
}

WfUrgentFinding wf_urgent_words_find(const WfUrgentWords *words, const char *subject,
                                     const char *text)
{
    g_autofree Quote *quotes = g_new0(Quote, words->numbers);
    g_autofree Tally *tallies = g_new0(Tally, words->headings->len);
    g_autoptr(GString) folded = g_string_sized_new(256);
    g_autoptr(GArray) hits = g_array_sized_new(FALSE, FALSE, sizeof(Hit), 64);
    Sentence sentence;
    sentence.folded = folded;
    sentence.hits = hits;
    Search search = {words, TRUE, &sentence, quotes, tallies, {0}};

    search_text(&search, subject);
    search.in_subject = FALSE;
    guint count = search_text(&search, *text == '>' ? text + strcspn(text, "\n") : text);
    if (!search.finding.kind)
        weigh_clues(&search, count <= SHORT_WORDS ? SHORT_POINTS_NEEDED : POINTS_NEEDED);
    return search.finding;
}
