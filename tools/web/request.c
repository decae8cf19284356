#include "tools/web/request.h"

#include "tools/report/report.h"
#include "tools/web/limits.h"
#include "tools/web/secret.h"
#include "tools/web/template.h"

#include <gio/gio.h>

void wf_request_clear(WfRequest *request)
{
    json_decref(request->notice);
    g_free(request->job_problem);
    wf_visitor_clear(&request->visitor);
    g_free(request->page);
    g_free(request->here);
    g_free(request->draft_key);
    g_clear_pointer(&request->mail, wf_source_free);
    g_clear_pointer(&request->query, g_array_unref);
    g_clear_pointer(&request->form, g_array_unref);
    json_decref(request->data);
    g_bytes_unref(request->reply.body);
    g_free(request->reply.location);
    g_free(request->reply.cookie);
}

gboolean wf_request_open(WfRequest *request, WfOpenMode mode, GError **error)
{
    request->mailbox =
        wf_open_stores_get(request->site->stores, request->visitor.mailbox, mode, error);
    if (request->mailbox)
        wf_mailbox_set_lock_timeout(request->mailbox, WF_WEB_STORE_SECONDS_MAX);
    return request->mailbox != NULL;
}

void wf_request_set(WfRequest *request, const char *name, json_t *value)
{
    json_object_set_new(request->data, name, value);
}

void wf_request_set_all(WfRequest *request, json_t *object)
{
    json_object_update_new(request->data, object);
}

gboolean wf_request_wants(const WfRequest *request, const char *part)
{
    return wf_form_find(request->query, "whole") ||
           g_str_equal(wf_form_get(request->query, "part"), part);
}

static json_t *member(json_t *object, const char *name)
{
    if (!json_object_get(object, name))
        json_object_set_new(object, name, json_object());
    return json_object_get(object, name);
}

json_t *wf_request_fields(WfRequest *request, const char *kind, const char *form)
{
    return member(member(request->data, kind), form);
}

void wf_request_fill_in(WfRequest *request, const char *form, const char *field, const char *value)
{
    json_t *typed = wf_request_fields(request, "typed", form);
    if (!json_object_get(typed, field))
        json_object_set_new(typed, field, wf_json_text(value));
}

void wf_request_keep_typed(WfRequest *request, const char *form)
{
    for (guint i = 0; i < request->form->len; i++) {
        const WfFormField *typed = &g_array_index(request->form, WfFormField, i);
        wf_request_fill_in(request, form, typed->name, typed->value);
    }
}

/* SameSite=Lax lets a link in the daily summary open its page without a new sign-in. That is safe,
 * because no GET request changes anything. */
void wf_request_set_cookie(WfRequest *request, const char *name, const char *value)
{
    const WfSite *site = request->site;
    g_free(request->reply.cookie);
    request->reply.cookie = g_strdup_printf(
        "%s=%s; Path=%s; HttpOnly; SameSite=Lax%s%s", name, value ? value : "", site->path,
        g_str_has_prefix(site->origin, "https:") ? "; Secure" : "", value ? "" : "; Max-Age=0");
}

char *wf_request_link_with(const WfRequest *request, const char *name, const char *value)
{
    return g_strconcat(request->here, strchr(request->here, '?') ? "&" : "?", name, "=", value,
                       NULL);
}

/* A resource lies in the program itself, and is followed by a zero byte. */
static const char *find_template(const char *name)
{
    g_autofree char *path = g_strconcat("/whyfolder/templates/", name, ".html", NULL);
    g_autoptr(GBytes) bytes = g_resources_lookup_data(path, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
    g_assert(bytes);
    return g_bytes_get_data(bytes, NULL);
}

gboolean wf_request_render(WfRequest *request, const char *template)
{
    wf_request_set_all(request,
                       json_pack("{ss sb ss? ss? ss?}", "root", request->site->path, "personal",
                                 request->site->owner != NULL, "here", request->here, "user",
                                 request->visitor.mailbox, "token", request->visitor.token));
    g_autofree char *once = wf_secret_new();
    wf_request_set(request, "once", json_string(once));
#ifdef WF_WITH_CONCEPTS
    wf_request_set(request, "with_concepts", json_true());
#endif
    request->reply.type = "text/html; charset=utf-8";
    request->reply.body =
        g_string_free_to_bytes(wf_template_render(find_template, template, request->data));
    return TRUE;
}

gboolean wf_request_redirect(WfRequest *request, const char *link)
{
    request->reply.status = WF_HTTP_SEE_OTHER;
    g_free(request->reply.location);
    request->reply.location = g_strconcat(request->site->path, link, NULL);
    return TRUE;
}

gboolean wf_request_send_file(WfRequest *request, const char *name)
{
    static const char *const types[][2] = {
        {".svg", "image/svg+xml"},
        {".css", "text/css; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(types); i++) {
        if (!g_str_has_suffix(name, types[i][0]) || strchr(name, '/'))
            continue;
        g_autofree char *path = g_strconcat("/whyfolder/static/", name, NULL);
        request->reply.body = g_resources_lookup_data(path, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
        if (!request->reply.body)
            return FALSE;
        request->reply.type = types[i][1];
        request->reply.lasting = TRUE;
        return TRUE;
    }
    return FALSE;
}
