/* The user's named groups of terms, as the term parser needs them. */
#pragma once

#include "learner/base/urgent-words.h"

/* By the groups of these names, a user corrects what "is:urgent" matches. */
#define WF_GROUP_URGENT "urgent"
#define WF_GROUP_NOT_URGENT "not-urgent"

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

/* The site's phrases for urgent mail, which "is:urgent" needs beside those two groups. NULL stands
 * for the ones that are built in, and `groups` may be NULL when getting them. */
void wf_groups_set_urgent_words(WfGroups *groups, WfUrgentWords *words);
WfUrgentWords *wf_groups_urgent_words(const WfGroups *groups);

/* `groups` may be NULL. An unknown name is WF_ERROR_USAGE, with "did you mean". */
const WfGroup *wf_groups_find(const WfGroups *groups, const char *name, GError **error);
