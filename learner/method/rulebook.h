/* RIPPER on a mailbox's lessons, and the rules that it keeps under the method ripper. Conditions
 * are stored as keys alone, so no message leaves its words behind in them. */
#pragma once

#include "learner/method/linear.h"
#include "learner/method/ripper.h"

/* Rules come from at most this many of the newest examples, which bounds the time they take. */
#define WF_RULEBOOK_EXAMPLES 10000

typedef struct {
    GPtrArray *rules; /* WfRipperRule; the first that a message meets decides */
    guint32 oldest;   /* the first lesson that their records count */
    guint32 examples; /* how many the mailbox had when they were learned */
    guint32 changes;  /* lessons taken in or out since */
} WfRulebook;

/* A message as rules see it: without the features whose value is 0. */
WfRipperExample wf_ripper_example_of(const WfVector *vector);
void wf_ripper_example_clear(WfRipperExample *example);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WfRipperExample, wf_ripper_example_clear)

WfRulebook *wf_rulebook_load(WfTxn *txn);
void wf_rulebook_save(const WfRulebook *book, WfTxn *txn);
void wf_rulebook_free(WfRulebook *book);

/* Replaces the rules. Co-training's guesses are left out: a record counts only what the user did.
 * `examples` is how many the mailbox has. */
void wf_rulebook_learn(WfRulebook *book, WfTxn *txn, guint32 examples);

/* The rule whose record counts this lesson; NULL if there is none. */
WfRipperRule *wf_rulebook_rule_of(const WfRulebook *book, const WfLesson *lesson);

/* Adds a lesson to the record of the rule that it meets, or with `sign` -1 takes it out. */
void wf_rulebook_note(WfRulebook *book, const WfLesson *lesson, int sign);

/* wf_ripper_learn_apart() on the newest `most` examples. */
GPtrArray *wf_rules_learn_apart(WfTxn *txn, guint32 folder, guint most);

/* The chance that a rule is right next time, by Laplace's rule of succession. */
double wf_rule_promise(const WfRipperRule *rule);
