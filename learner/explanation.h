/* Why a message goes where it does, in the three styles of Stumpf et al. (2009), and how to correct
 * that. Every string is plain text, much of it a sender's: whoever shows it must escape it. */
#pragma once

#include "learner/verdict.h"

typedef enum {
    WF_STYLE_KEYWORDS,
    WF_STYLE_RULES,
    WF_STYLE_SIMILAR,
    WF_STYLES,
} WfStyle;

const char *wf_style_name(WfStyle style);

/* An unknown name is WF_ERROR_USAGE. */
gboolean wf_style_parse(const char *name, WfStyle *style, GError **error);

typedef enum {
    WF_TONE_PLAIN,
    WF_TONE_CHOSEN, /* it speaks for the guess */
    WF_TONE_OTHER,  /* it speaks for the folder that the guess is compared with */
} WfTone;

typedef struct {
    char *text;
    WfTone tone;
} WfPiece;

/* A message to show. Each field is an array of WfPiece, whose texts make up the field when they are
 * joined. */
typedef struct {
    char *id; /* for wf_lookup(); NULL if it is not kept */
    gint64 arrived;
    GArray *from, *subject, *text;
    GArray *excerpt; /* the text around what is marked, on one line, with "..." for the gaps */
} WfMarked;

#define WF_CLUES_MOST 5U

/* Something in the message that counts for a folder. */
typedef struct {
    char *text;      /* "launch" in quotes, or a phrase such as: from ana@example.net */
    char *term;      /* the same for a keyword or rule */
    char *keyword;   /* for what a keyword adds to the learned, its folder; else NULL */
    double share;    /* of the score */
    double fraction; /* of all that counts for the folder */
} WfClue;

typedef struct {
    guint number; /* of the user's own rule; 0 for a learned one */
    GStrv terms;
    char *condition;    /* in English */
    char *lacks;        /* the first part of that which is not so; NULL if the message fits */
    gboolean fired;     /* it gave the guess */
    gboolean adoptable; /* it is learned, and good enough to become the user's own */
    guint matched;      /* recent sorted messages that fit it */
    guint right;        /* those of them in its folder */
} WfRuleShown;

/* The earlier message without which the folder's score would be lowest. */
typedef struct {
    WfMarked *message;
    GStrv words; /* at most WF_CLUES_MOST that both have, as the new message spells them */
    gboolean same_sender;
    double fall; /* of the score */
} WfSimilar;

/* What speaks for one folder. Only the part for the style that was asked for is filled in. */
typedef struct {
    char *folder;
    char *heading;   /* a sentence that leads into the rest, or says that there is none */
    gboolean scored; /* FALSE for a folder without mail or keywords */
    double score;

    /* The base, the clues' shares and the rest add up to the score. When two folders are compared,
     * each of these is the difference between the two, and they add up to this folder's lead. */
    GArray *clues; /* WfClue, strongest first */
    double base, rest;

    GArray *rules; /* WfRuleShown: any that fired, then those that fit, then others */
    guint rules_omitted;

    WfSimilar *similar; /* may be NULL */
} WfFolderExplanation;

/* A command that would correct the verdict. */
typedef struct {
    char *purpose;       /* a clause that leads into it: "If it belongs in Travel" */
    const char *command; /* "keyword ignore" */
    GStrv arguments;
} WfFix;

typedef struct {
    WfVerdict *verdict; /* the same as from wf_judge_message() */
    const char *cause;  /* of the guess: "none", "user", "rule", "habit" or "method" */
    const char *doubt;  /* "none", "unsure", "urgent" and the others that whyfolder(1) lists */
    const char *method;

    char *summary; /* one sentence on where it goes */
    GStrv notes;   /* sentences without which the rest would mislead */
    WfMarked *message;
    WfFolderExplanation *chosen; /* the guess; NULL if there is none */
    WfFolderExplanation
        *other;    /* the folder asked about, or the runner-up if that is the guess; may be NULL */
    GArray *fixes; /* WfFix */
} WfExplanation;

typedef struct {
    WfStyle style;
    const char *instead; /* "why not there?"; may be NULL. An unknown folder is WF_ERROR_USAGE. */
    const char *file;    /* by which fixes name a message that is not kept; NULL: standard input */
    gboolean as_it_came; /* judge a kept message as recent.h does, before it was learned */
} WfQuestion;

WfExplanation *wf_explain_message(WfMailbox *mailbox, GBytes *message, const WfQuestion *question,
                                  GError **error);

/* `digest` is from wf_lookup(). */
WfExplanation *wf_explain_kept(WfMailbox *mailbox, const WfDigest *digest,
                               const WfQuestion *question, GError **error);

void wf_explanation_free(WfExplanation *explanation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfExplanation, wf_explanation_free)
