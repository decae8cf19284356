#include "tools/web/template.h"

#include <string.h>

typedef struct Scope {
    const json_t *item;
    const struct Scope *outer;
} Scope;

typedef struct {
    WfTemplateFunc find;
    GString *out;
} Writer;

static const char *render(const Writer *writer, const char *text, const Scope *scope);

static const json_t *look_up(const Scope *scope, const char *name)
{
    if (g_str_equal(name, "."))
        return scope->item;
    g_auto(GStrv) steps = g_strsplit(name, ".", -1);
    const json_t *value = NULL;
    for (; scope && !value; scope = scope->outer)
        value = json_object_get(scope->item, steps[0]);
    for (char **step = steps + 1; *step; step++)
        value = json_object_get(value, *step);
    return value;
}

static gboolean is_there(const json_t *value)
{
    return json_is_true(value) || json_is_object(value) || json_array_size(value) > 0 ||
           json_string_length(value) > 0 || json_number_value(value) != 0;
}

static void write_value(GString *out, const json_t *value)
{
    if (json_is_integer(value)) {
        g_string_append_printf(out, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    } else if (json_is_real(value)) {
        char digits[G_ASCII_DTOSTR_BUF_SIZE];
        g_string_append(out,
                        g_ascii_formatd(digits, sizeof digits, "%.4g", json_real_value(value)));
    } else if (json_is_string(value)) {
        g_autofree char *escaped = g_markup_escape_text(json_string_value(value), -1);
        g_string_append(out, escaped);
    }
}

/* A browser breaks a line after a space or a hyphen, but not after these signs. */
static void write_breakable(GString *out, const json_t *value)
{
    g_autoptr(GString) escaped = g_string_new("");
    write_value(escaped, value);
    for (const char *c = escaped->str; *c; c++) {
        g_string_append_c(out, *c);
        if (strchr("_/.", *c))
            g_string_append(out, "<wbr>");
    }
}

/* Each of these returns what follows the section's end. With no scope, nothing is written. */
static const char *render_section(const Writer *writer, char sigil, const char *name,
                                  const char *text, const Scope *scope)
{
    const json_t *value = scope ? look_up(scope, name) : NULL;
    if (!scope || is_there(value) == (sigil == '^'))
        return render(writer, text, NULL);
    if (sigil != '#')
        return render(writer, text, scope);
    if (!json_is_array(value))
        return render(writer, text, &(Scope){value, scope});
    const char *end = text;
    for (size_t i = 0; i < json_array_size(value); i++)
        end = render(writer, text, &(Scope){json_array_get(value, i), scope});
    return end;
}

static void render_tag(const Writer *writer, const char *tag, const Scope *scope)
{
    if (*tag == '>') {
        render(writer, writer->find(tag + 1), scope);
    } else if (*tag == '~') {
        g_string_append(writer->out, json_integer_value(look_up(scope, tag + 1)) == 1 ? "" : "s");
    } else if (*tag == '%') {
        const char *value = json_string_value(look_up(scope, tag + 1));
        g_string_append_uri_escaped(writer->out, value ? value : "", NULL, FALSE);
    } else if (*tag == '|') {
        write_breakable(writer->out, look_up(scope, tag + 1));
    } else {
        write_value(writer->out, look_up(scope, tag));
    }
}

static const char *render(const Writer *writer, const char *text, const Scope *scope)
{
    for (const char *open; (open = strstr(text, "{{"));) {
        const char *close = strstr(open, "}}");
        g_assert(close);
        if (scope)
            g_string_append_len(writer->out, text, open - text);
        g_autofree char *tag = g_strndup(open + 2, close - open - 2);
        text = close + 2;
        if (*tag == '/')
            return text;
        if (strchr("#?^", *tag))
            text = render_section(writer, *tag, tag + 1, text, scope);
        else if (scope)
            render_tag(writer, tag, scope);
    }
    if (scope)
        g_string_append(writer->out, text);
    return text + strlen(text);
}

GString *wf_template_render(WfTemplateFunc find, const char *name, const json_t *data)
{
    Writer writer = {find, g_string_new("")};
    render(&writer, find(name), &(Scope){data, NULL});
    return writer.out;
}
