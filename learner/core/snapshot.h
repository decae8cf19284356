/* A mailbox at one moment, with what every job needs of it in memory. A job changes the snapshot
 * and then commits it (change.h); one that is only a trial frees it instead. */
#pragma once

#include "learner/concept/decoder.h"
#include "learner/core/options.h"
#include "learner/image/match.h"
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
    WfMailbox *mailbox; /* borrowed; NULL for a blank snapshot */
    const WfSettings *settings;
    WfTxn *txn;
    WfVersion version;
    WfOptions options;
    WfFolders *folders;
    WfModel *model;
    WfLanguage *language;          /* the model's */
    WfUserRules *user_rules;       /* see keywords and rules.h */
    WfImageMatcher *image_matcher; /* NULL until it is asked for */
    WfDecoder *decoder;            /* NULL until a picture is described */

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

/* Has the decoder describe the pictures of a digest that was read with them. The snapshot is
 * released for that time and then renewed, since a reader that waits for a slow picture would keep
 * LMDB from reusing pages. */
gboolean wf_snapshot_describe_pictures(WfSnapshot *snapshot, WfDigest *digest, GError **error);

/* Loaded when it is first asked for. It lasts until the snapshot is reloaded or released. */
const WfImageMatcher *wf_snapshot_image_matcher(WfSnapshot *snapshot);

/* A new document in the model's language, with the concepts that its pictures match. */
WfDocument *wf_snapshot_document(WfSnapshot *snapshot, const WfDigest *digest);

/* The language that the mailbox should be read in. The model takes it up at the next replay. */
const char *wf_snapshot_chosen_language(const WfSnapshot *snapshot);
gboolean wf_snapshot_use_language(WfSnapshot *snapshot, const char *name, GError **error);

/* A new array with a copy of the model's WfLanguage for each thread that wf_parallel_for() would
 * use on this many items. */
GPtrArray *wf_snapshot_languages(const WfSnapshot *snapshot, guint items, GError **error);

/* Stores an example with this label. If the label differs from the stored one, it notes that the
 * model must learn the example again. */
void wf_snapshot_relabel(WfSnapshot *snapshot, WfExample *example, WfLabel label);
