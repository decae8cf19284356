/* Templates, after Mustache. No tag writes a value unescaped, so data can never become markup.
 *
 *   {{name}}           the value, escaped for text or a quoted attribute
 *   {{%name}}          the value, escaped for a query
 *   {{|name}}          the value, escaped for text, in which a line may break after _ / or .
 *   {{~name}}          "s", unless the number is 1
 *   {{#name}}..{{/}}   once for each item of a list, or once for anything else that is there
 *   {{?name}}..{{/}}   once if it is there: not missing, null, false, zero or empty
 *   {{^name}}..{{/}}   once if it is not
 *   {{>name}}          the template of that name
 *
 * A name is sought in the innermost item first. "a.b" is within a, and "." is the item itself. */
#pragma once

#include <glib.h>
#include <jansson.h>

/* Gives a template's text, which is ours and so taken to be well formed. */
typedef const char *(*WfTemplateFunc)(const char *name);

GString *wf_template_render(WfTemplateFunc find, const char *name, const json_t *data);
