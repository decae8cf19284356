/* The user's keywords, rules and groups, parsed and ready to match. */
#pragma once

#include "learner/core/snapshot.h"
#include "learner/emphasis.h"
#include "learner/store/user-rules.h"
#include "learner/text/term.h"

#define WF_RULE_TERMS_MAX 100

typedef struct {
    guint32 folder; /* WF_NO_FOLDER if it is ignored */
    WfEmphasis emphasis;
    WfTerm *term;
} WfKeyword;

typedef struct {
    guint32 folder;
    GPtrArray *terms; /* WfTerm */
} WfRule;

/* The lists are in the order of their records. It never changes, so threads may share it. */
struct WfUserRules {
    GArray *keywords; /* WfKeyword */
    GArray *rules;    /* WfRule */
    WfGroups *groups;
    WfTerm *urgent; /* "is:urgent"; NULL only if the records are damaged */
};

void wf_user_rules_free(WfUserRules *user_rules);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfUserRules, wf_user_rules_free)

/* Parsed when first asked for. It lasts until the snapshot is reloaded or changes its language. */
const WfUserRules *wf_snapshot_user_rules(WfSnapshot *snapshot);

/* Parses the keywords, rules and groups again after their records were changed, and fails with the
 * first fault in them. */
gboolean wf_user_rules_reload(WfSnapshot *snapshot, GError **error);

/* Hands a folder's keywords and rules to another, when the two turn out to be one. */
void wf_user_rules_redirect(WfSnapshot *snapshot, guint32 from, guint32 to);

/* A new array of WfTerm, which may name the mailbox's groups. Equal terms are there once. */
GPtrArray *wf_user_rules_parse(WfSnapshot *snapshot, char **texts, GError **error);

/* The same for terms that the user typed to be stored, with two more checks: an image concept must
 * exist, and a bare "and", "or" or "not" before another term is refused as a mistake. */
GPtrArray *wf_user_rules_parse_new(WfSnapshot *snapshot, char **texts, GError **error);

/* Lessons leave out the terms that are ignored. So when this count falls, the examples must be
 * replayed. */
guint wf_keywords_count_ignored(const GArray *keywords);

/* A new list of the terms' canonical spellings. */
GStrv wf_terms_texts(const GPtrArray *terms);

gboolean wf_terms_have(const GPtrArray *terms, const WfTerm *term);

/* A new, empty array of WfRule, which holds a reference to each one's terms. */
GArray *wf_rules_new(void);
gboolean wf_rule_matches(const WfRule *rule, const WfDocument *document);

/* The first concept that the rule names and that cannot be trusted yet, or NULL. The string is the
 * rule's. */
const char *wf_rule_unready_concept(const WfRule *rule, WfTxn *txn);

#define WF_RULE_ID_LETTER 'r'

/* A new string such as "r3fa9c21e". It is made from the rule's terms, which no other rule has, so
 * it outlasts a change of order or of folder, and a dump and restore. */
char *wf_rule_id(const WfRule *rule);

static inline gboolean wf_keyword_is_for(const WfKeyword *keyword)
{
    return keyword->emphasis > WF_EMPHASIS_NONE;
}
