#include "tools/web/request.h"

#include "tools/output.h"
#include "tools/web/template.h"

#include <gio/gio.h>

void wf_visit_clear(WfVisit *visit)
{
    wf_desks_return(visit->site->desks, visit->mailbox);
    wf_visitor_clear(&visit->visitor);
    g_free(visit->page);
    g_free(visit->here);
    g_clear_pointer(&visit->query, g_array_unref);
    g_clear_pointer(&visit->form, g_array_unref);
    json_decref(visit->data);
    g_bytes_unref(visit->reply.body);
    g_free(visit->reply.location);
    g_free(visit->reply.cookie);
}

gboolean wf_visit_open(WfVisit *visit, WfOpenMode mode, GError **error)
{
    wf_desks_return(visit->site->desks, visit->mailbox);
    visit->mailbox = wf_desks_take(visit->site->desks, visit->visitor.mailbox, mode, error);
    return visit->mailbox != NULL;
}

void wf_visit_set(WfVisit *visit, const char *name, json_t *value)
{
    json_object_set_new(visit->data, name, value);
}

void wf_visit_set_all(WfVisit *visit, json_t *object)
{
    json_object_update_new(visit->data, object);
}

gboolean wf_visit_wants(const WfVisit *visit, const char *part)
{
    return wf_form_find(visit->query, "whole") ||
           g_str_equal(wf_form_get(visit->query, "part"), part);
}

static json_t *member(json_t *object, const char *name)
{
    if (!json_object_get(object, name))
        json_object_set_new(object, name, json_object());
    return json_object_get(object, name);
}

void wf_visit_fill_in(WfVisit *visit, const char *form, const char *field, const char *value)
{
    json_t *typed = member(member(visit->data, "typed"), form);
    if (!json_object_get(typed, field))
        json_object_set_new(typed, field, wf_json_text(value));
}

void wf_visit_blame(WfVisit *visit, const char *form, const char *field, const char *problem)
{
    for (guint i = 0; i < visit->form->len; i++) {
        const WfFormField *typed = &g_array_index(visit->form, WfFormField, i);
        wf_visit_fill_in(visit, form, typed->name, typed->value);
    }
    g_autofree char *sentence = wf_sentence_new(problem);
    json_object_set_new(member(member(visit->data, "wrong"), form), field, wf_json_text(sentence));
    visit->reply.status = WF_HTTP_WRONG_FORM;
}

void wf_visit_set_cookie(WfVisit *visit, const char *name, const char *value)
{
    const WfSite *site = visit->site;
    g_free(visit->reply.cookie);
    visit->reply.cookie = g_strdup_printf(
        "%s=%s; Path=%s; HttpOnly; SameSite=Strict%s%s", name, value ? value : "", site->path,
        g_str_has_prefix(site->origin, "https:") ? "; Secure" : "", value ? "" : "; Max-Age=0");
}

/* A resource lies in the program itself, and is followed by a zero byte. */
static const char *find_template(const char *name)
{
    g_autofree char *path = g_strconcat("/whyfolder/templates/", name, ".html", NULL);
    g_autoptr(GBytes) bytes = g_resources_lookup_data(path, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
    g_assert(bytes);
    return g_bytes_get_data(bytes, NULL);
}

gboolean wf_visit_render(WfVisit *visit, const char *template)
{
    wf_visit_set_all(visit, json_pack("{ss sb ss? ss? ss?}", "root", visit->site->path, "personal",
                                      visit->site->owner != NULL, "here", visit->here, "user",
                                      visit->visitor.mailbox, "token", visit->visitor.token));
#ifdef WF_WITH_CONCEPTS
    wf_visit_set(visit, "with_concepts", json_true());
#endif
    visit->reply.type = "text/html; charset=utf-8";
    visit->reply.body =
        g_string_free_to_bytes(wf_template_render(find_template, template, visit->data));
    return TRUE;
}

gboolean wf_visit_redirect(WfVisit *visit, const char *link)
{
    visit->reply.status = WF_HTTP_SEE_OTHER;
    visit->reply.location = g_strconcat(visit->site->path, link, NULL);
    return TRUE;
}

gboolean wf_visit_refuse(WfVisit *visit, WfHttpStatus status, const char *title, const char *text)
{
    visit->reply.status = status;
    wf_visit_set(visit, "title", wf_json_text(title));
    wf_visit_set(visit, "text", wf_json_text(text));
    return wf_visit_render(visit, "problem");
}

char *wf_sentence_new(const char *message)
{
    const char *hint = g_strrstr(message, "; \"whyfolder ");
    g_autofree char *text = hint ? g_strndup(message, hint - message) : g_strdup(message);
    char *sentence = g_strconcat(text, g_str_has_suffix(text, "?") ? "" : ".", NULL);
    /* Only our own opening words: a message may also start with a name that the user typed. */
    if (g_regex_match_simple("^(a|an|in|the|there|that|no|nothing|cannot|choose|type) ", message, 0,
                             0))
        *sentence = g_ascii_toupper(*sentence);
    return sentence;
}

gboolean wf_visit_fail(WfVisit *visit, const GError *error)
{
    g_autofree char *sentence = wf_sentence_new(error->message);
    int kind = error->domain == WF_ERROR ? error->code : WF_ERROR_IO;
    if (kind == WF_ERROR_USAGE || kind == WF_ERROR_NO_INPUT)
        return wf_visit_refuse(visit, WF_HTTP_NOT_FOUND, "That is not here", sentence);
    if (kind == WF_ERROR_NO_USER)
        return wf_visit_refuse(visit, WF_HTTP_NOT_FOUND, "Nothing has been learned yet",
                               "whyfolder must first learn from your mail.");

    /* The details name the server's files, which are for its administrator alone. */
    wf_warn("%s: %s", visit->visitor.mailbox, error->message);
    if (kind == WF_ERROR_BUSY) {
        wf_visit_set(visit, "again", json_true());
        return wf_visit_refuse(visit, WF_HTTP_BUSY, "whyfolder is busy",
                               "It is working on your mail, so nothing was changed. Try again in a "
                               "moment.");
    }
    wf_visit_set(visit, "details", wf_json_text(visit->site->owner ? error->message : NULL));
    return wf_visit_refuse(visit, WF_HTTP_BROKEN,
                           kind == WF_ERROR_DAMAGED ? "What whyfolder has learned is damaged"
                                                    : "whyfolder cannot use its store",
                           "Your mail itself is safe, and new mail is still delivered.");
}

gboolean wf_visit_send_file(WfVisit *visit, const char *name)
{
    static const char *const files[][2] = {
        {"icon.svg", "image/svg+xml"},
        {"script.js", "text/javascript; charset=utf-8"},
        {"style.css", "text/css; charset=utf-8"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(files); i++) {
        if (!g_str_equal(name, files[i][0]))
            continue;
        g_autofree char *path = g_strconcat("/whyfolder/static/", files[i][0], NULL);
        visit->reply.body = g_resources_lookup_data(path, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
        visit->reply.type = files[i][1];
        visit->reply.lasting = TRUE;
        return TRUE;
    }
    return FALSE;
}
