/* Growing and pruning one of RIPPER's rules. */
#pragma once

#include "learner/method/ripper-table.h"

/* More tests than anybody would read, and than pruning leaves on real mail. */
enum {
    WF_RIPPER_MAX_TESTS = 16
};

typedef struct {
    guint length;
    WfRipperTest tests[WF_RIPPER_MAX_TESTS];
} WfRipperDraft;

/* Keeps the rows that pass all the tests of `draft`. */
void wf_ripper_draft_narrow(const WfRipperDraft *draft, const WfRipperTable *table, WfRows *rows);

/* Room for the counts that growing needs, for one folder against the rest. Borrows both. */
typedef struct WfRipperGrower WfRipperGrower;

WfRipperGrower *wf_ripper_grower_new(const WfRipperTable *table, const WfRows *positive);
void wf_ripper_grower_free(WfRipperGrower *grower);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfRipperGrower, wf_ripper_grower_free)

/* Appends the test with the highest FOIL gain on `rows`, again and again, while any gains. Unlike
 * Cohen's, the first test is never a negated one: a rule that only asks what a message lacks fits
 * any stranger's mail, so nothing could be filed by it. */
void wf_ripper_grow(WfRipperGrower *grower, WfRipperDraft *draft, const WfRows *rows);

typedef enum {
    WF_PRUNE_FOR_PRECISION, /* of this rule alone: for a new rule */
    WF_PRUNE_FOR_ACCURACY,  /* of all the folder's rules: `rows` are those that no other covers */
} WfPruneGoal;

/* Drops the final tests that do not help on `rows`, but never the first. */
void wf_ripper_prune(const WfRipperGrower *grower, WfRipperDraft *draft, const WfRows *rows,
                     WfPruneGoal goal);
