/* A mailbox at one moment, with what every job needs of it in memory. A job changes the snapshot
 * and then commits it (change.h); one that is only a trial frees it instead. */
#pragma once

#include "learner/concept/decoder.h"
#include "learner/core/options.h"
#include "learner/mailbox.h"
#include "learner/method/model.h"
#include "learner/parallel.h"

/* When the model is made again from all the examples, and not just added to. */
typedef enum {
    WF_REPLAY_NEVER, /* unless its settings hash has changed */
    WF_REPLAY_IF_DISORDERED,
    WF_REPLAY_ALWAYS,
} WfReplay;

typedef struct WfUserRules WfUserRules;

typedef struct {
    const WfSettings *settings;
    WfTxn *txn;
    WfVersion version;
    WfOptions options;
    WfFolders *folders;
    WfModel *model;
    WfLanguage *language;    /* the model's */
    WfUserRules *user_rules; /* see keywords and rules.h */
    WfDecoder *decoder;      /* NULL until a picture is looked at */

    gboolean upgraded; /* an earlier release wrote the store, and the transaction has upgraded it */
    WfTxn *upgrade;    /* holds those changes while the snapshot is released */

    /* What the model has yet to catch up with (training.h). */
    GArray *relabelled; /* WfId */
    WfReplay replay;
    WfProgressFunc progress; /* may be NULL */
} WfSnapshot;

/* A store that an earlier release wrote is upgraded first: for good by a writer, and in memory by a
 * reader. */
WfSnapshot *wf_snapshot_take(WfMailbox *mailbox, WfTxnMode mode, GError **error);

/* Of an empty mailbox that is stored nowhere. */
WfSnapshot *wf_snapshot_blank(const WfSettings *settings, GError **error);

void wf_snapshot_free(WfSnapshot *snapshot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfSnapshot, wf_snapshot_free)

/* Loads all again from the transaction, after it was changed directly. Changes to `folders` and
 * `model` that were not saved are lost. */
gboolean wf_snapshot_reload(WfSnapshot *snapshot, GError **error);

/* For a reader of many messages, which mail is waiting for. Releasing lets go of the store;
 * renewing takes hold of any mailbox's newest state, and keeps what is in memory if that is the
 * state it already has. It upgrades a large store's model only in part. */
WfSnapshot *wf_snapshot_new_released(void);
void wf_snapshot_release(WfSnapshot *snapshot);
gboolean wf_snapshot_renew(WfSnapshot *snapshot, WfMailbox *mailbox, GError **error);

/* Frees the rows of the model that such a reader has in memory. They are read again when needed. */
void wf_snapshot_drop_rows(WfSnapshot *snapshot);

/* The language that the mailbox should be read in, which the model's is after the next replay. */
const char *wf_snapshot_chosen_language(const WfSnapshot *snapshot);
gboolean wf_snapshot_use_language(WfSnapshot *snapshot, const char *name, GError **error);

/* A new array with a WfLanguage like the model's for each worker that so many items can occupy. */
GPtrArray *wf_snapshot_languages(const WfSnapshot *snapshot, guint items, GError **error);

/* Stores an example, and notes for the model a label that is not the one stored before. */
void wf_snapshot_relabel(WfSnapshot *snapshot, WfExample *example, WfLabel label);
