#include "learner/ops/sort/move-record.h"

/* A record starts with these bytes. One of release 0.1 starts with a time, or with a flag. */
#define MAGIC "moves/2\n"

#define ENTRY_TYPE "(sayayaysxuuydsyud)"
#define ENTRY_FORMAT "(s^ay^ay^aysxuuydsyud)"
#define RECORD_TYPE "(xaymsaaya" ENTRY_TYPE "bbbm" WF_INSTRUCTIONS_TYPE ")"

#define OLD_ENTRY_FORMAT "(&s^ay^&ay^ay^&ayudyud)"
#define OLD_RECORD_TYPE "(xa(sayayayayudyud))"

static void clear_entry(void *data)
{
    WfMoveEntry *entry = data;
    g_free(entry->from);
    g_free(entry->to);
    g_free(entry->path);
    g_free(entry->reason);
}

static GArray *entries_new(void)
{
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(WfMoveEntry));
    g_array_set_clear_func(entries, clear_entry);
    return entries;
}

WfMoveRecord *wf_move_record_new(const char *source)
{
    WfMoveRecord *record = g_new(WfMoveRecord, 1);
    *record = (WfMoveRecord){.time = g_get_real_time(),
                             .source = g_strdup(source),
                             .created = g_ptr_array_new_with_free_func(g_free),
                             .entries = entries_new()};
    return record;
}

void wf_move_record_free(WfMoveRecord *record)
{
    if (!record)
        return;
    g_free(record->source);
    g_free(record->description);
    g_ptr_array_unref(record->created);
    g_array_unref(record->entries);
    g_clear_pointer(&record->instructions, g_variant_unref);
    g_free(record);
}

WfMoveEntry *wf_move_record_add(WfMoveRecord *record, const WfId *id, const WfSourceMove *move)
{
    WfMoveEntry entry = {.id = *id,
                         .from = g_strdup(move->message->folder->path),
                         .to = g_strdup(move->to->path),
                         .path = g_strdup(move->message->path),
                         .modified = move->message->modified,
                         .folder = WF_NO_FOLDER,
                         .old_folder = WF_NO_FOLDER,
                         .delivered_folder = WF_NO_FOLDER};
    memcpy(entry.key, move->message->key, sizeof entry.key);
    g_array_append_val(record->entries, entry);
    return &g_array_index(record->entries, WfMoveEntry, record->entries->len - 1);
}

void wf_move_record_filter(WfMoveRecord *record, const gboolean *keep)
{
    g_autoptr(GArray) all = record->entries;
    record->entries = entries_new();
    for (guint i = 0; i < all->len; i++) {
        if (keep[i]) {
            g_array_append_val(record->entries, g_array_index(all, WfMoveEntry, i));
            g_array_index(all, WfMoveEntry, i) = (WfMoveEntry){0};
        }
    }
}

GBytes *wf_move_record_encode(const WfMoveRecord *record, gboolean with_reasons)
{
    GVariantBuilder list;
    g_variant_builder_init(&list, G_VARIANT_TYPE("a" ENTRY_TYPE));
    for (guint i = 0; i < record->entries->len; i++) {
        const WfMoveEntry *entry = &g_array_index(record->entries, WfMoveEntry, i);
        g_autofree char *id = wf_id_to_hex(&entry->id);
        g_autofree char *key = wf_id_to_hex((const WfId *)entry->key);
        g_variant_builder_add(&list, ENTRY_FORMAT, id, entry->from, entry->to, entry->path, key,
                              entry->modified, entry->folder, entry->old_folder, entry->basis,
                              entry->confidence, with_reasons && entry->reason ? entry->reason : "",
                              entry->delivered_status, entry->delivered_folder,
                              entry->delivered_confidence);
    }
    GVariant *created = g_variant_new_bytestring_array((const char *const *)record->created->pdata,
                                                       record->created->len);
    g_autoptr(GVariant) whole = g_variant_ref_sink(g_variant_new(
        "(x^ayms@aaya" ENTRY_TYPE "bbbm@" WF_INSTRUCTIONS_TYPE ")", record->time, record->source,
        record->description, created, &list, record->unasked, record->undoing, record->settled,
        with_reasons ? record->instructions : NULL));
    GString *bytes = g_string_new(MAGIC);
    g_string_append_len(bytes, g_variant_get_data(whole), (gssize)g_variant_get_size(whole));
    return g_string_free_to_bytes(bytes);
}

static GVariant *parse(GBytes *bytes, gsize skipped, const char *type)
{
    gsize size;
    const char *data = g_bytes_get_data(bytes, &size);
    return wf_slice_record((WfSlice){data + skipped, size - skipped}, type);
}

static gboolean is_present_form(GBytes *bytes)
{
    return g_bytes_get_size(bytes) >= strlen(MAGIC) &&
           memcmp(g_bytes_get_data(bytes, NULL), MAGIC, strlen(MAGIC)) == 0;
}

static WfMoveRecord *decode(GBytes *bytes)
{
    g_autoptr(GVariant) whole = parse(bytes, strlen(MAGIC), RECORD_TYPE);
    WfMoveRecord *record = wf_move_record_new(NULL);
    g_autofree const char **created = NULL;
    g_autoptr(GVariantIter) list = NULL;
    g_variant_get(whole, "(x^ayms^a&aya" ENTRY_TYPE "bbbm@" WF_INSTRUCTIONS_TYPE ")", &record->time,
                  &record->source, &record->description, &created, &list, &record->unasked,
                  &record->undoing, &record->settled, &record->instructions);
    for (const char **path = created; *path; path++)
        g_ptr_array_add(record->created, g_strdup(*path));
    for (;;) {
        WfMoveEntry entry = {0};
        g_autofree char *id = NULL;
        g_autofree char *key = NULL;
        guint8 basis;
        guint8 status;
        if (!g_variant_iter_next(list, ENTRY_FORMAT, &id, &entry.from, &entry.to, &entry.path, &key,
                                 &entry.modified, &entry.folder, &entry.old_folder, &basis,
                                 &entry.confidence, &entry.reason, &status, &entry.delivered_folder,
                                 &entry.delivered_confidence))
            return record;
        wf_id_from_hex(id, &entry.id);
        wf_id_from_hex(key, (WfId *)entry.key);
        entry.basis = MIN(basis, WF_BASIS_CORRECTED);
        entry.delivered_status = MIN(status, WF_STATUS_FILE);
        g_array_append_val(record->entries, entry);
    }
}

/* Shortens `directory` until `path` lies within it. */
static void widen(char *directory, const char *path)
{
    for (char *end = strchr(directory, '\0'); end > directory; end = strrchr(directory, '/')) {
        *end = '\0';
        if (g_str_has_prefix(path, directory) && strchr("/", path[end - directory]))
            return;
    }
}

/* Release 0.1 moved mail only out of a Maildir's inbox, and noted just the two directories. */
static WfMoveRecord *decode_old(GVariant *whole)
{
    WfMoveRecord *record = wf_move_record_new(NULL);
    g_autoptr(GVariantIter) list = NULL;
    g_variant_get(whole, OLD_RECORD_TYPE, &record->time, &list);
    WfMoveEntry entry = {
        .modified = WF_TIME_UNKNOWN, .old_folder = WF_INBOX_ID, .basis = WF_BASIS_FILED};
    const char *id;
    const char *stem;
    guint8 status;
    while (g_variant_iter_next(list, OLD_ENTRY_FORMAT, &id, &entry.from, &stem, &entry.to, NULL,
                               &entry.folder, &entry.confidence, &status, &entry.delivered_folder,
                               &entry.delivered_confidence)) {
        wf_id_from_hex(id, &entry.id);
        entry.path = g_strconcat(entry.from, "/cur/", stem, NULL);
        entry.delivered_status = MIN(status, WF_STATUS_FILE);
        g_array_append_val(record->entries, entry);
        if (!record->source)
            record->source = g_strdup(entry.from);
        widen(record->source, entry.from);
        widen(record->source, entry.to);
    }
    if (!record->source)
        record->source = g_strdup("");
    return record;
}

WfMoveRecord *wf_move_record_decode(GBytes *bytes)
{
    if (is_present_form(bytes))
        return decode(bytes);
    g_autoptr(GVariant) whole = parse(bytes, 0, OLD_RECORD_TYPE);
    return decode_old(whole);
}

WfMoveRecord *wf_move_record_decode_open(GBytes *bytes)
{
    if (is_present_form(bytes))
        return decode(bytes);
    g_autoptr(GVariant) open = parse(bytes, 0, "(b" OLD_RECORD_TYPE ")");
    g_autoptr(GVariant) whole = g_variant_get_child_value(open, 1);
    WfMoveRecord *record = decode_old(whole);
    g_variant_get_child(open, 0, "b", &record->undoing);
    return record;
}
