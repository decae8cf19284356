/* RIPPER (Cohen, "Fast Effective Rule Induction", 1995) over Boolean features. It knows nothing of
 * mail or stores, and the same examples in the same order always give the same rules. */
#pragma once

#include <glib.h>

typedef struct {
    const guint64 *keys; /* the features it has, ascending */
    guint count;
    guint32 folder;
} WfRipperExample;

typedef struct {
    guint64 key;
    gboolean absent; /* met by a message that lacks the feature */
} WfRipperCondition;

typedef struct {
    guint32 folder;
    GArray *conditions; /* WfRipperCondition, at least one, the most telling first */
    guint fired;        /* examples that meet it and no earlier rule */
    guint right;        /* those of them that lie in its folder */
} WfRipperRule;

/* Rules for every folder, from the rarest to the commonest, as a new array of WfRipperRule in
 * which the first that fires decides. `commonest`, the guess where none does, is set if there are
 * any examples. */
GPtrArray *wf_ripper_learn(const WfRipperExample *examples, guint count, guint32 *commonest);

/* The same for one folder against all the rest. Any of these rules may be used without the others,
 * so each one's record covers all the examples that meet it. */
GPtrArray *wf_ripper_learn_folder(const WfRipperExample *examples, guint count, guint32 folder);

/* The first rule that `example` meets, whatever its folder; NULL if there is none. */
const WfRipperRule *wf_ripper_first_met(const GPtrArray *rules, const WfRipperExample *example);

gboolean wf_ripper_example_has(const WfRipperExample *example, guint64 key);
