/* Words that matter to a folder, and words that do not. whyfolder-terms(7) says what a term is. */
#pragma once

#include "learner/emphasis.h"
#include "learner/mailbox.h"
#include "learner/preview.h"
#include "learner/track-record.h"

typedef struct {
    char *folder; /* NULL for an ignored term */
    char *term;
    WfEmphasis emphasis;
    WfEmphasis was; /* before the change that this reports */
    WfTrackRecord record;
    gboolean contradicted; /* by the user's own filing */
    const char *unmet;     /* under bayes, a sentence on a constraint that cannot hold; else NULL */
} WfKeywordInfo;

typedef enum {
    WF_KEYWORD_ADD,
    WF_KEYWORD_STRONGER,
    WF_KEYWORD_WEAKER,
    WF_KEYWORD_AGAINST,
    WF_KEYWORD_IGNORE,
    WF_KEYWORD_REMOVE,
    WF_KEYWORD_ADD_STRONG,
    WF_KEYWORD_ADD_STRONGEST,
} WfKeywordAction;

typedef struct {
    GArray *keywords; /* WfKeywordInfo: each that was named, and each that gave way to one */
    char *near;       /* an existing folder, if this one is new and nearly has its name */
    gboolean empty;   /* the folder has no mail yet, so these keywords file nothing */
    const char *held; /* why nothing is filed into the folder, or NULL */
} WfKeywordReport;

void wf_keyword_report_clear(WfKeywordReport *report);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WfKeywordReport, wf_keyword_report_clear)

/* Applies the action to each term, as one change. For ignoring terms, `folder` is NULL. For
 * removing, it may be NULL: then the first of several terms is taken as the folder if a folder has
 * that name, and otherwise the terms are removed wherever they are. A term cannot be both ignored
 * and a keyword, so the newer of the two replaces the older. */
gboolean wf_keywords_change(WfMailbox *mailbox, WfKeywordAction action, const char *folder,
                            char **terms, WfKeywordReport *report, WfPreview *preview,
                            GError **error);

/* A new array of WfKeywordInfo, by folder, with the ignored terms last. `folder` may be NULL. */
GArray *wf_keywords_list(WfMailbox *mailbox, const char *folder, GError **error);

typedef struct {
    char *term;    /* a word as the folder's mail most often spells it */
    double weight; /* how well it singles the folder out, from 0 to 1 */
    guint matched; /* sorted messages that have it */
    guint there;   /* those of them in the folder */
} WfTellingWord;

/* A new array of at most `most` WfTellingWord, best first, that the user has not yet spoken of.
 * Unless `like` is NULL it is a term, and they are the words that keep it company. */
GArray *wf_keywords_suggest(WfMailbox *mailbox, const char *folder, const char *like, guint most,
                            GError **error);
