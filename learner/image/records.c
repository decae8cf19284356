#include "learner/image/records.h"

#include "learner/base/fold.h"
#include "learner/error.h"
#include "learner/similar.h"

/* A picture's record is its descriptor and then: file, name, message, width and height. */
#define PICTURE_TYPE "(ssayuu)"

/* Scorer, strictness and the bytes of the tags. */
#define TEACHING_TYPE "(uuay)"

static GVariant *new_bytes(const void *bytes, gsize size)
{
    return g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, bytes, size, 1);
}

static gboolean is_picture(WfTxn *txn, WfSlice value)
{
    if (value.size <= sizeof(WfDescriptor))
        wf_txn_damaged(txn, "a picture");
    return value.size > sizeof(WfDescriptor);
}

void wf_pool_picture_free(WfPoolPicture *picture)
{
    if (!picture)
        return;
    g_free(picture->file);
    g_free(picture->name);
    g_free(picture);
}

GPtrArray *wf_pool_pictures_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)wf_pool_picture_free);
}

WfPoolPicture *wf_picture_decode(WfTxn *txn, WfSlice key, WfSlice value)
{
    WfId id;
    if (!wf_txn_unpack(txn, key, &id, sizeof id) || !is_picture(txn, value))
        return NULL;
    WfSlice rest = {(const WfDescriptor *)value.data + 1, value.size - sizeof(WfDescriptor)};
    g_autoptr(GVariant) record = wf_slice_record(rest, PICTURE_TYPE);
    g_autoptr(GVariant) message = NULL;
    WfPoolPicture *picture = g_new0(WfPoolPicture, 1);
    picture->id = id;
    g_variant_get(record, "(ss@ayuu)", &picture->file, &picture->name, &message, &picture->width,
                  &picture->height);
    picture->from_mail = g_variant_get_size(message) == sizeof picture->message;
    if (picture->from_mail)
        g_variant_store(message, &picture->message);
    return picture;
}

WfPoolPicture *wf_picture_get(WfTxn *txn, const WfId *id)
{
    WfSlice value;
    if (!wf_txn_get(txn, WF_TABLE_PICTURES, WF_SLICE(*id), &value))
        return NULL;
    return wf_picture_decode(txn, WF_SLICE(*id), value);
}

gboolean wf_picture_descriptor(WfTxn *txn, const WfId *id, WfDescriptor *descriptor)
{
    WfSlice value;
    if (!wf_txn_get(txn, WF_TABLE_PICTURES, WF_SLICE(*id), &value) || !is_picture(txn, value))
        return FALSE;
    memcpy(descriptor, value.data, sizeof *descriptor);
    return TRUE;
}

void wf_picture_put(WfTxn *txn, const WfPoolPicture *picture, const WfDescriptor *descriptor,
                    WfSlice thumbnail)
{
    GVariant *message = new_bytes(&picture->message, picture->from_mail ? sizeof(WfId) : 0);
    g_autoptr(GVariant) record = g_variant_ref_sink(g_variant_new(
        "(ss@ayuu)", picture->file, picture->name, message, picture->width, picture->height));
    g_autoptr(GByteArray) value = g_byte_array_new();
    g_byte_array_append(value, descriptor->bins, sizeof *descriptor);
    g_byte_array_append(value, g_variant_get_data(record), g_variant_get_size(record));
    wf_txn_put(txn, WF_TABLE_PICTURES, WF_SLICE(picture->id), (WfSlice){value->data, value->len});
    wf_txn_put(txn, WF_TABLE_THUMBNAILS, WF_SLICE(picture->id), thumbnail);
}

GPtrArray *wf_pictures_all(WfTxn *txn)
{
    GPtrArray *pictures = wf_pool_pictures_new();
    g_autoptr(WfCursor) cursor = wf_cursor_new(txn, WF_TABLE_PICTURES);
    WfSlice key;
    WfSlice value;
    while (wf_cursor_next(cursor, &key, &value)) {
        WfPoolPicture *picture = wf_picture_decode(txn, key, value);
        if (picture)
            g_ptr_array_add(pictures, picture);
    }
    return pictures;
}

GArray *wf_table_ids(WfTxn *txn, WfTable table)
{
    GArray *ids = g_array_new(FALSE, FALSE, sizeof(WfId));
    g_autoptr(WfCursor) cursor = wf_cursor_new(txn, table);
    WfSlice key;
    WfId id;
    while (wf_cursor_next(cursor, &key, NULL) && wf_txn_unpack(txn, key, &id, sizeof id))
        g_array_append_val(ids, id);
    return ids;
}

void wf_pictures_delete(WfTxn *txn, const GArray *ids)
{
    for (guint i = 0; i < ids->len; i++) {
        wf_txn_delete(txn, WF_TABLE_PICTURES, WF_SLICE(g_array_index(ids, WfId, i)));
        wf_txn_delete(txn, WF_TABLE_THUMBNAILS, WF_SLICE(g_array_index(ids, WfId, i)));
    }
    /* Reading a concept drops the tags of pictures that are gone. */
    g_auto(GStrv) names = wf_concept_names(txn);
    for (char **name = names; *name; name++) {
        g_autoptr(WfTeaching) teaching = wf_teaching_get(txn, *name);
        if (teaching)
            wf_teaching_put(txn, teaching, NULL);
    }
}

WfTeaching *wf_teaching_new(const char *name)
{
    WfTeaching *teaching = g_new(WfTeaching, 1);
    *teaching = (WfTeaching){g_strdup(name), WF_SCORER_KERNEL, WF_STRICTNESS_DEFAULT,
                             g_array_new(FALSE, FALSE, sizeof(WfTag))};
    return teaching;
}

void wf_teaching_free(WfTeaching *teaching)
{
    g_free(teaching->name);
    g_array_unref(teaching->tags);
    g_free(teaching);
}

char *wf_concept_name_clean(const char *typed, GError **error)
{
    g_autofree char *name = g_utf8_validate(typed, -1, NULL) ? wf_fold_name(typed) : NULL;
    if (name && *name && *name != '-' && g_utf8_strlen(name, -1) <= WF_CONCEPT_NAME_MAX)
        return g_steal_pointer(&name);
    wf_fail(error, WF_ERROR_USAGE,
            "a concept's name is 1 to %d characters of UTF-8, not starting with -",
            WF_CONCEPT_NAME_MAX);
    return NULL;
}

gboolean wf_strictness_check(gint64 strictness, GError **error)
{
    return (strictness >= 1 && strictness <= 99) ||
           wf_fail(error, WF_ERROR_USAGE, "strictness is a number from 1 to 99");
}

GStrv wf_concept_names(WfTxn *txn)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_autoptr(WfCursor) cursor = wf_cursor_new(txn, WF_TABLE_CONCEPTS);
    WfSlice key;
    while (wf_cursor_next(cursor, &key, NULL)) {
        g_autofree char *name = g_utf8_make_valid(key.data, (gssize)key.size);
        g_strv_builder_add(names, name);
    }
    return g_strv_builder_end(names);
}

WfTeaching *wf_teaching_get(WfTxn *txn, const char *name)
{
    g_autoptr(GVariant) record =
        wf_txn_get_record(txn, WF_TABLE_CONCEPTS, wf_slice_text(name), TEACHING_TYPE);
    if (!record)
        return NULL;
    g_autoptr(GVariant) tags = NULL;
    guint32 scorer;
    WfTeaching *teaching = wf_teaching_new(name);
    g_variant_get(record, "(uu@ay)", &scorer, &teaching->strictness, &tags);
    teaching->scorer = MIN(scorer, WF_SCORERS - 1);
    for (gsize i = 0; i < g_variant_get_size(tags) / sizeof(WfTag); i++) {
        WfTag tag;
        memcpy(&tag, (const char *)g_variant_get_data(tags) + i * sizeof tag, sizeof tag);
        if (tag.side > WF_SIDE_UNKNOWN)
            wf_txn_damaged(txn, "a concept");
        else if (wf_txn_get(txn, WF_TABLE_PICTURES, WF_SLICE(tag.picture), NULL))
            g_array_append_val(teaching->tags, tag);
    }
    return teaching;
}

WfTeaching *wf_teaching_find(WfTxn *txn, const char *typed, GError **error)
{
    g_autofree char *name = wf_concept_name_clean(typed, error);
    WfTeaching *teaching = name ? wf_teaching_get(txn, name) : NULL;
    if (!name || teaching)
        return teaching;
    g_auto(GStrv) names = wf_concept_names(txn);
    const char *near = wf_similar_name(name, (const char *const *)names);
    if (near)
        wf_fail(error, WF_ERROR_USAGE, "there is no concept \"%s\"; did you mean \"%s\"?", name,
                near);
    else
        wf_fail_hint(error, WF_ERROR_USAGE, "\"whyfolder concept teach\" makes one",
                     "there is no concept \"%s\"", name);
    return NULL;
}

WfTeaching *wf_teaching_ensure(WfTxn *txn, const char *typed, GError **error)
{
    g_autofree char *name = wf_concept_name_clean(typed, error);
    if (!name)
        return NULL;
    WfTeaching *teaching = wf_teaching_get(txn, name);
    return teaching ? teaching : wf_teaching_new(name);
}

gboolean wf_teaching_put(WfTxn *txn, const WfTeaching *teaching, GError **error)
{
    g_auto(GStrv) names = wf_concept_names(txn);
    if (g_strv_length(names) >= WF_CONCEPTS_MAX &&
        !g_strv_contains((const char *const *)names, teaching->name))
        return wf_fail(error, WF_ERROR_USAGE, "a mailbox has at most %d concepts", WF_CONCEPTS_MAX);
    if (teaching->tags->len > WF_EXAMPLES_MAX)
        return wf_fail(error, WF_ERROR_USAGE, "a concept takes at most %d examples",
                       WF_EXAMPLES_MAX);
    GVariant *tags = new_bytes(teaching->tags->data, teaching->tags->len * sizeof(WfTag));
    wf_txn_put_record(txn, WF_TABLE_CONCEPTS, wf_slice_text(teaching->name),
                      g_variant_new("(uu@ay)", teaching->scorer, teaching->strictness, tags));
    return TRUE;
}

guint wf_teaching_steps(const WfTeaching *teaching)
{
    const GArray *tags = teaching->tags;
    return tags->len ? g_array_index(tags, WfTag, tags->len - 1).step : 0;
}

guint wf_tags_find(const GArray *tags, const WfId *picture)
{
    guint i = 0;
    while (i < tags->len && !wf_id_equal(&g_array_index(tags, WfTag, i).picture, picture))
        i++;
    return i;
}

guint wf_tags_count(const GArray *tags, WfSide side)
{
    guint count = 0;
    for (guint i = 0; i < tags->len; i++)
        count += g_array_index(tags, WfTag, i).side == side;
    return count;
}

GArray *wf_teaching_examples(const WfTeaching *teaching, guint step)
{
    GArray *examples = g_array_new(FALSE, FALSE, sizeof(WfTag));
    for (guint i = 0; i < teaching->tags->len; i++) {
        WfTag tag = g_array_index(teaching->tags, WfTag, i);
        if (tag.step > step)
            break;
        guint earlier = wf_tags_find(examples, &tag.picture);
        if (earlier < examples->len)
            g_array_remove_index(examples, earlier);
        if (tag.side != WF_SIDE_UNKNOWN)
            g_array_append_val(examples, tag);
    }
    return examples;
}
