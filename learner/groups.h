/* Named groups of people or words, which keywords and rules use as the term group:NAME. */
#pragma once

#include "learner/mailbox.h"
#include "learner/preview.h"

typedef struct {
    char *name;
    GStrv members; /* terms; empty for a group that has just been removed */
    guint uses;    /* by keywords and rules */
} WfGroupInfo;

void wf_group_info_clear(WfGroupInfo *info);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WfGroupInfo, wf_group_info_clear)

/* Adds terms to a group, which is made if it is new. `info` receives the group as it then is. */
gboolean wf_group_add(WfMailbox *mailbox, const char *name, char **terms, WfGroupInfo *info,
                      WfPreview *preview, GError **error);

/* Removes these members or, with none, the group. A group that is in use cannot go. */
gboolean wf_group_remove(WfMailbox *mailbox, const char *name, char **terms, WfGroupInfo *info,
                         WfPreview *preview, GError **error);

/* A new array of WfGroupInfo, oldest first. */
GArray *wf_groups_list(WfMailbox *mailbox, GError **error);
