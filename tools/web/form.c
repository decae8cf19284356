#include "tools/web/form.h"

#include "learner/error.h"
#include "tools/web/limits.h"

static void clear_field(void *data)
{
    WfFormField *field = data;
    g_free(field->name);
    g_free(field->value);
}

GArray *wf_form_parse(const char *bytes, gsize size, GError **error)
{
    g_autoptr(GArray) form = g_array_new(FALSE, FALSE, sizeof(WfFormField));
    g_array_set_clear_func(form, clear_field);
    GUriParamsIter fields;
    g_uri_params_iter_init(&fields, size ? bytes : "", (gssize)size, "&", G_URI_PARAMS_WWW_FORM);
    g_autoptr(GError) problem = NULL;
    WfFormField field;
    while (form->len <= WF_WEB_FORM_FIELDS_MAX &&
           g_uri_params_iter_next(&fields, &field.name, &field.value, &problem))
        g_array_append_val(form, field);
    if (problem)
        wf_fail(error, WF_ERROR_DATA, "the address or form is not properly encoded UTF-8");
    else if (form->len > WF_WEB_FORM_FIELDS_MAX)
        wf_fail(error, WF_ERROR_DATA, "a form has at most %d fields", WF_WEB_FORM_FIELDS_MAX);
    else
        return g_steal_pointer(&form);
    return NULL;
}

const char *wf_form_get(const GArray *form, const char *name)
{
    for (guint i = 0; i < form->len; i++)
        if (g_str_equal(g_array_index(form, WfFormField, i).name, name))
            return g_array_index(form, WfFormField, i).value;
    return "";
}

const char *wf_form_find(const GArray *form, const char *name)
{
    const char *value = wf_form_get(form, name);
    return *value ? value : NULL;
}

guint wf_form_number(const GArray *form, const char *name)
{
    guint64 number = 0;
    g_ascii_string_to_unsigned(wf_form_get(form, name), 10, 0, G_MAXINT, &number, NULL);
    return (guint)number;
}

char *wf_form_take(GArray *form, const char *name)
{
    for (guint i = 0; i < form->len; i++) {
        WfFormField *field = &g_array_index(form, WfFormField, i);
        if (g_str_equal(field->name, name)) {
            char *value = g_steal_pointer(&field->value);
            g_array_remove_index(form, i);
            return value;
        }
    }
    return NULL;
}

GStrv wf_form_all(const GArray *form, const char *name)
{
    g_autoptr(GStrvBuilder) values = g_strv_builder_new();
    for (guint i = 0; i < form->len; i++)
        if (g_str_equal(g_array_index(form, WfFormField, i).name, name))
            g_strv_builder_add(values, g_array_index(form, WfFormField, i).value);
    return g_strv_builder_end(values);
}

char *wf_form_encode(const GArray *form)
{
    GString *text = g_string_new("");
    for (guint i = 0; i < form->len; i++) {
        const WfFormField *field = &g_array_index(form, WfFormField, i);
        g_string_append(text, i ? "&" : "");
        g_string_append_uri_escaped(text, field->name, NULL, FALSE);
        g_string_append_c(text, '=');
        g_string_append_uri_escaped(text, field->value, NULL, FALSE);
    }
    return g_string_free(text, FALSE);
}
