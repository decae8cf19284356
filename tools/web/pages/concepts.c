/* The list of image concepts, and the pool's thumbnails. */
#include "learner/concept-status.h"
#include "tools/web/mail.h"
#include "tools/web/pages.h"
#include "tools/web/view.h"

/* Its path would tell of the server's files. */
json_t *wf_picture_view(const WfPoolPicture *picture)
{
    g_autofree char *id = wf_id_to_hex(&picture->id);
    g_autofree char *file = g_path_get_basename(picture->file);
    const char *name = picture->from_mail ? picture->name : file;
    return json_pack("{ss ss}", "id", id, "file", *name ? name : "A picture from your mail");
}

gboolean wf_page_concepts(WfRequest *request, GError **error)
{
    g_autoptr(GPtrArray) concepts = wf_concept_list(request->mailbox, error);
    g_autoptr(GPtrArray) pool = concepts ? wf_pool_list(request->mailbox, error) : NULL;
    if (!pool)
        return FALSE;
    json_t *list = json_array();
    for (guint i = 0; i < concepts->len; i++) {
        const WfConceptStatus *one = g_ptr_array_index(concepts, i);
        json_array_append_new(list,
                              json_pack("{ss si si sb}", "name", one->name, "yes", (int)one->yes,
                                        "no", (int)one->no, "in_force", one->in_force));
    }
    wf_mail_show_progress(request);
    wf_request_set_all(request, json_pack("{ss so si sb}", "title", "Pictures", "concepts", list,
                                          "pool", (int)pool->len, "found",
                                          wf_mail_is_found(request, WF_JOB_PICTURES)));
    return wf_request_render(request, "concepts");
}

gboolean wf_page_thumbnail(WfRequest *request, GError **error)
{
    WfId id;
    if (!wf_id_from_hex(wf_form_get(request->query, "id"), &id))
        return wf_fail(error, WF_ERROR_NO_INPUT, "there is no such picture");
    request->reply.body = wf_pool_thumbnail(request->mailbox, &id, error);
    request->reply.type = "image/jpeg";
    request->reply.lasting = request->reply.body != NULL;
    return request->reply.body != NULL;
}
