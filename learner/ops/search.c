#include "learner/ops/search.h"

#include "learner/base/fold.h"
#include "learner/error.h"

#include <string.h>

struct WfSearch {
    GPtrArray *words; /* GRegex: folding each message's text instead takes many times as long */
};

WfSearch *wf_search_new(const char *words, GError **error)
{
    if (strlen(words) > WF_SEARCH_BYTES_MAX || !g_utf8_validate(words, -1, NULL)) {
        wf_fail(error, WF_ERROR_USAGE, "a search is at most %d bytes of UTF-8",
                WF_SEARCH_BYTES_MAX);
        return NULL;
    }
    g_autoptr(WfSearch) search = g_new(WfSearch, 1);
    search->words = g_ptr_array_new_with_free_func((GDestroyNotify)g_regex_unref);
    g_autofree char *line = wf_squeeze_spaces(wf_fold_line(words));
    g_auto(GStrv) parts = g_strsplit(line, " ", -1);
    for (char **part = parts; *part; part++) {
        g_autofree char *literal = g_regex_escape_string(*part, -1);
        GRegex *word = g_regex_new(literal, G_REGEX_CASELESS | G_REGEX_OPTIMIZE, 0, error);
        if (!word)
            return NULL;
        g_ptr_array_add(search->words, word);
    }
    return g_steal_pointer(&search);
}

void wf_search_free(WfSearch *search)
{
    if (search)
        g_ptr_array_unref(search->words);
    g_free(search);
}

static gboolean has_word(const WfDigest *digest, const GRegex *word)
{
    const char *fields[] = {digest->from, digest->from_name, digest->list, digest->subject,
                            digest->text};
    for (gsize i = 0; i < G_N_ELEMENTS(fields); i++)
        if (g_regex_match(word, fields[i], 0, NULL))
            return TRUE;
    return FALSE;
}

gboolean wf_search_finds(const WfSearch *search, const WfDigest *digest)
{
    for (guint i = 0; i < search->words->len; i++)
        if (!has_word(digest, g_ptr_array_index(search->words, i)))
            return FALSE;
    return TRUE;
}
