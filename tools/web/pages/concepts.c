/* The list of image concepts, and the pool's pictures. */
#include "tools/web/mail.h"
#include "tools/web/pages.h"
#include "tools/web/pictures.h"

static void show_pool(WfRequest *request, const GPtrArray *pool)
{
    json_t *list = json_array();
    guint first = wf_pictures_page(request, pool->len);
    for (guint i = first; i < MIN(pool->len, first + WF_PICTURES_PER_PAGE); i++)
        json_array_append_new(list, wf_pictures_select(request, wf_report_picture(pool->pdata[i])));
    wf_request_set_all(request, json_pack("{so si}", "pictures", list, "pool", (int)pool->len));
}

gboolean wf_page_concepts(WfRequest *request, GError **error)
{
    WfCollection collection;
    g_autoptr(GPtrArray) concepts = wf_concept_list(request->mailbox, error);
    g_autoptr(GPtrArray) pool = concepts ? wf_pool_list(request->mailbox, error) : NULL;
    if (!pool || !wf_pool_last_collection(request->mailbox, &collection, error))
        return FALSE;
    json_t *list = json_array();
    for (guint i = 0; i < concepts->len; i++)
        json_array_append_new(list, wf_report_concept(g_ptr_array_index(concepts, i)));
    show_pool(request, pool);
    wf_mail_show_progress(request);
    wf_request_set_all(
        request, json_pack("{ss so ss? so sb}", "title", "Pictures", "concepts", list, "like",
                           wf_form_find(request->query, "like"), "collection",
                           wf_json_take(wf_collection_text(&collection)), "found",
                           wf_mailbox_is_enrolled(request->mailbox) && wf_mail_is_found(request)));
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
