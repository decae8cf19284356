/* Which folders mail may be filed into. */
#pragma once

#include "learner/core/snapshot.h"

/* Why nothing is filed into the folder; WF_HOLD_NONE if mail may be filed there. */
WfHold wf_target_hold(const WfFolders *folders, const WfFolder *folder);

/* Whether the hold stands even against the user's own rule or correction. */
static inline gboolean wf_hold_is_firm(WfHold hold)
{
    return hold == WF_HOLD_OFF || hold == WF_HOLD_DELETED || hold == WF_HOLD_SPECIAL;
}

/* The name is one word, for programs. The description is a clause for people: "it is named for a
 * year or month". */
const char *wf_hold_name(WfHold hold);
const char *wf_hold_describe(WfHold hold);

/* The hold that follows from the folder's name alone. */
WfHold wf_hold_of_name(const WfSettings *settings, const char *name);

/* Whether the folder is never learned, going by its name and by what an import found. */
gboolean wf_target_is_special(const WfSnapshot *snapshot, const char *name);

/* The folder that the user typed, made if it is new and brought back if it was deleted. A name
 * that is never learned, such as Trash, is WF_ERROR_USAGE. */
WfFolder *wf_target_ensure(WfSnapshot *snapshot, const char *typed, GError **error);

/* The same, but a rule may name an archive too. */
WfFolder *wf_target_ensure_for_rule(WfSnapshot *snapshot, const char *typed, GError **error);

/* The same for one that must exist already. The error offers a near name. */
WfFolder *wf_target_find(const WfSnapshot *snapshot, const char *typed, GError **error);

/* For "did you mean": the existing folder that a new name is nearly, else NULL. */
const char *wf_target_near(const WfSnapshot *snapshot, const char *typed);

/* Whether wf_target_ensure() would make the folder, or bring it back. */
gboolean wf_target_is_new(const WfSnapshot *snapshot, const char *typed);
