/* The syntax of whyfolder.conf: a key file, forgiving of how it was typed and saved. */
#pragma once

#include <glib.h>

/* The group of the lines that come before any section's heading. */
#define WF_SETTINGS_GROUP "whyfolder"

GKeyFile *wf_settings_file_read(const char *path, GError **error);

/* A value without the quotes around it or the comment after it. */
char *wf_settings_file_value(GKeyFile *file, const char *group, const char *key);

/* The items between commas, trimmed and unquoted; an empty one is left out. */
GStrv wf_settings_file_split(const char *value);
