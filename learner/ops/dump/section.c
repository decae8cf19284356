#include "learner/ops/dump/section.h"

#include "learner/error.h"

gboolean wf_dump_unpack(json_t *object, GError **error, const char *format, ...)
{
    json_error_t problem;
    va_list args;
    va_start(args, format);
    int status = json_vunpack_ex(object, &problem, 0, format, args);
    va_end(args);
    return status == 0 || wf_fail(error, WF_ERROR_DATA, "%s", problem.text);
}

json_t *wf_dump_folder(const WfSnapshot *snapshot, guint32 id)
{
    const char *name = wf_folders_name(snapshot->folders, id);
    return name ? json_string(name) : json_null();
}

gboolean wf_restore_folder(const WfSnapshot *snapshot, json_t *name, guint32 *id, GError **error)
{
    const char *text = json_string_value(name);
    const WfFolder *folder = text ? wf_folders_find(snapshot->folders, text) : NULL;
    *id = folder ? folder->id : WF_NO_FOLDER;
    return folder || json_is_null(name) ||
           wf_fail(error, WF_ERROR_DATA, "no earlier line gives the folder %s",
                   text ? text : "that it names");
}

json_t *wf_dump_texts(char *const *texts)
{
    json_t *array = json_array();
    for (; *texts; texts++)
        json_array_append_new(array, json_string(*texts));
    return array;
}

json_t *wf_dump_id(const WfId *id)
{
    g_autofree char *hex = wf_id_to_hex(id);
    return json_string(hex);
}

gboolean wf_restore_id(const char *hex, WfId *id, GError **error)
{
    return wf_id_from_hex(hex, id) || wf_fail(error, WF_ERROR_DATA, "the id is malformed");
}

json_t *wf_dump_hash(guint64 hash)
{
    return json_sprintf("%016" G_GINT64_MODIFIER "x", hash);
}

gboolean wf_restore_hash(json_t *hex, guint64 *hash, GError **error)
{
    const char *text = json_string_value(hex);
    return (text && g_ascii_string_to_unsigned(text, 16, 0, G_MAXUINT64, hash, NULL)) ||
           wf_fail(error, WF_ERROR_DATA, "a hash is malformed");
}
