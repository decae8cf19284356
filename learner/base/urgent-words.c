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
};

/* The build makes this from urgent-words.txt. */
extern const char wf_urgent_words_text[];

typedef struct {
    WfUrgentWords *words;
    GHashTable *sets; /* "$name" -> its choices */
    const char *heading;
    guint half; /* for the phrase being read */
} Reader;

static void add_choice(WfUrgentWords *words, const char *typed, GPtrArray *choices)
{
    g_autoptr(GString) choice = g_string_new(NULL);
    for (const char *p = typed; *p;) {
        const char *end = wf_urgent_fold_word(p, choice);
        if (end > p)
            g_string_append_c(choice, *end == '*' ? '*' : ' ');
        p = end > p ? end : g_utf8_next_char(p);
    }
    if (choice->len > 0)
        g_ptr_array_add(choices, g_string_chunk_insert(words->strings, choice->str));
}

static const GPtrArray *read_choices(const Reader *reader, const char *text, GError **error)
{
    GPtrArray *choices = g_ptr_array_new();
    g_ptr_array_add(reader->words->choices, choices);
    g_auto(GStrv) pieces = g_strsplit(text, "|", -1);
    for (char **piece = pieces; *piece; piece++) {
        guint before = choices->len;
        GPtrArray *set = g_hash_table_lookup(reader->sets, g_strstrip(*piece));
        if (set)
            g_ptr_array_extend(choices, set, NULL, NULL);
        else if (**piece != '$')
            add_choice(reader->words, *piece, choices);
        if (choices->len == before) {
            wf_fail(error, WF_ERROR_CONFIG,
                    **piece == '$' ? "no earlier line defines \"%s\""
                                   : "\"%s\" has a choice with no letters or digits",
                    **piece == '$' ? *piece : text);
            return NULL;
        }
    }
    return choices;
}

static gboolean index_phrase(WfUrgentWords *words, const WfUrgentPhrase *phrase, GError **error)
{
    const GPtrArray *choices = phrase->slots[0].choices;
    for (guint i = 0; i < choices->len; i++) {
        WfUrgentStart start = {choices->pdata[i], phrase};
        gsize length = strcspn(start.choice, " *");
        if (start.choice[length] == '*' && length < WF_URGENT_INDEX_BYTES)
            return wf_fail(error, WF_ERROR_CONFIG, "\"%s\" needs at least %d letters before the *",
                           start.choice, WF_URGENT_INDEX_BYTES);
        GArray *starts = g_hash_table_lookup(words->starts, wf_urgent_index_key(start.choice));
        if (!starts) {
            starts = g_array_new(FALSE, FALSE, sizeof start);
            g_hash_table_insert(words->starts, wf_urgent_index_key(start.choice), starts);
        }
        g_array_append_val(starts, start);
    }
    return TRUE;
}

/* The phrase has the slots from `first` on, and then those before it. */
static gboolean add_phrase(const Reader *reader, gboolean subject_only, const WfUrgentSlot *slots,
                           guint count, guint first, GError **error)
{
    WfUrgentPhrase *phrase = g_malloc(sizeof *phrase + count * sizeof *slots);
    g_ptr_array_add(reader->words->phrases, phrase);
    phrase->kind = g_ascii_strcasecmp(reader->heading, "never") == 0 ? NULL : reader->heading;
    phrase->subject_only = subject_only;
    phrase->half = reader->half;
    phrase->length = count;
    for (guint i = 0; i < count; i++)
        phrase->slots[i] = slots[(first + i) % count];
    if (first > 0)
        phrase->slots[count - first].gap = PLUS_GAP;
    return index_phrase(reader->words, phrase, error);
}

static gboolean read_phrase(const Reader *reader, const char *line, GError **error)
{
    gboolean subject_only = g_ascii_strncasecmp(line, "subject:", strlen("subject:")) == 0;
    g_auto(GStrv) pieces = g_strsplit(subject_only ? line + strlen("subject:") : line, " ", -1);
    WfUrgentSlot slots[SLOTS_MAX];
    guint count = 0, gap = 0, after_plus = 0;
    for (char **piece = pieces; *piece; piece++) {
        if (g_str_equal(*piece, "...") || g_str_equal(*piece, "…")) {
            gap += DOTS_GAP;
        } else if (g_str_equal(*piece, "+") && count > 0 && !after_plus) {
            gap = PLUS_GAP;
            after_plus = count;
        } else if (count == SLOTS_MAX) {
            return wf_fail(error, WF_ERROR_CONFIG, "a phrase has at most %d words", SLOTS_MAX);
        } else if (**piece) {
            slots[count] = (WfUrgentSlot){read_choices(reader, *piece, error), MIN(gap, PLUS_GAP)};
            if (!slots[count++].choices)
                return FALSE;
            gap = 0;
        }
    }
    if (count == 0 || gap > 0)
        return wf_fail(error, WF_ERROR_CONFIG, "a phrase has to end in a word");
    return add_phrase(reader, subject_only, slots, count, 0, error) &&
           (!after_plus || add_phrase(reader, subject_only, slots, count, after_plus, error));
}

static gboolean read_pair(Reader *reader, const char *line, GError **error)
{
    g_auto(GStrv) sides = g_strsplit(line, " & ", -1);
    if (g_strv_length(sides) > 2 || g_ascii_strcasecmp(reader->heading, "never") == 0)
        return wf_fail(error, WF_ERROR_CONFIG,
                       "a phrase can have one \"&\", and none under [never]");
    reader->half = 2 * ++reader->words->pairs;
    gboolean ok = read_phrase(reader, g_strstrip(sides[0]), error);
    reader->half++;
    ok = ok && read_phrase(reader, g_strstrip(sides[1]), error);
    reader->half = 0;
    return ok;
}

static gboolean read_statement(Reader *reader, char *line, GError **error)
{
    char *equals = strchr(line, '=');
    if (*line == '$' && equals) {
        *equals = '\0';
        const GPtrArray *choices = read_choices(reader, equals + 1, error);
        if (choices)
            g_hash_table_insert(reader->sets, g_strdup(g_strchomp(line)), (gpointer)choices);
        return choices != NULL;
    }
    if (*line == '[') {
        if (!g_str_has_suffix(line, "]") || !*g_strstrip(g_strdelimit(line, "[]", ' ')))
            return wf_fail(error, WF_ERROR_CONFIG, "a heading looks like [a one-time code]");
        reader->heading = g_string_chunk_insert(reader->words->strings, line);
        return TRUE;
    }
    if (strstr(line, " & "))
        return read_pair(reader, line, error);
    return !*line || read_phrase(reader, line, error);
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
    reader->heading = "urgent mail";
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
    g_autoptr(WfUrgentWords) words = g_atomic_rc_box_new(WfUrgentWords);
    *words = (WfUrgentWords){
        .starts = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
        .phrases = g_ptr_array_new_with_free_func(g_free),
        .choices = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
        .strings = g_string_chunk_new(4096),
    };
    g_autoptr(GHashTable) sets = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Reader reader = {.words = words, .sets = sets};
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
    g_hash_table_unref(words->starts);
    g_ptr_array_unref(words->phrases);
    g_ptr_array_unref(words->choices);
    g_string_chunk_free(words->strings);
}

void wf_urgent_words_unref(WfUrgentWords *words)
{
    g_atomic_rc_box_release_full(words, clear);
}
