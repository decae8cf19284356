/* The fields of a query or a posted form: application/x-www-form-urlencoded. */
#pragma once

#include <glib.h>

typedef struct {
    char *name, *value; /* valid UTF-8 */
} WfFormField;

/* A new array of WfFormField, in order. Anything malformed, or past a limit, is WF_ERROR_DATA. */
GArray *wf_form_parse(const char *bytes, gsize size, GError **error);

/* The first value of that name; "" if there is none. */
const char *wf_form_get(const GArray *form, const char *name);

/* The same, but NULL for none or an empty one. */
const char *wf_form_find(const GArray *form, const char *name);

/* The same as a number, or 0. */
guint wf_form_number(const GArray *form, const char *name);

/* Removes the first field of that name, and returns its value, which the caller frees, or NULL. */
char *wf_form_take(GArray *form, const char *name);

/* A new list of every value of that name. */
GStrv wf_form_all(const GArray *form, const char *name);

/* A new string of ASCII that parses to the same fields. */
char *wf_form_encode(const GArray *form);
