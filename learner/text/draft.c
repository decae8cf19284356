#include "learner/draft.h"

#include "learner/quote.h"

char *wf_rule_draft_source(const WfDigest *digest)
{
    const char *source = *digest->list ? digest->list : digest->from;
    g_autofree char *quoted = wf_term_quote(source);
    return *source ? g_strconcat(*digest->list ? "list:" : "from:", quoted, NULL) : NULL;
}

char *wf_rule_draft(const WfDigest *digest)
{
    g_autofree char *source = wf_rule_draft_source(digest);
    return source ? g_strconcat(source, " + " WF_TERM_NOT_URGENT, NULL) : NULL;
}
