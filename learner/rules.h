/* The user's rules. Mail that matches all of a rule's terms goes to its folder; the first such rule
 * decides. Rules are numbered from 1, in that order. */
#pragma once

#include "learner/digest.h"
#include "learner/mailbox.h"
#include "learner/preview.h"
#include "learner/track-record.h"

typedef struct {
    guint number; /* 0 for one that is only suggested */
    char *id;     /* stays the same when rules are moved or removed; NULL for a suggestion */
    char *folder;
    GStrv terms;
    char *condition; /* in English: it is from ana@example.org and the subject has "job" */
    WfTrackRecord record;
    guint overruled;  /* of the messages that it matches, those an earlier rule sends elsewhere */
    const char *held; /* why not even a rule files into the folder, or NULL */
    char *unready_concept; /* one that it names and that cannot be trusted yet, or NULL */
} WfRuleInfo;

typedef struct {
    GArray *rules;       /* WfRuleInfo: the one that was added or moved, or those removed */
    gboolean unchanged;  /* it was so already */
    char *was;           /* the folder that a rule with the same terms named until now, or NULL */
    gboolean went_ahead; /* of the next rule, which would have hidden it */
    gboolean new_folder;
    char *near; /* an existing folder, if this one is new and nearly has its name */
} WfRuleReport;

void wf_rule_report_clear(WfRuleReport *report);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WfRuleReport, wf_rule_report_clear)

/* A new rule comes last, unless an earlier one would hide it: it then goes just before that one.
 * `about` is a message that it is meant for, or NULL. */
gboolean wf_rule_add(WfMailbox *mailbox, const char *folder, char **terms, const WfDigest *about,
                     WfRuleReport *report, WfPreview *preview, GError **error);

/* Each number is as the user typed it, and may also be an id; one that names no rule is
 * WF_ERROR_USAGE. */
gboolean wf_rules_remove(WfMailbox *mailbox, char **numbers, WfRuleReport *report,
                         WfPreview *preview, GError **error);
gboolean wf_rule_move(WfMailbox *mailbox, const char *number, const char *place,
                      WfRuleReport *report, WfPreview *preview, GError **error);

/* A new array of WfRuleInfo, in order. */
GArray *wf_rules_list(WfMailbox *mailbox, GError **error);

/* A new array of at most `most` WfRuleInfo, best first: patterns in the user's mail that no rule of
 * theirs covers yet. `folder` may be NULL. */
GArray *wf_rules_suggest(WfMailbox *mailbox, const char *folder, guint most, GError **error);

/* The same as wf_rules_list(), for just the rules that ask for an image concept. */
GArray *wf_rules_of_concept(WfMailbox *mailbox, const char *concept_name, GError **error);
