#include "learner/helper.h"

#include <glib.h>

/* The program `name` in the directory of the running one if it is there, else in `installed`. */
static char *beside_us_or_in(const char *installed, const char *name)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *directory = self ? g_path_get_dirname(self) : g_strdup(installed);
    g_autofree char *beside = g_build_filename(directory, name, NULL);
    return g_file_test(beside, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer(&beside)
                                                       : g_build_filename(installed, name, NULL);
}

char *wf_helper_main_path(void)
{
    return beside_us_or_in(WF_BINDIR, "whyfolder");
}

char *wf_helper_path(const char *name)
{
    const char *chosen = g_getenv("WHYFOLDER_HELPERS");
    return chosen ? g_build_filename(chosen, name, NULL) : beside_us_or_in(WF_LIBEXECDIR, name);
}

GStrv wf_helper_environment(void)
{
    return g_environ_setenv(g_get_environ(), "OPENBLAS_NUM_THREADS", "1", TRUE);
}
