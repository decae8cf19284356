/* A message's line in a dump: its example, with its digest inside. */
#include "learner/ops/dump/section.h"

#include "learner/error.h"

static const char *const reading_names[] = {"unknown", "unread", "read"};
static const char *const status_names[] = {"none", "inbox", "suggest", "file"};

typedef struct {
    const char *name;
    gsize offset;
    gboolean is_list;
    gboolean only_if_complete;
} Field;

#define FIELD(name) #name, offsetof(WfDigest, name)

static const Field fields[] = {
    {FIELD(message_id), FALSE, FALSE},
    {FIELD(from), FALSE, FALSE},
    {FIELD(from_name), FALSE, FALSE},
    {FIELD(list), FALSE, FALSE},
    {FIELD(subject), FALSE, FALSE},
    {FIELD(text), FALSE, FALSE},
    {"reason", offsetof(WfDigest, delivered_reason), FALSE, FALSE},
    {FIELD(recipients), TRUE, FALSE},
    {FIELD(references), TRUE, FALSE},
    {FIELD(link_hosts), TRUE, FALSE},
    {FIELD(headers), TRUE, TRUE},
    {FIELD(author), FALSE, TRUE},
    {FIELD(author_name), FALSE, TRUE},
    {FIELD(aliases), TRUE, TRUE},
    {FIELD(authentication_results), TRUE, TRUE},
};

static json_t *dump_documents(const WfDigest *digest)
{
    json_t *documents = json_array();
    for (guint i = 0; i < digest->documents->len; i++) {
        const WfDocumentPart *part = &g_array_index(digest->documents, WfDocumentPart, i);
        json_array_append_new(documents,
                              json_pack("{ss ss ss si si}", "name", part->name, "kind",
                                        wf_document_kind_names[part->kind], "outcome",
                                        wf_document_outcome_names[part->outcome], "start",
                                        (int)part->start, "end", (int)part->end));
    }
    return documents;
}

static json_t *dump_field(const WfDigest *digest, const Field *field)
{
    if (!field->is_list)
        return json_string(G_STRUCT_MEMBER(char *, digest, field->offset));
    return wf_dump_texts(G_STRUCT_MEMBER(GStrv, digest, field->offset));
}

static json_t *dump_digest(const WfDigest *digest)
{
    json_t *object = json_object();
    for (guint i = 0; i < G_N_ELEMENTS(fields); i++)
        if (!digest->incomplete || !fields[i].only_if_complete)
            json_object_set_new(object, fields[i].name, dump_field(digest, &fields[i]));
    json_t *attachments = json_array();
    for (guint i = 0; i < digest->attachments->len; i++) {
        const WfAttachment *part = &g_array_index(digest->attachments, WfAttachment, i);
        json_array_append_new(attachments,
                              json_pack("{ssss}", "name", part->name, "type", part->type));
    }
    json_t *pictures = json_array();
    for (guint i = 0; i < digest->pictures->len; i++) {
        const WfPicture *part = &g_array_index(digest->pictures, WfPicture, i);
        json_array_append_new(pictures,
                              json_pack("{sssi}", "name", part->name, "part", (int)part->part));
    }
    json_object_set_new(object, "attachments", attachments);
    json_object_set_new(object, "pictures", pictures);
    if (digest->documents->len > 0)
        json_object_set_new(object, "documents", dump_documents(digest));
    return object;
}

static json_t *dump_message(WfSnapshot *snapshot, WfSlice key, WfSlice value)
{
    WfId id;
    if (!wf_txn_unpack(snapshot->txn, key, &id, sizeof id))
        return NULL;
    g_autoptr(WfDigest) digest = wf_digest_get(snapshot->txn, &id);
    if (!digest) {
        wf_txn_damaged(snapshot->txn, "a message");
        return NULL;
    }
    g_autoptr(WfExample) example = wf_example_decode(&id, value);
    json_t *places = json_array();
    json_t *sources = json_array();
    for (guint i = 0; i < example->places->len; i++) {
        const WfPlace *place = &g_array_index(example->places, WfPlace, i);
        json_array_append_new(places, wf_dump_folder(snapshot, place->folder));
        json_array_append_new(sources, wf_dump_hash(place->source));
    }
    const WfLabel *label = &example->label;
    json_t *label_object =
        json_pack("{so ss sI so}", "folder", wf_dump_folder(snapshot, label->folder), "basis",
                  wf_basis_name(label->basis), "acted", (json_int_t)label->acted, "taken_from",
                  wf_dump_folder(snapshot, label->taken_from));
    json_t *delivered = json_pack("{ss so sf}", "status", status_names[example->delivered_status],
                                  "folder", wf_dump_folder(snapshot, example->delivered_folder),
                                  "confidence", example->delivered_confidence);
    return json_pack("{so sI so so so so ss sb sI sb so so}", "id", wf_dump_id(&id), "arrived",
                     (json_int_t)example->arrived, "label", label_object, "lies_in", places,
                     "sources", sources, "copied_to", wf_dump_folder(snapshot, example->copied_to),
                     "reading", reading_names[example->reading], "accepted", example->accepted,
                     "left", (json_int_t)example->left, "expired", example->expired, "delivered",
                     delivered, "digest", dump_digest(digest));
}

static gboolean restore_text(json_t *value, const char *name, char **text, GError **error)
{
    if (!json_is_string(value) || json_string_length(value) > WF_DIGEST_TEXT_MAX)
        return wf_fail(error, WF_ERROR_DATA, "\"%s\" is missing, too long or not text", name);
    g_free(*text);
    *text = g_strdup(json_string_value(value));
    return TRUE;
}

static gboolean restore_list(json_t *array, const char *name, GStrv *list, GError **error)
{
    if (!json_is_array(array))
        return wf_fail(error, WF_ERROR_DATA, "\"%s\" is missing or not a list", name);
    g_strfreev(*list);
    *list = g_new0(char *, json_array_size(array) + 1);
    for (gsize i = 0; i < json_array_size(array); i++)
        if (!restore_text(json_array_get(array, i), name, *list + i, error))
            return FALSE;
    return TRUE;
}

static gboolean restore_parts(json_t *object, WfDigest *digest, GError **error)
{
    json_t *attachments;
    json_t *pictures;
    const char *name;
    if (!wf_dump_unpack(object, error, "{soso}", "attachments", &attachments, "pictures",
                        &pictures))
        return FALSE;
    for (gsize i = 0; i < json_array_size(attachments); i++) {
        const char *type;
        if (!wf_dump_unpack(json_array_get(attachments, i), error, "{ssss}", "name", &name, "type",
                            &type))
            return FALSE;
        WfAttachment attachment = {g_strdup(name), g_strdup(type)};
        g_array_append_val(digest->attachments, attachment);
    }
    for (gsize i = 0; i < json_array_size(pictures); i++) {
        int part;
        if (!wf_dump_unpack(json_array_get(pictures, i), error, "{sssi}", "name", &name, "part",
                            &part))
            return FALSE;
        WfPicture picture = {.name = g_strdup(name), .part = (guint32)part};
        g_array_append_val(digest->pictures, picture);
    }
    return TRUE;
}

static guint32 number_of(const char *name, const char *const *names)
{
    guint32 number = 0;
    while (names[number] && !g_str_equal(names[number], name))
        number++;
    return number;
}

static gboolean restore_documents(json_t *documents, WfDigest *digest, GError **error)
{
    for (gsize i = 0; i < json_array_size(documents); i++) {
        const char *name, *kind, *outcome;
        int start, end;
        if (!wf_dump_unpack(json_array_get(documents, i), error, "{ss ss ss si si}", "name", &name,
                            "kind", &kind, "outcome", &outcome, "start", &start, "end", &end))
            return FALSE;
        wf_digest_add_document(digest, name, number_of(kind, wf_document_kind_names),
                               number_of(outcome, wf_document_outcome_names), start, end);
    }
    return TRUE;
}

static gboolean restore_digest(json_t *object, WfDigest *digest, GError **error)
{
    digest->incomplete = !json_object_get(object, "headers");
    for (const Field *field = fields; field < fields + G_N_ELEMENTS(fields); field++) {
        if (digest->incomplete && field->only_if_complete)
            continue;
        json_t *value = json_object_get(object, field->name);
        void *member = G_STRUCT_MEMBER_P(digest, field->offset);
        if (!(field->is_list ? restore_list(value, field->name, member, error)
                             : restore_text(value, field->name, member, error)))
            return FALSE;
    }
    return restore_parts(object, digest, error) &&
           restore_documents(json_object_get(object, "documents"), digest, error);
}

static gboolean restore_label(const WfSnapshot *snapshot, json_t *object, WfLabel *label,
                              GError **error)
{
    json_t *folder;
    json_t *taken_from;
    const char *basis;
    json_int_t acted;
    if (!wf_dump_unpack(object, error, "{so ss sI so}", "folder", &folder, "basis", &basis, "acted",
                        &acted, "taken_from", &taken_from) ||
        !wf_restore_folder(snapshot, folder, &label->folder, error) ||
        !wf_restore_folder(snapshot, taken_from, &label->taken_from, error))
        return FALSE;
    label->acted = acted;
    for (label->basis = WF_BASIS_NONE; label->basis <= WF_BASIS_CORRECTED; label->basis++)
        if (g_str_equal(basis, wf_basis_name(label->basis)))
            return TRUE;
    return wf_fail(error, WF_ERROR_DATA, "\"%s\" is no basis for a label", basis);
}

static gboolean restore_delivery(const WfSnapshot *snapshot, json_t *object, WfExample *example,
                                 GError **error)
{
    const char *status;
    json_t *folder;
    if (!wf_dump_unpack(object, error, "{ss so sF}", "status", &status, "folder", &folder,
                        "confidence", &example->delivered_confidence) ||
        !wf_restore_folder(snapshot, folder, &example->delivered_folder, error))
        return FALSE;
    for (WfStatus known = 0; known < G_N_ELEMENTS(status_names); known++) {
        example->delivered_status = known;
        if (g_str_equal(status, status_names[known]))
            return TRUE;
    }
    return wf_fail(error, WF_ERROR_DATA, "\"%s\" is no status", status);
}

/* A dump of format 1 has only the names of the folders. */
static gboolean restore_places(const WfSnapshot *snapshot, json_t *line, json_t *names,
                               WfExample *example, GError **error)
{
    json_t *sources = NULL;
    json_t *copied_to = json_null();
    const char *reading = reading_names[WF_READING_UNKNOWN];
    if (!wf_dump_unpack(line, error, "{s?o s?o s?s s?b}", "sources", &sources, "copied_to",
                        &copied_to, "reading", &reading, "accepted", &example->accepted) ||
        !wf_restore_folder(snapshot, copied_to, &example->copied_to, error))
        return FALSE;
    for (gsize i = 0; i < json_array_size(names); i++) {
        WfPlace place = {0};
        json_t *source = json_array_get(sources, i);
        if (!wf_restore_folder(snapshot, json_array_get(names, i), &place.folder, error) ||
            (source && !wf_restore_hash(source, &place.source, error)))
            return FALSE;
        g_array_append_val(example->places, place);
    }
    for (WfReading known = 0; known < G_N_ELEMENTS(reading_names); known++) {
        example->reading = known;
        if (g_str_equal(reading, reading_names[known]))
            return TRUE;
    }
    return wf_fail(error, WF_ERROR_DATA, "\"%s\" is not read, unread or unknown", reading);
}

static gboolean restore_message(WfSnapshot *snapshot, json_t *line, GError **error)
{
    g_autoptr(WfDigest) digest = wf_digest_new();
    const char *hex;
    json_int_t arrived;
    json_int_t left;
    int expired;
    json_t *label;
    json_t *places;
    json_t *delivered;
    json_t *digest_object;
    if (!wf_dump_unpack(line, error, "{ss sI so so sI sb so so}", "id", &hex, "arrived", &arrived,
                        "label", &label, "lies_in", &places, "left", &left, "expired", &expired,
                        "delivered", &delivered, "digest", &digest_object) ||
        !wf_restore_id(hex, &digest->id, error))
        return FALSE;

    g_autoptr(WfExample) example = wf_example_new(&digest->id);
    example->arrived = digest->arrived = wf_time_clamp(arrived);
    example->left = wf_time_clamp(left);
    example->expired = expired;
    if (!restore_digest(digest_object, digest, error) ||
        !restore_label(snapshot, label, &example->label, error) ||
        !restore_delivery(snapshot, delivered, example, error) ||
        !restore_places(snapshot, line, places, example, error))
        return FALSE;
    if (!wf_message_is_forgotten(snapshot->txn, &digest->id)) {
        wf_digest_put(snapshot->txn, digest);
        wf_example_put(snapshot->txn, example);
    }
    return TRUE;
}

const WfSection wf_section_message = {"message", WF_TABLE_EXAMPLES, dump_message, restore_message};
