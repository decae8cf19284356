/* The second half of a move on a server without MOVE. Each message now lies in both folders, and
 * another client may be moving or deleting the original at this very moment. That client wins, so
 * we then take our copy back. But we must never do so for an original that we have marked as
 * deleted ourselves, since anyone's EXPUNGE removes that one too. */
#include "learner/source/imap/move.h"

#include "learner/error.h"

/* A message whose flags keep changing is marked without a condition in the last of these tries. */
#define MARKING_TRIES 3

typedef enum {
    ORIGINAL_LIVE,
    ORIGINAL_MARKED, /* as deleted, by us */
    ORIGINAL_TAKEN,  /* another client has certainly marked or removed it */
    ORIGINAL_UNSURE, /* it is marked or gone, and that may be our own doing */
} Outcome;

typedef struct {
    const WfImapEntry *wanted;
    guint32 original;      /* its UID, or 0 if it is gone */
    guint32 copy;          /* likewise */
    gboolean copy_is_ours; /* the server has said so; else another client may have put it there */
    Outcome outcome;
} Pair;

static GArray *spell_out(const struct mailimap_set *set)
{
    GArray *uids = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (clistiter *cell = wf_clist_first(set->set_list); cell; cell = cell->next) {
        const struct mailimap_set_item *item = cell->data;
        for (guint32 uid = MIN(item->set_first, item->set_last);
             uid <= MAX(item->set_first, item->set_last) && uids->len <= WF_IMAP_BATCH_MOST; uid++)
            g_array_append_val(uids, uid);
    }
    return uids;
}

/* What the last response's COPYUID says. */
static GHashTable *our_copies(const WfImapSession *session)
{
    GHashTable *ours = g_hash_table_new(NULL, NULL);
    const struct mailimap_uidplus_resp_code_copy *code = wf_imap_extension_data(
        session, MAILIMAP_EXTENSION_UIDPLUS, MAILIMAP_UIDPLUS_RESP_CODE_COPY);
    if (!code || !wf_imap_can(session, "UIDPLUS"))
        return ours;
    g_autoptr(GArray) originals = spell_out(code->uid_source_set);
    g_autoptr(GArray) copies = spell_out(code->uid_dest_set);
    for (guint i = 0; originals->len == copies->len && i < copies->len; i++)
        g_hash_table_insert(ours, GUINT_TO_POINTER(g_array_index(originals, guint32, i)),
                            GUINT_TO_POINTER(g_array_index(copies, guint32, i)));
    return ours;
}

static void find_pairs(const WfImapMove *move, GHashTable *ours, GArray *pairs, GHashTable *taken)
{
    gboolean same_uids = move->from->uidvalidity == move->uidvalidity &&
                         move->to->uidvalidity == move->to_uidvalidity;
    for (guint i = 0; i < move->wanted->len; i++) {
        const WfImapEntry *original = wf_imap_move_original(move, i);
        Pair pair = {.wanted = &g_array_index(move->wanted, WfImapEntry, i),
                     .original = original ? original->uid : 0};
        void *uid = GUINT_TO_POINTER(pair.wanted->uid);
        guint32 named = ours && same_uids ? GPOINTER_TO_UINT(g_hash_table_lookup(ours, uid)) : 0;
        guint32 seen = wf_imap_move_take_copy(move, i, TRUE, taken);
        pair.copy = named ? named : seen;
        pair.copy_is_ours = named != 0;
        if (!wf_imap_entry_is_live(original))
            pair.outcome = named ? ORIGINAL_TAKEN : ORIGINAL_UNSURE;
        if (seen || pair.outcome == ORIGINAL_TAKEN)
            g_array_append_val(pairs, pair);
    }
}

/* A new set of the UIDs of the originals with that outcome, or NULL if there are none. */
static char *set_of(const GArray *pairs, Outcome outcome)
{
    g_autoptr(GArray) uids = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint i = 0; i < pairs->len; i++) {
        const Pair *pair = &g_array_index(pairs, Pair, i);
        if (pair->outcome == outcome && pair->original)
            g_array_append_val(uids, pair->original);
    }
    return uids->len ? wf_imap_uid_set(uids) : NULL;
}

/* The last look before we mark them, so that without CONDSTORE only one round trip is unguarded. */
static gboolean find_taken(WfImapSession *session, GArray *pairs, GError **error)
{
    g_autofree char *set = set_of(pairs, ORIGINAL_LIVE);
    if (!wf_imap_command(session, error, "UID FETCH %s (UID FLAGS)", set))
        return FALSE;
    g_autoptr(GHashTable) live = wf_imap_uids_in_response(session, FALSE);
    for (guint i = 0; i < pairs->len; i++) {
        Pair *pair = &g_array_index(pairs, Pair, i);
        if (pair->outcome == ORIGINAL_LIVE &&
            !g_hash_table_contains(live, GUINT_TO_POINTER(pair->original)))
            pair->outcome = pair->copy_is_ours ? ORIGINAL_TAKEN : ORIGINAL_UNSURE;
    }
    return TRUE;
}

/* Whether the last response says that a conditional STORE has left this message alone. */
static gboolean was_modified(const WfImapSession *session, guint32 uid)
{
    const struct mailimap_condstore_resptextcode *code = wf_imap_extension_data(
        session, MAILIMAP_EXTENSION_CONDSTORE, MAILIMAP_CONDSTORE_TYPE_RESP_TEXT_CODE);
    if (!code || code->cs_type != MAILIMAP_CONDSTORE_RESPTEXTCODE_MODIFIED)
        return FALSE;
    for (clistiter *cell = wf_clist_first(code->cs_data.cs_modified_set->set_list); cell;
         cell = cell->next) {
        const struct mailimap_set_item *item = cell->data;
        if (uid >= MIN(item->set_first, item->set_last) &&
            uid <= MAX(item->set_first, item->set_last))
            return TRUE;
    }
    return FALSE;
}

/* Unless `modseq` is 0, the server passes over a message that has changed since then (RFC 7162),
 * and that one stays live here. */
static gboolean mark(WfImapSession *session, GArray *pairs, guint64 modseq, GError **error)
{
    g_autofree char *set = set_of(pairs, ORIGINAL_LIVE);
    if (!set)
        return TRUE;
    g_autofree char *condition =
        modseq ? g_strdup_printf("(UNCHANGEDSINCE %" G_GUINT64_FORMAT ") ", modseq) : g_strdup("");
    if (!wf_imap_command(session, error, "UID STORE %s %s+FLAGS (\\Deleted)", set, condition))
        return FALSE;
    g_autoptr(GHashTable) marked = wf_imap_uids_in_response(session, TRUE);
    for (guint i = 0; i < pairs->len; i++) {
        Pair *pair = &g_array_index(pairs, Pair, i);
        if (pair->outcome == ORIGINAL_LIVE && !was_modified(session, pair->original))
            pair->outcome = g_hash_table_contains(marked, GUINT_TO_POINTER(pair->original))
                                ? ORIGINAL_MARKED
                                : ORIGINAL_UNSURE;
    }
    return TRUE;
}

static gboolean has_outcome(const GArray *pairs, Outcome outcome)
{
    for (guint i = 0; i < pairs->len; i++)
        if (g_array_index(pairs, Pair, i).outcome == outcome)
            return TRUE;
    return FALSE;
}

/* A plain EXPUNGE would also take what the user has marked, so it is never sent. */
static gboolean expunge(WfImapSession *session, const char *set, GError **error)
{
    return !set || !wf_imap_can(session, "UIDPLUS") ||
           wf_imap_command(session, error, "UID EXPUNGE %s", set);
}

static gboolean delete_originals(const WfImapMove *move, GArray *pairs, GError **error)
{
    WfImapSession *session = move->session;
    guint tries = 0;
    do {
        if (!wf_imap_select_for_change(session, move->from, error))
            return FALSE;
        guint64 modseq = ++tries < MARKING_TRIES ? session->state.modseq : 0;
        if (has_outcome(pairs, ORIGINAL_LIVE) &&
            !(find_taken(session, pairs, error) && mark(session, pairs, modseq, error)))
            return FALSE;
    } while (tries < MARKING_TRIES && has_outcome(pairs, ORIGINAL_LIVE));
    g_autofree char *marked = set_of(pairs, ORIGINAL_MARKED);
    g_autofree char *unsure = set_of(pairs, ORIGINAL_UNSURE);
    return expunge(session, marked, error) && expunge(session, unsure, error);
}

/* Settles the unsure pairs of which this folder has gained another copy. `taken` is the set of its
 * UIDs that are accounted for. */
static void find_rivals_in(const WfImapListing *listing, guint32 lowest, GHashTable *taken,
                           GArray *pairs)
{
    for (guint i = 0; i < pairs->len; i++) {
        Pair *pair = &g_array_index(pairs, Pair, i);
        if (pair->outcome == ORIGINAL_UNSURE &&
            wf_imap_listing_take_alike(listing, lowest, pair->wanted, taken))
            pair->outcome = ORIGINAL_TAKEN;
    }
}

/* Where we cannot tell who has deleted an original, the proof that it was another client is that
 * client's own copy, new in some folder. A copy also looks new if it was made long ago but after we
 * last listed that folder, so it must lie where mail is kept. Then nothing can be lost. */
static gboolean find_rivals(const WfImapMove *move, GArray *pairs, GHashTable *taken,
                            GError **error)
{
    g_autoptr(GPtrArray) folders = wf_imap_keeping_folders(move->session, error);
    for (guint i = 0; folders && i < folders->len && has_outcome(pairs, ORIGINAL_UNSURE); i++) {
        WfImapListing *listing = wf_imap_listing_of(move->connection, folders->pdata[i]);
        if (listing == move->from)
            continue;
        guint32 lowest = listing == move->to ? move->to_end : wf_imap_listing_end(listing);
        g_autoptr(GError) problem = NULL;
        g_autoptr(GHashTable) none = g_hash_table_new(NULL, NULL);
        if (wf_imap_listing_update(listing, move->session, &problem)) {
            find_rivals_in(listing, lowest, listing == move->to ? taken : none, pairs);
        } else if (problem->code != WF_ERROR_IO) {
            g_propagate_error(error, g_steal_pointer(&problem));
            return FALSE;
        }
    }
    return folders != NULL;
}

static gboolean take_copies_back(const WfImapMove *move, const GArray *pairs, GError **error)
{
    g_autoptr(GArray) uids = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint i = 0; i < pairs->len; i++)
        if (g_array_index(pairs, Pair, i).outcome == ORIGINAL_TAKEN)
            g_array_append_val(uids, g_array_index(pairs, Pair, i).copy);
    g_autofree char *set = wf_imap_uid_set(uids);
    return uids->len == 0 ||
           (wf_imap_select_for_change(move->session, move->to, error) &&
            wf_imap_command(move->session, error, "UID STORE %s +FLAGS.SILENT (\\Deleted)", set) &&
            expunge(move->session, set, error));
}

gboolean wf_imap_move_finish_copied(WfImapMove *move, gboolean just_copied, GError **error)
{
    g_autoptr(GHashTable) ours = just_copied ? our_copies(move->session) : NULL;
    if (!wf_imap_move_look(move, error))
        return FALSE;
    guint32 uidvalidity = move->to->uidvalidity;
    g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(Pair));
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    find_pairs(move, ours, pairs, taken);
    if (pairs->len == 0)
        return TRUE;
    if (!delete_originals(move, pairs, error) ||
        (has_outcome(pairs, ORIGINAL_UNSURE) && !find_rivals(move, pairs, taken, error)))
        return FALSE;
    /* Under a new UIDVALIDITY, the UIDs that we have for the copies would mean other messages. */
    return move->to->uidvalidity != uidvalidity || take_copies_back(move, pairs, error);
}
