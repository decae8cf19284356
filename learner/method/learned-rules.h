/* The rules that RIPPER finds in a mailbox, in the language of terms (text/term.h). */
#pragma once

#include "learner/method/model.h"

typedef struct {
    guint32 folder;
    GStrv terms;        /* a message must match them all */
    guint fired;        /* on how many examples */
    guint right;        /* how many of those lie in its folder */
    gboolean met;       /* by the message that was asked about */
    gboolean adoptable; /* its record is good enough for a rule of the user's own */
} WfLearnedRule;

/* A new array of one folder's WfLearnedRule. Under ripper they are the method's own, and the one
 * that fired on the message, if any, comes first; its record counts the examples that no earlier
 * rule took. Under another method they are learned now from recent mail, and those that the
 * message meets come first. `language` is the model's; `prediction` may be NULL. */
GPtrArray *wf_learned_rules(const WfModel *model, WfLanguage *language, guint32 folder,
                            const WfPrediction *prediction);

/* The same for rules that would be safe to adopt, each on its own, those that file most first.
 * With WF_NO_FOLDER, of every folder but the inbox. */
GPtrArray *wf_suggested_rules(const WfModel *model, WfLanguage *language, guint32 folder);

/* A new term that asks for one of the digest's features. */
char *wf_feature_term(const WfFeature *feature, const WfDigest *digest);
