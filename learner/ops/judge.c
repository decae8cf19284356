#include "learner/ops/judge-private.h"

#include "learner/core/mailbox-private.h"
#include "learner/explain/verdict-private.h"
#include "learner/image/describe.h"
#include "learner/image/match.h"
#include "learner/message.h"

/* What is kept of one mailbox from message to message: its folders, model and compiled rules. */
typedef struct {
    WfSnapshot *snapshot; /* released between messages */
    const char *language; /* its name, or NULL before the first message */
} Kept;

/* A language and the picture decoder are large, so mailboxes share them. They are lent to a
 * snapshot for one message at a time. */
struct WfJudge {
    GHashTable *kept;      /* a mailbox's name -> Kept */
    GHashTable *languages; /* a language's name -> WfLanguage */
    const char *last_language;
    WfDecoder *decoder;
};

static void free_kept(void *kept)
{
    wf_snapshot_free(((Kept *)kept)->snapshot);
    g_free(kept);
}

WfJudge *wf_judge_new(void)
{
    WfJudge *judge = g_new0(WfJudge, 1);
    judge->kept = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_kept);
    judge->languages =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)wf_language_free);
    return judge;
}

void wf_judge_free(WfJudge *judge)
{
    if (!judge)
        return;
    g_hash_table_unref(judge->kept);
    g_hash_table_unref(judge->languages);
    wf_decoder_free(judge->decoder);
    g_free(judge);
}

void wf_judge_shrink(WfJudge *judge, const WfMailbox *mailbox)
{
    const Kept *kept = g_hash_table_lookup(judge->kept, wf_mailbox_name(mailbox));
    if (kept)
        wf_snapshot_drop_rows(kept->snapshot);
}

void wf_judge_forget(WfJudge *judge, const WfMailbox *mailbox)
{
    g_hash_table_remove(judge->kept, wf_mailbox_name(mailbox));
}

static gboolean needs_pictures(WfMailbox *mailbox)
{
    g_autoptr(WfTxn) txn = wf_txn_begin(mailbox->store, WF_TXN_READ, NULL);
    return txn && wf_concepts_are_in_force(txn);
}

WfDigest *wf_judge_digest(WfMailbox *mailbox, GBytes *message, GError **error)
{
    if (!needs_pictures(mailbox))
        return wf_digest_read(message, WF_READ_TEXT, error);
    WfDigest *digest = wf_digest_read(message, WF_READ_PICTURES, error);
    if (digest) {
        WfDecoder *decoder = wf_image_decoder_new();
        wf_pictures_describe(digest, decoder);
        wf_decoder_free(decoder);
    }
    return digest;
}

static WfVerdict *judge_by(WfSnapshot *snapshot, GBytes *message, WfDecideMode mode,
                           WfDigest **judged, GError **error)
{
    g_autoptr(WfDigest) digest = wf_decision_read(snapshot, message, error);
    if (!digest)
        return NULL;
    g_autoptr(WfDecision) decision = wf_decide(snapshot, digest, mode);
    g_autoptr(WfVerdict) verdict = wf_verdict_of(snapshot, decision);
    if (!wf_txn_check(snapshot->txn, error))
        return NULL;
    if (judged) {
        wf_digest_free(*judged);
        *judged = g_steal_pointer(&digest);
    }
    return g_steal_pointer(&verdict);
}

static Kept *kept_for(WfJudge *judge, const WfMailbox *mailbox)
{
    Kept *kept = g_hash_table_lookup(judge->kept, wf_mailbox_name(mailbox));
    if (!kept) {
        /* The language is a guess, which loading the model corrects. */
        kept = g_new(Kept, 1);
        *kept = (Kept){wf_snapshot_new_released(), judge->last_language};
        g_hash_table_insert(judge->kept, g_strdup(wf_mailbox_name(mailbox)), kept);
    }
    return kept;
}

static void lend(WfJudge *judge, const Kept *kept)
{
    void *language = NULL;
    if (kept->language &&
        !g_hash_table_steal_extended(judge->languages, kept->language, NULL, &language))
        language = wf_language_new(kept->language, NULL);
    kept->snapshot->language = language;
    kept->snapshot->decoder = g_steal_pointer(&judge->decoder);
}

static void take_back(WfJudge *judge, Kept *kept)
{
    WfLanguage *language = g_steal_pointer(&kept->snapshot->language);
    kept->language = judge->last_language = language ? wf_language_name(language) : NULL;
    if (language)
        g_hash_table_replace(judge->languages, (char *)kept->language, language);
    judge->decoder = g_steal_pointer(&kept->snapshot->decoder);
}

static WfVerdict *judge_in(WfJudge *judge, WfMailbox *mailbox, GBytes *message, WfDecideMode mode,
                           WfDigest **judged, GError **error)
{
    Kept *kept = kept_for(judge, mailbox);
    WfSnapshot *snapshot = kept->snapshot;
    lend(judge, kept);
    WfVerdict *verdict = wf_snapshot_renew(snapshot, mailbox, error)
                             ? judge_by(snapshot, message, mode, judged, error)
                             : NULL;
    wf_snapshot_release(snapshot);
    take_back(judge, kept);
    return verdict;
}

WfVerdict *wf_judge_message(WfJudge *judge, WfMailbox *mailbox, GBytes *message, GError **error)
{
    return judge_in(judge, mailbox, message, WF_DECIDE_AS_KNOWN, NULL, error);
}

WfVerdict *wf_judge_keeping_digest(WfJudge *judge, WfMailbox *mailbox, GBytes *message,
                                   gboolean once_read, WfDigest **digest, GError **error)
{
    return judge_in(judge, mailbox, message, once_read ? WF_DECIDE_ONCE_READ : WF_DECIDE_AS_KNOWN,
                    digest, error);
}
