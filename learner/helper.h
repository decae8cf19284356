/* Helpers are the programs that hold the heavy libraries, so that the milter and whyfolder itself
 * start without them. */
#pragma once

#include <glib.h>

/* Where the helper `name` should be: in $WHYFOLDER_HELPERS if that is set, else beside this
 * program, else where it is installed. The file may not exist. */
char *wf_helper_path(const char *name);

/* A new string with the path of the `whyfolder` program: the one beside this program if there is
 * one, or else the installed one. No environment variable can change that. */
char *wf_helper_main_path(void);

/* A new copy of our environment, for starting a program that links LAPACKE. It keeps OpenBLAS to
 * one thread. Otherwise OpenBLAS starts a spinning thread for each core as it loads, which only
 * slows down matrices as small as ours. */
GStrv wf_helper_environment(void);
