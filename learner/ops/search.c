#include "learner/ops/search.h"

#include "learner/base/fold.h"
#include "learner/error.h"

#include <string.h>

struct WfSearch {
    GPtrArray *phrases;  /* folded; a word is a phrase of one */
    GHashTable *letters; /* the folded spelling of each character beyond ASCII that has been met */
};

/* Phones and word processors type the curly ones. */
static gboolean is_quotation_mark(gunichar c)
{
    return g_utf8_strchr("\"“”„«»", -1, c) != NULL;
}

static const char *fold_letter(WfSearch *search, const char *letter)
{
    gunichar c = g_utf8_get_char(letter);
    if (wf_char_is_apostrophe(c))
        return "'";
    char *folded = g_hash_table_lookup(search->letters, GUINT_TO_POINTER(c));
    if (!folded) {
        g_autofree char *lower = wf_fold_case(letter, g_utf8_next_char(letter) - letter);
        folded = wf_fold_accents(lower);
        g_hash_table_insert(search->letters, GUINT_TO_POINTER(c), folded);
    }
    return folded;
}

/* Appends the text without case or accents, and with one space for each gap. It goes letter by
 * letter, because normalising each whole message takes many times as long. */
static void append_folded(WfSearch *search, GString *folded, const char *text)
{
    for (; *text; text = g_utf8_next_char(text)) {
        if ((guchar)*text > G_MAXINT8 && !g_unichar_isspace(g_utf8_get_char(text)))
            g_string_append(folded, fold_letter(search, text));
        else if (g_ascii_isgraph(*text))
            g_string_append_c(folded, g_ascii_tolower(*text));
        else if (folded->len > 0 && folded->str[folded->len - 1] != ' ')
            g_string_append_c(folded, ' ');
    }
}

static void add_phrase(WfSearch *search, const char *start, const char *end)
{
    g_autofree char *typed = g_strndup(start, end - start);
    GString *folded = g_string_new(NULL);
    append_folded(search, folded, g_strstrip(typed));
    g_ptr_array_add(search->phrases, g_string_free(folded, FALSE));
}

WfSearch *wf_search_new(const char *words, GError **error)
{
    if (strlen(words) > WF_SEARCH_BYTES_MAX || !g_utf8_validate(words, -1, NULL)) {
        wf_fail(error, WF_ERROR_USAGE, "a search is at most %d bytes of UTF-8",
                WF_SEARCH_BYTES_MAX);
        return NULL;
    }
    WfSearch *search = g_new(WfSearch, 1);
    *search = (WfSearch){g_ptr_array_new_with_free_func(g_free),
                         g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    g_autofree char *line = wf_fold_line(words);
    gboolean quoted = FALSE;
    const char *start = line;
    for (const char *at = line; *at; at = g_utf8_next_char(at)) {
        gboolean is_mark = is_quotation_mark(g_utf8_get_char(at));
        if (is_mark || (*at == ' ' && !quoted)) {
            add_phrase(search, start, at);
            start = g_utf8_next_char(at);
            quoted ^= is_mark;
        }
    }
    add_phrase(search, start, strchr(start, '\0'));
    return search;
}

void wf_search_free(WfSearch *search)
{
    if (!search)
        return;
    g_ptr_array_unref(search->phrases);
    g_hash_table_unref(search->letters);
    g_free(search);
}

gboolean wf_search_finds(WfSearch *search, const WfDigest *digest)
{
    const char *fields[] = {digest->from, digest->from_name, digest->list, digest->subject,
                            digest->text};
    g_autoptr(GString) text = g_string_new(NULL);
    gsize folded = 0;
    for (guint i = 0; i < search->phrases->len; i++) {
        /* Each field is folded only once it is needed. No phrase has the line break between them.
         */
        while (!strstr(text->str, search->phrases->pdata[i])) {
            if (folded == G_N_ELEMENTS(fields))
                return FALSE;
            append_folded(search, text, fields[folded++]);
            g_string_append_c(text, '\n');
        }
    }
    return TRUE;
}
