/* Rewriting a stored term when an image concept is renamed. */
#pragma once

#include <glib.h>

/* A new spelling of the term with `new_name` in each "image:" part that names the concept, or NULL
 * if none does. `name` is as it is stored. Groups are not looked into. */
char *wf_term_rename_concept(const char *text, const char *name, const char *new_name);
