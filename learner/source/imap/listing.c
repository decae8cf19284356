#include "learner/source/imap/listing.h"

#include "learner/error.h"
#include "learner/message.h"

#define DESCRIBED_AT_ONCE 2000
#define DESCRIPTION "UID INTERNALDATE RFC822.SIZE BODY.PEEK[HEADER.FIELDS (" HEADERS ")]"
#define HEADERS "MESSAGE-ID DATE FROM TO SUBJECT"

/* The checksum of the rest, UIDVALIDITY, UIDNEXT, HIGHESTMODSEQ and the entries. */
#define FILE_TYPE "(s(uutay))"
/* Change it when an entry's layout or meaning changes. */
#define FILE_SUFFIX ".1"

/* One message's part of the response to a FETCH. */
typedef struct {
    WfImapEntry entry;
    gboolean has_flags, has_date;
    const char *text; /* NULL if the server sent none */
    gsize length;
} Fetched;

static char *checksum_of(GVariant *value)
{
    return g_compute_checksum_for_data(G_CHECKSUM_MD5, g_variant_get_data(value),
                                       g_variant_get_size(value));
}

static void load(WfImapListing *listing)
{
    char *contents;
    gsize size;
    if (!g_file_get_contents(listing->file, &contents, &size, NULL))
        return;
    g_autoptr(GVariant) saved = g_variant_ref_sink(g_variant_new_from_data(
        G_VARIANT_TYPE(FILE_TYPE), contents, size, FALSE, g_free, contents));
    const char *wanted;
    g_autoptr(GVariant) state = NULL;
    g_variant_get(saved, "(&s@(uutay))", &wanted, &state);
    g_autofree char *checksum = checksum_of(state);
    if (!g_str_equal(checksum, wanted))
        return;
    g_autoptr(GVariant) entries = NULL;
    g_variant_get(state, "(uut@ay)", &listing->uidvalidity, &listing->uidnext, &listing->modseq,
                  &entries);
    g_array_unref(listing->entries);
    listing->entries = wf_imap_entries_unpack(entries);
}

static void save(WfImapListing *listing)
{
    if (!listing->unsaved)
        return;
    listing->unsaved = FALSE;
    g_autoptr(GVariant) state =
        g_variant_ref_sink(g_variant_new("(uut@ay)", listing->uidvalidity, listing->uidnext,
                                         listing->modseq, wf_imap_entries_pack(listing->entries)));
    g_autofree char *checksum = checksum_of(state);
    g_autoptr(GVariant) saved = g_variant_ref_sink(g_variant_new("(s@(uutay))", checksum, state));
    g_autofree char *directory = g_path_get_dirname(listing->file);
    if (g_mkdir_with_parents(directory, 0700) == 0)
        g_file_set_contents_full(listing->file, g_variant_get_data(saved),
                                 (gssize)g_variant_get_size(saved), G_FILE_SET_CONTENTS_NONE, 0600,
                                 NULL);
}

WfImapListing *wf_imap_listing_new(const WfImapUrl *url, const char *folder)
{
    g_autofree char *both = g_strjoin("/", url->text, folder, NULL);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, both, -1);
    g_autofree char *name = g_strconcat(hash, FILE_SUFFIX, NULL);
    WfImapListing *listing = g_new0(WfImapListing, 1);
    listing->folder = g_strdup(folder);
    listing->file = g_build_filename(g_get_user_cache_dir(), "whyfolder", "imap", name, NULL);
    listing->entries = g_array_new(FALSE, FALSE, sizeof(WfImapEntry));
    load(listing);
    return listing;
}

void wf_imap_listing_free(WfImapListing *listing)
{
    save(listing);
    g_array_unref(listing->entries);
    g_free(listing->file);
    g_free(listing->folder);
    g_free(listing);
}

static guint32 flags_of(const struct mailimap_msg_att_dynamic *list)
{
    guint32 flags = 0;
    for (clistiter *cell = wf_clist_first(list ? list->att_list : NULL); cell; cell = cell->next) {
        const struct mailimap_flag *flag = ((struct mailimap_flag_fetch *)cell->data)->fl_flag;
        int type = flag ? flag->fl_type : MAILIMAP_FLAG_KEYWORD;
        flags |= type == MAILIMAP_FLAG_SEEN      ? WF_IMAP_SEEN
                 : type == MAILIMAP_FLAG_DELETED ? WF_IMAP_DELETED
                 : type == MAILIMAP_FLAG_FLAGGED ? WF_IMAP_FLAGGED
                 : type == MAILIMAP_FLAG_DRAFT   ? WF_IMAP_DRAFT
                                                 : 0;
    }
    return flags;
}

/* The zone is a number such as -930, for nine and a half hours behind UTC. */
static gint64 seconds_of(const struct mailimap_date_time *when)
{
    g_autoptr(GDateTime) local = g_date_time_new_utc(when->dt_year, when->dt_month, when->dt_day,
                                                     when->dt_hour, when->dt_min, when->dt_sec);
    int minutes = when->dt_zone / 100 * 60 + when->dt_zone % 100;
    return local ? g_date_time_to_unix(local) - (gint64)minutes * 60 : 0;
}

static void take_static(Fetched *fetched, const struct mailimap_msg_att_static *item)
{
    if (item->att_type == MAILIMAP_MSG_ATT_UID) {
        fetched->entry.uid = item->att_data.att_uid;
    } else if (item->att_type == MAILIMAP_MSG_ATT_RFC822_SIZE) {
        fetched->entry.size = item->att_data.att_rfc822_size;
    } else if (item->att_type == MAILIMAP_MSG_ATT_INTERNALDATE) {
        fetched->entry.date = seconds_of(item->att_data.att_internal_date);
        fetched->has_date = TRUE;
    } else if (item->att_type == MAILIMAP_MSG_ATT_BODY_SECTION) {
        fetched->text = item->att_data.att_body_section->sec_body_part;
        fetched->length = item->att_data.att_body_section->sec_length;
    }
}

/* A new array of Fetched, valid until the next command. A server may also send the flags of other
 * messages unasked, with or without their UIDs. */
static GArray *fetched_in_response(const WfImapSession *session)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(Fetched));
    for (clistiter *message = wf_clist_first(wf_imap_results(session)->rsp_fetch_list); message;
         message = message->next) {
        Fetched fetched = {0};
        for (clistiter *cell = wf_clist_first(((struct mailimap_msg_att *)message->data)->att_list);
             cell; cell = cell->next) {
            const struct mailimap_msg_att_item *item = cell->data;
            if (item->att_type == MAILIMAP_MSG_ATT_ITEM_STATIC) {
                take_static(&fetched, item->att_data.att_static);
            } else if (item->att_type == MAILIMAP_MSG_ATT_ITEM_DYNAMIC) {
                fetched.entry.flags = flags_of(item->att_data.att_dyn);
                fetched.has_flags = TRUE;
            }
        }
        if (fetched.entry.uid)
            g_array_append_val(all, fetched);
    }
    return all;
}

static GArray *fetch(WfImapSession *session, const char *set, const char *what, GError **error)
{
    return wf_imap_command(session, error, "UID FETCH %s %s", set, what)
               ? fetched_in_response(session)
               : NULL;
}

GHashTable *wf_imap_uids_in_response(const WfImapSession *session, gboolean deleted)
{
    g_autoptr(GArray) fetched = fetched_in_response(session);
    GHashTable *uids = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < fetched->len; i++) {
        const Fetched *one = &g_array_index(fetched, Fetched, i);
        /* A server may speak of a message twice, and then the later word counts. */
        if (one->has_flags && wf_imap_entry_is_live(&one->entry) != deleted)
            g_hash_table_add(uids, GUINT_TO_POINTER(one->entry.uid));
        else if (one->has_flags)
            g_hash_table_remove(uids, GUINT_TO_POINTER(one->entry.uid));
    }
    return uids;
}

static int compare_uids(const void *a, const void *b)
{
    guint32 first = ((const WfImapEntry *)a)->uid;
    guint32 second = ((const WfImapEntry *)b)->uid;
    return (first > second) - (first < second);
}

static WfImapEntry *find_uid(GArray *entries, guint32 uid)
{
    guint index;
    return g_array_binary_search(entries, &(WfImapEntry){.uid = uid}, compare_uids, &index)
               ? &g_array_index(entries, WfImapEntry, index)
               : NULL;
}

/* Takes the flags that `what` fetches. If they are those of `all` messages, the others are gone. */
static gboolean take_flags(WfImapListing *listing, WfImapSession *session, const char *what,
                           gboolean all, GError **error)
{
    g_autoptr(GArray) fetched = fetch(session, "1:*", what, error);
    if (!fetched)
        return FALSE;
    g_array_sort(fetched, compare_uids);
    GArray *entries =
        all ? g_array_new(FALSE, FALSE, sizeof(WfImapEntry)) : g_array_copy(listing->entries);
    guint32 end = all ? 0 : wf_imap_listing_end(listing);
    for (guint i = 0; i < fetched->len; i++) {
        const Fetched *one = &g_array_index(fetched, Fetched, i);
        const WfImapEntry *known = find_uid(listing->entries, one->entry.uid);
        WfImapEntry entry = known ? *known : (WfImapEntry){.uid = one->entry.uid};
        if (one->has_flags)
            entry.flags = one->entry.flags;
        listing->unsaved |= !known || known->flags != entry.flags;

        WfImapEntry *place = find_uid(entries, entry.uid);
        if (place)
            *place = entry;
        else if (entry.uid >= end)
            g_array_append_val(entries, entry);
        end = MAX(end, entry.uid + 1);
    }
    listing->unsaved |= entries->len != listing->entries->len;
    g_array_unref(listing->entries);
    listing->entries = entries;
    return TRUE;
}

gboolean wf_imap_listing_check(WfImapListing *listing, WfImapSession *session, GError **error)
{
    if (!wf_imap_select(session, listing->folder, FALSE, error))
        return FALSE;
    if (listing->uidvalidity != session->state.uidvalidity || session->state.exists == 0) {
        listing->unsaved |= listing->entries->len > 0;
        g_array_set_size(listing->entries, 0);
        listing->uidvalidity = session->state.uidvalidity;
        listing->modseq = 0;
    }
    /* A MODSEQ that has gone down means that the server was restored from a backup. */
    gboolean current = listing->modseq && listing->modseq <= session->state.modseq;
    if (current &&
        (listing->modseq != session->state.modseq || listing->uidnext != session->state.uidnext)) {
        g_autofree char *changed =
            g_strdup_printf("(UID FLAGS) (CHANGEDSINCE %" G_GUINT64_FORMAT ")", listing->modseq);
        if (!take_flags(listing, session, changed, FALSE, error))
            return FALSE;
    }
    /* CONDSTORE does not tell which messages have gone, but the count tells whether any have. */
    if (session->state.exists > 0 && (!current || listing->entries->len != session->state.exists) &&
        !take_flags(listing, session, "(UID FLAGS)", TRUE, error))
        return FALSE;
    listing->unsaved |= listing->modseq != session->state.modseq && session->state.exists > 0;
    listing->modseq = session->state.modseq;
    listing->uidnext = session->state.uidnext;
    return TRUE;
}

static void describe(WfImapEntry *entry, const Fetched *fetched)
{
    entry->date = fetched->entry.date;
    entry->size = fetched->entry.size;
    entry->described = TRUE;
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, (const guchar *)fetched->text, (gssize)fetched->length);
    g_checksum_update(checksum, (const guchar *)&(guint32){GUINT32_TO_BE(entry->size)},
                      sizeof entry->size);
    guint8 digest[32];
    g_checksum_get_digest(checksum, digest, &(gsize){sizeof digest});
    memcpy(entry->fingerprint, digest, sizeof entry->fingerprint);
}

static gboolean is_selected(const WfImapListing *listing, const WfImapSession *session)
{
    return g_strcmp0(session->folder, listing->folder) == 0 &&
           session->state.uidvalidity == listing->uidvalidity;
}

static gboolean describe_range(WfImapListing *listing, WfImapSession *session, guint32 first,
                               guint32 last, GError **error)
{
    g_autofree char *set = g_strdup_printf("%u:%u", first, last);
    g_autoptr(GArray) fetched = fetch(session, set, "(" DESCRIPTION ")", error);
    if (!fetched)
        return FALSE;
    for (guint i = 0; i < fetched->len; i++) {
        const Fetched *one = &g_array_index(fetched, Fetched, i);
        guint index;
        if (one->text && one->has_date &&
            g_array_binary_search(listing->entries, &one->entry, compare_uids, &index))
            describe(&g_array_index(listing->entries, WfImapEntry, index), one);
    }
    /* The server has no answer for a message that was removed meanwhile. */
    guint kept = 0;
    for (guint i = 0; i < listing->entries->len; i++) {
        WfImapEntry entry = g_array_index(listing->entries, WfImapEntry, i);
        if (entry.described || entry.uid > last)
            g_array_index(listing->entries, WfImapEntry, kept++) = entry;
    }
    g_array_set_size(listing->entries, kept);
    listing->unsaved = TRUE;
    return TRUE;
}

static guint first_undescribed(const GArray *entries)
{
    guint i = 0;
    while (i < entries->len && g_array_index(entries, WfImapEntry, i).described)
        i++;
    return i;
}

gboolean wf_imap_listing_describe(WfImapListing *listing, WfImapSession *session, guint *done,
                                  GError **error)
{
    if (!is_selected(listing, session) && !wf_imap_listing_check(listing, session, error))
        return FALSE;
    const GArray *entries = listing->entries;
    guint first = first_undescribed(entries);
    guint end = MIN(first + DESCRIBED_AT_ONCE, entries->len);
    if (first < end &&
        !describe_range(listing, session, g_array_index(entries, WfImapEntry, first).uid,
                        g_array_index(entries, WfImapEntry, end - 1).uid, error))
        return FALSE;
    *done = first_undescribed(entries);
    if (*done == entries->len)
        save(listing);
    return TRUE;
}

gboolean wf_imap_listing_update(WfImapListing *listing, WfImapSession *session, GError **error)
{
    if (!wf_imap_listing_check(listing, session, error))
        return FALSE;
    guint done;
    do
        if (!wf_imap_listing_describe(listing, session, &done, error))
            return FALSE;
    while (done < listing->entries->len);
    return TRUE;
}

static gboolean are_alike(const WfImapEntry *a, const WfImapEntry *b)
{
    return memcmp(a->fingerprint, b->fingerprint, sizeof a->fingerprint) == 0;
}

WfImapEntry *wf_imap_listing_find(const WfImapListing *listing, guint32 uidvalidity,
                                  const WfImapEntry *old)
{
    if (uidvalidity == listing->uidvalidity)
        return find_uid(listing->entries, old->uid);
    for (guint i = 0; i < listing->entries->len; i++)
        if (are_alike(&g_array_index(listing->entries, WfImapEntry, i), old))
            return &g_array_index(listing->entries, WfImapEntry, i);
    return NULL;
}

guint32 wf_imap_listing_take_alike(const WfImapListing *listing, guint32 lowest,
                                   const WfImapEntry *message, GHashTable *taken)
{
    for (guint i = listing->entries->len; i-- > 0;) {
        const WfImapEntry *copy = &g_array_index(listing->entries, WfImapEntry, i);
        if (copy->uid < lowest)
            break;
        if (wf_imap_entry_is_live(copy) && are_alike(copy, message) &&
            g_hash_table_add(taken, GUINT_TO_POINTER(copy->uid)))
            return copy->uid;
    }
    return 0;
}

gboolean wf_imap_select_for_change(WfImapSession *session, const WfImapListing *listing,
                                   GError **error)
{
    return wf_imap_select(session, listing->folder, TRUE, error) &&
           (session->state.uidvalidity == listing->uidvalidity ||
            wf_fail(error, WF_ERROR_BUSY, "the server has just renumbered the folder"));
}

guint32 wf_imap_listing_end(const WfImapListing *listing)
{
    const GArray *entries = listing->entries;
    return entries->len ? g_array_index(entries, WfImapEntry, entries->len - 1).uid + 1 : 1;
}

gboolean wf_imap_listing_read(WfImapListing *listing, WfImapSession *session, guint32 uidvalidity,
                              const GArray *entries, GPtrArray *texts, GError **error)
{
    if (!is_selected(listing, session) && !wf_imap_select(session, listing->folder, FALSE, error))
        return FALSE;
    if (!is_selected(listing, session) && !wf_imap_listing_update(listing, session, error))
        return FALSE;
    g_autoptr(GArray) uids = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL); /* by UID */
    gboolean huge = FALSE;
    for (guint i = 0; i < entries->len; i++) {
        const WfImapEntry *now =
            wf_imap_listing_find(listing, uidvalidity, &g_array_index(entries, WfImapEntry, i));
        if (now && g_hash_table_insert(places, GUINT_TO_POINTER(now->uid), &texts->pdata[i]))
            g_array_append_val(uids, now->uid);
        huge |= now && now->size > WF_MESSAGE_MAX;
    }
    if (uids->len == 0)
        return TRUE;
    g_autofree char *set = wf_imap_uid_set(uids);
    g_autofree char *start_only = g_strdup_printf("(UID BODY.PEEK[]<0.%d>)", WF_MESSAGE_MAX);
    g_autoptr(GArray) fetched = fetch(session, set, huge ? start_only : "(UID BODY.PEEK[])", error);
    for (guint i = 0; fetched && i < fetched->len; i++) {
        const Fetched *one = &g_array_index(fetched, Fetched, i);
        void **place = g_hash_table_lookup(places, GUINT_TO_POINTER(one->entry.uid));
        if (place && !*place && one->text && one->length > 0)
            *place = g_bytes_new(one->text, MIN(one->length, WF_MESSAGE_MAX));
    }
    return fetched != NULL;
}
