/* Helpers are the programs that hold the heavy libraries, so that the milter and whyfolder itself
 * start without them. */
#pragma once

#include <glib.h>

/* Where the helper `name` should be: in $WHYFOLDER_HELPERS if that is set, else beside this
 * program, else where it is installed. The file may not exist. */
char *wf_helper_path(const char *name);

/* whyfolder itself: beside this program, else where it is installed. No variable changes that. */
char *wf_helper_main_path(void);

/* A new copy of our environment, for a program that links LAPACKE. Left alone, OpenBLAS starts a
 * spinning thread a core as it loads, and matrices as small as ours only lose by that. */
GStrv wf_helper_environment(void);
