#include "learner/text/term-concept.h"

#include "learner/base/fold.h"
#include "learner/text/term-private.h"

static void clear_value(void *part)
{
    g_free(((WfPart *)part)->value);
}

static gboolean names(const WfPart *part, const char *name)
{
    g_autofree char *folded = wf_fold_name(part->value);
    return part->scope == WF_IN_IMAGE && part->target == WF_FOR_WORDS && g_str_equal(folded, name);
}

char *wf_term_rename_concept(const char *text, const char *name, const char *new_name)
{
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(WfPart));
    g_array_set_clear_func(parts, clear_value);
    g_autofree char *line = wf_fold_line(text);
    if (!wf_parts_read(line, parts, NULL))
        return NULL;
    gboolean named = FALSE;
    GString *renamed = g_string_new(NULL);
    for (guint i = 0; i < parts->len; i++) {
        WfPart part = g_array_index(parts, WfPart, i);
        if (names(&part, name)) {
            part.value = (char *)new_name;
            named = TRUE;
        }
        if (i > 0)
            g_string_append(renamed, " + ");
        wf_part_write(&part, renamed);
    }
    return g_string_free(renamed, !named);
}
