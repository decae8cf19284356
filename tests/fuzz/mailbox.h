/* For the fuzzers that need a store: one to spoil, and all that a user might then do with it. */
#pragma once

#include "learner/core/mailbox-private.h"
#include "learner/cotrain.h"
#include "learner/dump.h"
#include "learner/explanation.h"
#include "learner/feedback.h"
#include "learner/groups.h"
#include "learner/history.h"
#include "learner/judge.h"
#include "learner/keywords.h"
#include "learner/message.h"
#include "learner/recent.h"
#include "learner/rules.h"
#include "learner/status.h"
#include "learner/store/upkeep.h"
#include "learner/trend.h"

#include <stdlib.h>

#define FEW 3

/* The result may be NULL, since a store that makes no sense may be refused. */
#define TRY(free_function, call)   \
    do {                           \
        void *result = (call);     \
        if (result)                \
            free_function(result); \
    } while (0)

static WfSettings *settings;

static inline void remove_stores(void)
{
    wf_store_remove(settings->store, NULL);
}

/* Not yet enrolled. It lies in memory, where a commit waits for no disk. */
static inline WfMailbox *new_mailbox(void)
{
    if (!settings) {
        char home[] = "/dev/shm/whyfolder-fuzz-XXXXXX";
        g_assert_nonnull(g_mkdtemp(home));
        wf_mail_init();
        settings = wf_settings_load("/dev/null", home, NULL);
        atexit(remove_stores);
    }
    g_autofree char *directory = g_build_filename(settings->store, "bo", NULL);
    g_assert_true(wf_store_remove(directory, NULL));
    return wf_mailbox_open(settings, "bo", WF_OPEN_ENROL, NULL);
}

/* NULL if it fails. */
static inline char *dump_of(WfMailbox *mailbox)
{
    g_autofree char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    gboolean whole = wf_dump(mailbox, out, NULL);
    fclose(out);
    return whole ? g_steal_pointer(&text) : NULL;
}

static inline GBytes *sample_message(void)
{
    static const char text[] = "From: gus@example.net\nTo: bo@example.org\nSubject: mulch\n\n"
                               "tomatoes compost launch orbit invoice lunch today\n";
    return g_bytes_new_static(text, sizeof text - 1);
}

static inline void look_at(WfMailbox *mailbox)
{
    g_autoptr(GBytes) message = sample_message();
    g_autoptr(WfJudge) judge = wf_judge_new();
    g_autoptr(WfVerdict) verdict = wf_judge_message(judge, mailbox, message, NULL);
    if (verdict) {
        WfStamp stamp = wf_verdict_stamp(verdict, mailbox);
        TRY(g_array_unref, wf_stamp_headers(&stamp));
    }
    for (WfQuestion question = {0}; question.style < WF_STYLES; question.style++)
        TRY(wf_explanation_free, wf_explain_message(mailbox, message, &question, NULL));
    TRY(wf_status_free, wf_status(mailbox, NULL));
    TRY(wf_recent_free, wf_recent(mailbox, &(WfRecentQuery){WF_RECENT_ALL, NULL, FEW}, NULL));
    TRY(wf_trend_free, wf_trend(mailbox, WF_BY_WEEK, FEW, NULL));
    TRY(g_ptr_array_unref, wf_history(mailbox, NULL));
    TRY(g_array_unref, wf_keywords_list(mailbox, NULL, NULL));
    TRY(g_array_unref, wf_keywords_suggest(mailbox, "Garden", NULL, FEW, NULL));
    TRY(g_array_unref, wf_rules_list(mailbox, NULL));
    TRY(g_array_unref, wf_groups_list(mailbox, NULL));
}

static inline void teach(WfMailbox *mailbox, const char *folder)
{
    g_autoptr(GBytes) message = sample_message();
    g_autoptr(WfDigest) digest = wf_digest_read(message, WF_READ_TEXT, NULL);
    g_autoptr(GPtrArray) digests = g_ptr_array_new();
    g_auto(WfLearned) learned = {0};
    g_ptr_array_add(digests, digest);
    wf_learn(mailbox, folder, digests, "a fuzzer", &learned, NULL, NULL);
}

static inline void change(WfMailbox *mailbox)
{
    g_auto(WfCotrained) cotrained = {0};
    TRY(wf_history_entry_free, wf_undo(mailbox, 0, NULL));
    teach(mailbox, "Garden");
    wf_cotrain(mailbox, NULL, NULL, &cotrained, NULL, NULL);
}
