/* RIPPER (Cohen, "Fast Effective Rule Induction", 1995) over Boolean features. It knows nothing of
 * mail or stores, and the same examples in the same order always give the same rules. */
#pragma once

#include <glib.h>

typedef struct {
    const guint64 *keys; /* the features it has, each once */
    guint count;
    guint32 folder;
} WfRipperExample;

typedef struct {
    guint64 key;
    gboolean absent; /* met by a message that lacks the feature */
} WfRipperCondition;

typedef struct {
    guint32 folder;
    GArray *conditions; /* WfRipperCondition, the first is never `absent` */
    guint fired;        /* examples that meet it and no earlier rule */
    guint right;        /* those of them that lie in its folder */
} WfRipperRule;

/* Of two features that serve equally well, rules use the one that this rates higher. */
typedef guint (*WfRipperPreference)(guint64 key);

typedef struct {
    const WfRipperExample *examples;
    guint count;
    WfRipperPreference preference; /* may be NULL */
} WfRipperTask;

/* Rules for every folder, from the rarest to the commonest, as a new array of WfRipperRule in
 * which the first that fires decides. */
GPtrArray *wf_ripper_learn(WfRipperTask task);

#define WF_RIPPER_EACH_FOLDER G_MAXUINT32

/* The same for one folder, or each, against all the rest. Any of these rules may be used without
 * the others, so its record covers all the examples that meet it. */
GPtrArray *wf_ripper_learn_apart(WfRipperTask task, guint32 folder);

/* With no conditions yet. */
WfRipperRule *wf_ripper_rule_new(guint32 folder);
void wf_ripper_rule_free(gpointer rule);

gboolean wf_ripper_rule_is_met(const WfRipperRule *rule, const WfRipperExample *example);

/* The first rule that `example` meets, whatever its folder; NULL if there is none. */
WfRipperRule *wf_ripper_first_met(const GPtrArray *rules, const WfRipperExample *example);

gboolean wf_ripper_example_has(const WfRipperExample *example, guint64 key);
