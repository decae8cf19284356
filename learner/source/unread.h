/* Mail in forms that we do not read. It is named to the user, so that none is passed over. */
#pragma once

#include <glib.h>

/* Each gives a clause that says why and what to do, or NULL if nothing shows that it holds mail. */
const char *wf_unread_file(const char *path);
const char *wf_unread_directory(const char *path);
