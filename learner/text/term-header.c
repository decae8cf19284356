/* Terms about a header: header:list-unsubscribe, header:x-github-reason=mention. */
#include "learner/text/term-private.h"

#include <string.h>

#include "learner/base/fold.h"
#include "learner/error.h"
#include "learner/mail/marks.h"

gboolean wf_header_check_name(const char *name, GError **error)
{
    static const struct {
        const char *header, *term;
    } instead[] = {
        {"from", "from:"},        {"to", "to:"},           {"cc", "to:"},
        {"bcc", "to:"},           {"delivered-to", "to:"}, {"x-original-to", "to:"},
        {"envelope-to", "to:"},   {"subject", "subject:"}, {"references", "header:in-reply-to"},
        {"return-path", "from:"},
    };

    if (!*name)
        return wf_fail(error, WF_ERROR_USAGE,
                       "\"header:\" needs a header's name, as in header:list-unsubscribe");
    for (gsize i = 0; i < G_N_ELEMENTS(instead); i++) {
        if (g_str_equal(name, instead[i].header))
            return wf_fail(error, WF_ERROR_USAGE, "for that header, use \"%s\"", instead[i].term);
    }
    return wf_header_is_kept(wf_range_of_string(name)) ||
           wf_fail(error, WF_ERROR_USAGE,
                   "the header \"%s\" is not kept, because it differs in every message or is added "
                   "after the message has been judged",
                   name);
}

/* So "mention" is not found in "team_mention", nor "auto" in "auto-replied". */
static gboolean joins_word(const char *p)
{
    return *p == '-' || *p == '_' || g_unichar_isalnum(g_utf8_get_char(p));
}

gboolean wf_header_value_has(const char *value, const char *folded)
{
    g_autofree char *text = wf_fold_case(value, -1);
    gsize length = strlen(folded);
    gboolean starts_word = joins_word(folded);
    gboolean ends_word = length > 0 && joins_word(g_utf8_prev_char(folded + length));

    for (const char *p = text; length > 0 && (p = strstr(p, folded)); p++) {
        if (!(starts_word && p > text && joins_word(g_utf8_prev_char(p))) &&
            !(ends_word && joins_word(p + length)))
            return TRUE;
    }
    return length == 0;
}
