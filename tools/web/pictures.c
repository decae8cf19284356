#include "tools/web/pictures.h"

#include "tools/web/mail.h"

/* So many digits of an id stand for a selected picture, which keeps the address short. */
#define SELECTION_DIGITS 8

json_t *wf_pictures_select(const WfRequest *request, json_t *report)
{
    g_auto(GStrv) selected = g_strsplit(wf_form_get(request->query, "selected"), ".", -1);
    g_autofree char *id =
        g_strndup(json_string_value(json_object_get(report, "id")), SELECTION_DIGITS);
    json_object_set_new(report, "selected",
                        json_boolean(g_strv_contains((const char **)selected, id)));
    return report;
}

/* A new link to this page with no selection, and with `name` set to `value` unless that is NULL. */
static char *link_with(const WfRequest *request, const char *name, const char *value)
{
    g_autoptr(GArray) fields = g_array_new(FALSE, FALSE, sizeof(WfFormField));
    for (guint i = 0; i < request->query->len; i++) {
        const WfFormField *field = &g_array_index(request->query, WfFormField, i);
        if (!g_strv_contains((const char *[]){name, "selected", "part", NULL}, field->name))
            g_array_append_vals(fields, field, 1);
    }
    if (value)
        g_array_append_vals(fields, &(WfFormField){(char *)name, (char *)value}, 1);
    g_autofree char *query = wf_form_encode(fields);
    return g_strconcat(request->page, *query ? "?" : "", query, NULL);
}

void wf_pictures_keep_selection(WfRequest *request, char **ids)
{
    g_autoptr(GString) selected = g_string_new(NULL);
    for (char **id = ids; id && *id; id++)
        g_string_append_printf(selected, "%s%.*s", id > ids ? "." : "", SELECTION_DIGITS, *id);
    g_free(request->here);
    request->here = link_with(request, "selected", ids ? selected->str : NULL);
}

static json_t *link_to_page(const WfRequest *request, guint page, guint pages)
{
    g_autofree char *number = g_strdup_printf("%u", page);
    return page >= 1 && page <= pages ? wf_json_take(link_with(request, "page", number))
                                      : json_null();
}

guint wf_pictures_page(WfRequest *request, guint count)
{
    guint pages = MAX((count + WF_PICTURES_PER_PAGE - 1) / WF_PICTURES_PER_PAGE, 1);
    guint asked = wf_form_number(request->query, "page");
    guint page = CLAMP(asked, 1, pages);
    if (pages > 1)
        wf_request_set(request, "paging",
                       json_pack("{si si so so}", "page", (int)page, "pages", (int)pages,
                                 "previous", link_to_page(request, page - 1, pages), "next",
                                 link_to_page(request, page + 1, pages)));
    return (page - 1) * WF_PICTURES_PER_PAGE;
}

/* Pictures that were examined when their message was learned or sorted have no id yet. */
static gboolean awaits_import(const WfDigest *digest)
{
    for (guint i = 0; i < digest->pictures->len; i++) {
        const WfPicture *picture = &g_array_index(digest->pictures, WfPicture, i);
        if (picture->outcome == WF_PICTURE_UNEXAMINED ||
            (picture->descriptor && wf_id_equal(&picture->id, &(WfId){0})))
            return TRUE;
    }
    return FALSE;
}

gboolean wf_pictures_show_of_message(WfRequest *request, const WfDigest *digest, GError **error)
{
    if (digest->pictures->len == 0)
        return TRUE;
    g_autoptr(GPtrArray) pictures = wf_pool_of_message(request->mailbox, digest, error);
    if (!pictures)
        return FALSE;
    json_t *list = json_array();
    for (guint i = 0; i < pictures->len; i++)
        json_array_append_new(list, wf_report_picture(g_ptr_array_index(pictures, i)));
    wf_request_set_all(request, json_pack("{so sb}", "pictures", list, "can_collect",
                                          awaits_import(digest) && wf_mail_is_found(request)));
    return TRUE;
}
