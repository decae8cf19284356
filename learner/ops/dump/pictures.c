/* The lines of a dump for the pool's pictures and for image concepts. */
#include "learner/ops/dump/section.h"

#include "learner/concept/protocol.h"
#include "learner/error.h"
#include "learner/image/records.h"

static const char *const side_names[] = {"yes", "no", "dropped"};

static json_t *dump_picture(WfSnapshot *snapshot, WfSlice key, WfSlice value)
{
    g_autoptr(WfPoolPicture) picture = wf_picture_decode(snapshot->txn, key, value);
    WfDescriptor descriptor;
    if (!picture || !wf_picture_descriptor(snapshot->txn, &picture->id, &descriptor))
        return NULL;
    WfSlice jpeg = {0};
    wf_txn_get(snapshot->txn, WF_TABLE_THUMBNAILS, key, &jpeg);
    g_autofree char *bins = g_base64_encode(descriptor.bins, sizeof descriptor);
    g_autofree char *thumbnail = g_base64_encode(jpeg.data, jpeg.size);
    return json_pack("{so ss ss so sI sI ss ss}", "id", wf_dump_id(&picture->id), "file",
                     picture->file, "name", picture->name, "message",
                     picture->from_mail ? wf_dump_id(&picture->message) : json_null(), "width",
                     (json_int_t)picture->width, "height", (json_int_t)picture->height,
                     "descriptor", bins, "thumbnail", thumbnail);
}

static gboolean restore_picture(WfSnapshot *snapshot, json_t *line, GError **error)
{
    WfPoolPicture picture = {0};
    const char *id;
    const char *bins;
    const char *thumbnail;
    json_t *message;
    json_int_t width;
    json_int_t height;
    if (!wf_dump_unpack(line, error, "{ss ss ss so sI sI ss ss}", "id", &id, "file", &picture.file,
                        "name", &picture.name, "message", &message, "width", &width, "height",
                        &height, "descriptor", &bins, "thumbnail", &thumbnail) ||
        !wf_restore_id(id, &picture.id, error))
        return FALSE;
    picture.width = CLAMP(width, 0, G_MAXINT32);
    picture.height = CLAMP(height, 0, G_MAXINT32);
    picture.from_mail = json_is_string(message);
    if (picture.from_mail && !wf_restore_id(json_string_value(message), &picture.message, error))
        return FALSE;

    gsize bins_size;
    gsize jpeg_size;
    g_autofree void *descriptor = g_base64_decode(bins, &bins_size);
    g_autofree void *jpeg = g_base64_decode(thumbnail, &jpeg_size);
    if (bins_size != sizeof(WfDescriptor) || jpeg_size > WF_THUMBNAIL_BYTES_MAX)
        return wf_fail(error, WF_ERROR_DATA, "the descriptor or thumbnail has the wrong length");
    if (!picture.from_mail || !wf_message_is_forgotten(snapshot->txn, &picture.message))
        wf_picture_put(snapshot->txn, &picture, descriptor, (WfSlice){jpeg, jpeg_size});
    return TRUE;
}

const WfSection wf_section_picture = {"picture", WF_TABLE_PICTURES, dump_picture, restore_picture};

static json_t *dump_removed(WfSnapshot *snapshot, WfSlice key, G_GNUC_UNUSED WfSlice value)
{
    WfId id;
    if (!wf_txn_unpack(snapshot->txn, key, &id, sizeof id))
        return NULL;
    return json_pack("{so}", "id", wf_dump_id(&id));
}

static gboolean restore_removed(WfSnapshot *snapshot, json_t *line, GError **error)
{
    const char *hex;
    WfId id;
    if (!wf_dump_unpack(line, error, "{ss}", "id", &hex) || !wf_restore_id(hex, &id, error))
        return FALSE;
    wf_txn_put(snapshot->txn, WF_TABLE_REMOVED_PICTURES, WF_SLICE(id), wf_slice_text(""));
    return TRUE;
}

const WfSection wf_section_removed_picture = {"removed_picture", WF_TABLE_REMOVED_PICTURES,
                                              dump_removed, restore_removed};

static json_t *dump_concept(WfSnapshot *snapshot, WfSlice key, G_GNUC_UNUSED WfSlice value)
{
    g_autofree char *name = g_strndup(key.data, key.size);
    g_autoptr(WfTeaching) teaching = wf_teaching_get(snapshot->txn, name);
    if (!teaching)
        return NULL;
    json_t *examples = json_array();
    for (guint i = 0; i < teaching->tags->len; i++) {
        const WfTag *tag = &g_array_index(teaching->tags, WfTag, i);
        json_array_append_new(examples, json_pack("{si ss so}", "step", (int)tag->step, "side",
                                                  side_names[tag->side], "picture",
                                                  wf_dump_id(&tag->picture)));
    }
    return json_pack("{ss ss si so}", "name", name, "scorer", wf_scorer_name(teaching->scorer),
                     "strictness", (int)teaching->strictness, "examples", examples);
}

static gboolean restore_tag(WfTxn *txn, json_t *example, WfTeaching *teaching, GError **error)
{
    json_int_t step;
    const char *side;
    const char *id;
    WfTag tag;
    if (!wf_dump_unpack(example, error, "{sI ss ss}", "step", &step, "side", &side, "picture",
                        &id) ||
        !wf_restore_id(id, &tag.picture, error))
        return FALSE;
    if (step < MAX(wf_teaching_steps(teaching), 1) || step > G_MAXINT32)
        return wf_fail(error, WF_ERROR_DATA, "the steps are out of order");
    tag.step = step;
    for (tag.side = 0; tag.side < G_N_ELEMENTS(side_names); tag.side++) {
        if (!g_str_equal(side, side_names[tag.side]))
            continue;
        if (wf_txn_get(txn, WF_TABLE_PICTURES, WF_SLICE(tag.picture), NULL))
            g_array_append_val(teaching->tags, tag);
        return TRUE;
    }
    return wf_fail(error, WF_ERROR_DATA, "\"%s\" is no side", side);
}

static gboolean restore_concept(WfSnapshot *snapshot, json_t *line, GError **error)
{
    const char *typed;
    const char *scorer;
    json_int_t strictness;
    json_t *examples;
    if (!wf_dump_unpack(line, error, "{ss ss sI so}", "name", &typed, "scorer", &scorer,
                        "strictness", &strictness, "examples", &examples) ||
        !wf_strictness_check(strictness, error))
        return FALSE;
    g_autofree char *name = wf_concept_name_clean(typed, error);
    g_autoptr(WfTeaching) teaching = name ? wf_teaching_new(name) : NULL;
    if (!teaching || !wf_scorer_from_name(scorer, &teaching->scorer, error))
        return FALSE;
    teaching->strictness = strictness;
    for (gsize i = 0; i < json_array_size(examples); i++)
        if (!restore_tag(snapshot->txn, json_array_get(examples, i), teaching, error))
            return FALSE;
    return wf_teaching_put(snapshot->txn, teaching, error);
}

const WfSection wf_section_concept = {"concept", WF_TABLE_CONCEPTS, dump_concept, restore_concept};
