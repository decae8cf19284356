#include "tools/web/form.h"

#include "learner/error.h"
#include "tools/web/limits.h"

#include <string.h>

static void clear_field(void *data)
{
    WfFormField *field = data;
    g_free(field->name);
    g_free(field->value);
}

/* NULL for a bad escape, a zero byte, or what is not UTF-8. */
static char *decode(char *text)
{
    g_autofree char *plain = g_uri_unescape_string(g_strdelimit(text, "+", ' '), NULL);
    return plain && g_utf8_validate(plain, -1, NULL) ? g_steal_pointer(&plain) : NULL;
}

static gboolean add_field(GArray *form, char *pair)
{
    char *value = pair + strcspn(pair, "=");
    if (*value)
        *value++ = '\0';
    WfFormField field = {decode(pair), decode(value)};
    g_array_append_val(form, field);
    return field.name && field.value;
}

GArray *wf_form_parse(const char *bytes, gsize size, GError **error)
{
    g_autoptr(GArray) form = g_array_new(FALSE, FALSE, sizeof(WfFormField));
    g_array_set_clear_func(form, clear_field);
    g_autofree char *text = g_strndup(size ? bytes : "", size);
    g_auto(GStrv) pairs = g_strsplit(text, "&", WF_WEB_FORM_FIELDS_MAX + 1);
    if (g_strv_length(pairs) > WF_WEB_FORM_FIELDS_MAX) {
        wf_fail(error, WF_ERROR_DATA, "a form has at most %d fields", WF_WEB_FORM_FIELDS_MAX);
        return NULL;
    }
    gboolean sound = strlen(text) == size;
    for (char **pair = pairs; sound && *pair; pair++)
        sound = !**pair || add_field(form, *pair);
    if (sound)
        return g_steal_pointer(&form);
    wf_fail(error, WF_ERROR_DATA, "the address or form is not properly encoded UTF-8");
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
