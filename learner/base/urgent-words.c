/* Reading a file of urgent phrases. */
#include "learner/base/urgent-words-private.h"

#include <string.h>

#include "learner/base/fold.h"
#include "learner/error.h"

enum {
    FILE_BYTES_MAX = 1024 * 1024,
    SLOTS_MAX = 12,
    DOTS_GAP = 3, /* the words that "..." stands for, at most */
    PLUS_GAP = 6, /* the words between the two sides of "+", at most */
    POINTS_MAX = 99,
    BLOCK_BYTES = 64 * 1024,
};

/* The build makes this from urgent-words.txt. */
extern const char wf_urgent_words_text[];

typedef struct {
    WfUrgentWords *words;
    GHashTable *sets; /* "$name" -> WfUrgentSet */
    GString *folded;  /* the choice being read */
    guint heading;
    char *block; /* the newest of the blocks, whose first `room` bytes are free */
    gsize room;
} Reader;

/* Zeroed memory that lasts as long as the phrases. Every delivery under Sieve reads them anew, and
 * a malloc() for each of their many small parts would take much of that time. */
static gpointer allocate(Reader *reader, gsize size)
{
    size = (size + sizeof(gpointer) - 1) / sizeof(gpointer) * sizeof(gpointer);
    if (size > reader->room) {
        reader->room = MAX(size, BLOCK_BYTES);
        reader->block = g_malloc0(reader->room);
        g_ptr_array_add(reader->words->blocks, reader->block);
    }
    reader->room -= size;
    return reader->block + reader->room;
}

static void prepend(Reader *reader, GSList **list, gpointer data)
{
    GSList *link = allocate(reader, sizeof *link);
    *link = (GSList){data, *list};
    *list = link;
}

static WfUrgentChoice *find_or_add_choice(Reader *reader, WfUrgentChoice **chain, const char *text)
{
    for (WfUrgentChoice *choice = *chain; choice; choice = choice->next)
        if (g_str_equal(choice->text, text))
            return choice;
    gsize size = strlen(text) + 1;
    WfUrgentChoice *choice = allocate(reader, sizeof *choice + size);
    memcpy(choice->text, text, size);
    gsize known = MIN(strcspn(text, "*"), sizeof choice->head);
    memcpy(&choice->head, text, known);
    memset(&choice->head_mask, 0xff, known);
    choice->next = *chain;
    *chain = choice;
    return choice;
}

static WfUrgentChoice *read_choice(Reader *reader, const char *typed, GError **error)
{
    WfUrgentWords *words = reader->words;
    gboolean is_ending = *typed == '*';
    GString *folded = g_string_assign(reader->folded, is_ending ? "*" : "");
    for (const char *p = typed; *p;) {
        const char *end = wf_urgent_fold_word(p, folded);
        if (end > p)
            g_string_append_c(folded, *end == '*' ? '*' : ' ');
        p = end > p ? end : g_utf8_next_char(p);
    }
    const char *word = folded->str + is_ending;
    gsize length = strcspn(word, " *");
    WfUrgentChoice **chain = NULL;
    if (length == 0)
        wf_fail(error, WF_ERROR_CONFIG, "the choice \"%s\" has no letters or digits", typed);
    else if (is_ending && word[length] == '*')
        wf_fail(error, WF_ERROR_CONFIG, "\"%s\" can have a * at only one end", typed);
    else if ((is_ending || word[length] == '*') && length < WF_URGENT_INDEX_BYTES)
        wf_fail(error, WF_ERROR_CONFIG, "\"%s\" needs at least %d letters beside the *", typed,
                WF_URGENT_INDEX_BYTES);
    else
        chain = is_ending ? &words->by_end[wf_urgent_bucket(word + length - WF_URGENT_INDEX_BYTES)]
                          : &words->by_start[wf_urgent_bucket(word)];
    return chain ? find_or_add_choice(reader, chain, folded->str) : NULL;
}

static WfUrgentSet *set_new(WfUrgentWords *words)
{
    WfUrgentSet *set = g_ptr_array_new();
    g_ptr_array_add(words->sets, set);
    return set;
}

static void set_add(Reader *reader, WfUrgentSet *set, WfUrgentChoice *choice)
{
    if (choice->sets && choice->sets->data == set)
        return;
    g_ptr_array_add(set, choice);
    prepend(reader, &choice->sets, set);
}

/* This cuts `text` up. */
static WfUrgentSet *read_set(Reader *reader, char *text, GError **error)
{
    WfUrgentSet *set = g_hash_table_lookup(reader->sets, text);
    if (set)
        return set;
    set = set_new(reader->words);
    while (text) {
        char *piece = strsep(&text, "|");
        if (*g_strstrip(piece) != '$') {
            WfUrgentChoice *choice = read_choice(reader, piece, error);
            if (!choice)
                return NULL;
            set_add(reader, set, choice);
            continue;
        }
        const WfUrgentSet *named = g_hash_table_lookup(reader->sets, piece);
        if (!named) {
            wf_fail(error, WF_ERROR_CONFIG, "no earlier line defines \"%s\"", piece);
            return NULL;
        }
        for (guint i = 0; i < named->len; i++)
            set_add(reader, set, named->pdata[i]);
    }
    return set;
}

/* The phrase is like `model`, and has the slots from `first` on and then those before it. */
static void add_phrase(Reader *reader, const WfUrgentPhrase *model, const WfUrgentSlot *slots,
                       guint first)
{
    WfUrgentPhrase *phrase = allocate(reader, sizeof *phrase + model->length * sizeof *slots);
    *phrase = *model;
    for (guint i = 0; i < model->length; i++)
        phrase->slots[i] = slots[(first + i) % model->length];
    if (first > 0)
        phrase->slots[model->length - first].gap = PLUS_GAP;
    WfUrgentList list = phrase->subject_only ? WF_URGENT_FOR_SUBJECT : WF_URGENT_FOR_ANYWHERE;
    if (phrase->heading == WF_URGENT_NEVER)
        list = WF_URGENT_EXCEPTIONS;
    for (guint i = 0; i < slots[first].set->len; i++) {
        WfUrgentChoice *choice = slots[first].set->pdata[i];
        prepend(reader, &choice->phrases[list], phrase);
    }
}

/* This cuts `line` up. The caller has given `model` its points and its side. */
static gboolean read_phrase(Reader *reader, char *line, WfUrgentPhrase *model, GError **error)
{
    model->heading = reader->heading;
    model->number = reader->words->numbers++;
    model->subject_only = g_ascii_strncasecmp(g_strchug(line), "subject:", strlen("subject:")) == 0;
    line += model->subject_only ? strlen("subject:") : 0;
    WfUrgentSlot slots[SLOTS_MAX] = {0};
    guint gap = 0, after_plus = 0;
    while (line) {
        char *piece = strsep(&line, " ");
        if (g_str_equal(piece, "...") || g_str_equal(piece, "…")) {
            gap += DOTS_GAP;
        } else if (g_str_equal(piece, "+") && model->length > 0 && !after_plus) {
            gap = PLUS_GAP;
            after_plus = model->length;
        } else if (*piece && model->length == SLOTS_MAX) {
            return wf_fail(error, WF_ERROR_CONFIG, "a phrase has at most %d words", SLOTS_MAX);
        } else if (*piece) {
            slots[model->length] =
                (WfUrgentSlot){read_set(reader, piece, error), MIN(gap, PLUS_GAP)};
            if (!slots[model->length++].set)
                return FALSE;
            gap = 0;
        }
    }
    if (model->length == 0 || gap > 0)
        return wf_fail(error, WF_ERROR_CONFIG, "a phrase has to end in a word");
    add_phrase(reader, model, slots, 0);
    if (after_plus)
        add_phrase(reader, model, slots, after_plus);
    return TRUE;
}

static gboolean read_pair(Reader *reader, char *line, GError **error)
{
    char *sign = strstr(line, " & "), *right = sign + strlen(" & ");
    if (strstr(right, " & ") || reader->heading == WF_URGENT_NEVER)
        return wf_fail(error, WF_ERROR_CONFIG,
                       "a phrase can have one \"&\", and none under [never]");
    *sign = '\0';
    return read_phrase(reader, line, &(WfUrgentPhrase){.side = WF_URGENT_LEFT}, error) &&
           read_phrase(reader, right, &(WfUrgentPhrase){.side = WF_URGENT_RIGHT}, error);
}

static gboolean read_clue(Reader *reader, char *line, GError **error)
{
    char *rest = NULL;
    gint64 points = g_ascii_strtoll(line, &rest, 10);
    if (points == 0 || points < -POINTS_MAX || points > POINTS_MAX || *rest != ' ')
        return wf_fail(error, WF_ERROR_CONFIG,
                       "a clue starts with 1 to %d points and a space, as in \"+4 expires\"",
                       POINTS_MAX);
    if (strstr(rest, " & ") || reader->heading == WF_URGENT_NEVER)
        return wf_fail(error, WF_ERROR_CONFIG, "a clue cannot have an \"&\" or be under [never]");
    return read_phrase(reader, rest, &(WfUrgentPhrase){.points = (int)points}, error);
}

/* A heading that has come before goes on, so that a site's clues add up with ours. */
static guint find_or_add_heading(WfUrgentWords *words, const char *name)
{
    for (guint i = 0; i < words->headings->len; i++)
        if (g_ascii_strcasecmp(words->headings->pdata[i], name) == 0)
            return i;
    g_ptr_array_add(words->headings, g_strdup(name));
    return words->headings->len - 1;
}

static gboolean read_statement(Reader *reader, char *line, GError **error)
{
    char *equals = strchr(line, '=');
    if (!*line)
        return TRUE;
    if (*line == '$' && equals) {
        *equals = '\0';
        WfUrgentSet *set = read_set(reader, equals + 1, error);
        if (set)
            g_hash_table_insert(reader->sets, g_strdup(g_strchomp(line)), set);
        return set != NULL;
    }
    if (*line == '[') {
        if (!g_str_has_suffix(line, "]") || !*g_strstrip(g_strdelimit(line, "[]", ' ')))
            return wf_fail(error, WF_ERROR_CONFIG, "a heading looks like [a one-time code]");
        reader->heading = find_or_add_heading(reader->words, line);
        return TRUE;
    }
    if ((*line == '+' || *line == '-') && g_ascii_isdigit(line[1]))
        return read_clue(reader, line, error);
    if (reader->heading == WF_URGENT_ANY)
        return wf_fail(error, WF_ERROR_CONFIG, "under [any], a line has to start with its points");
    if (strstr(line, " & "))
        return read_pair(reader, line, error);
    return read_phrase(reader, line, &(WfUrgentPhrase){0}, error);
}

/* Adds a line of the file to `statement`, and reads that unless it goes on in the next line. */
static gboolean read_line(Reader *reader, const char *typed, gboolean is_last, GString *statement,
                          GError **error)
{
    if (!g_utf8_validate(typed, -1, NULL))
        return wf_fail(error, WF_ERROR_CONFIG, "it is not in UTF-8");
    g_autofree char *line = g_str_is_ascii(typed) ? g_strdup(typed) : wf_fold_line(typed);
    line[strcspn(line, "#")] = '\0';
    g_string_append(statement, g_strdelimit(g_strstrip(line), "\t", ' '));
    if (g_str_has_suffix(line, "|") && !is_last)
        return TRUE;
    gboolean ok = read_statement(reader, statement->str, error);
    g_string_truncate(statement, 0);
    return ok;
}

static gboolean read_text(Reader *reader, const char *text, const char *name, GError **error)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(GString) statement = g_string_new(NULL);
    reader->heading = find_or_add_heading(reader->words, "urgent mail");
    for (guint i = 0; lines[i]; i++) {
        if (!read_line(reader, lines[i], !lines[i + 1], statement, error)) {
            g_prefix_error(error, "%s, line %u: ", name, i + 1);
            return FALSE;
        }
    }
    return TRUE;
}

static WfUrgentWords *urgent_words_new(const char *site_text, const char *path, GError **error)
{
    g_autoptr(WfUrgentWords) words = g_atomic_rc_box_new0(WfUrgentWords);
    words->headings = g_ptr_array_new_with_free_func(g_free);
    words->sets = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    words->blocks = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_insert(words->headings, WF_URGENT_NEVER, g_strdup("never"));
    g_ptr_array_insert(words->headings, WF_URGENT_ANY, g_strdup("any"));

    g_autoptr(GHashTable) sets = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) folded = g_string_new(NULL);
    Reader reader = {.words = words, .sets = sets, .folded = folded};
    WfUrgentSet *lone_code = set_new(words);
    set_add(&reader, lone_code, find_or_add_choice(&reader, &words->lone_code, ""));
    g_hash_table_insert(sets, g_strdup("$lone-code"), lone_code);

    return read_text(&reader, wf_urgent_words_text, "urgent-words.txt", error) &&
                   read_text(&reader, site_text, path, error)
               ? g_steal_pointer(&words)
               : NULL;
}

static gpointer read_builtin(G_GNUC_UNUSED gpointer data)
{
    g_autoptr(GError) error = NULL;
    WfUrgentWords *words = urgent_words_new("", NULL, &error);
    g_assert_no_error(error);
    return words;
}

WfUrgentWords *wf_urgent_words_builtin(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, read_builtin, NULL);
}

WfUrgentWords *wf_urgent_words_load(const char *path, GError **error)
{
    g_autofree char *text = NULL;
    g_autoptr(GError) problem = NULL;
    gsize length = 0;
    if (!g_file_get_contents(path, &text, &length, &problem))
        wf_fail(error, WF_ERROR_CONFIG, "%s", problem->message);
    else if (length > FILE_BYTES_MAX)
        wf_fail(error, WF_ERROR_CONFIG, "%s is larger than %d bytes", path, FILE_BYTES_MAX);
    else if (strlen(text) < length)
        wf_fail(error, WF_ERROR_CONFIG, "%s is not in UTF-8", path);
    else
        return urgent_words_new(text, path, error);
    return NULL;
}

WfUrgentWords *wf_urgent_words_ref(WfUrgentWords *words)
{
    return g_atomic_rc_box_acquire(words);
}

static void clear(gpointer data)
{
    WfUrgentWords *words = data;
    g_ptr_array_unref(words->headings);
    g_ptr_array_unref(words->sets);
    g_ptr_array_unref(words->blocks);
}

void wf_urgent_words_unref(WfUrgentWords *words)
{
    g_atomic_rc_box_release_full(words, clear);
}
