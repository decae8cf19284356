#include "learner/phrasing.h"

#include "learner/folder-name.h"

const char *wf_plural(guint64 count)
{
    return count == 1 ? "" : "s";
}

const char *wf_place(const char *folder)
{
    return !folder || g_str_equal(folder, WF_INBOX) ? "the inbox" : folder;
}

char *wf_join_with_and(const GPtrArray *parts)
{
    GString *text = g_string_new("");
    for (guint i = 0; i < parts->len; i++) {
        if (i > 0)
            g_string_append(text, i + 1 == parts->len ? " and " : ", ");
        g_string_append(text, g_ptr_array_index(parts, i));
    }
    return g_string_free(text, FALSE);
}
