/* The user's named groups of terms, as the term parser needs them. */
#pragma once

#include <glib.h>

typedef struct {
    char *name;
    GStrv members; /* terms */
} WfGroup;

typedef struct WfGroups WfGroups;

WfGroups *wf_groups_new(void);
void wf_groups_free(WfGroups *groups);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfGroups, wf_groups_free)

/* Copies its arguments, and replaces a group of that name. Names are valid UTF-8, and are compared
 * without regard to case or spacing. To check the members, parse the term group:NAME. */
void wf_groups_set(WfGroups *groups, const char *name, const char *const *members);

/* `groups` may be NULL. An unknown name is WF_ERROR_USAGE, with "did you mean". */
const WfGroup *wf_groups_find(const WfGroups *groups, const char *name, GError **error);
