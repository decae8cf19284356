#include "learner/helper.h"

#include <glib.h>

/* In the build tree every program lies one level down, and the helpers are in tools/. */
static char *built_path(const char *name)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    if (!self)
        return NULL;
    g_autofree char *directory = g_path_get_dirname(self);
    g_autofree char *mark = g_build_filename(directory, "..", "config.status", NULL);
    if (!g_file_test(mark, G_FILE_TEST_EXISTS))
        return NULL;
    return g_build_filename(directory, "..", "tools", name, NULL);
}

char *wf_helper_main_path(void)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *directory = g_path_get_dirname(self ? self : WF_BINDIR "/");
    g_autofree char *beside = g_build_filename(directory, "whyfolder", NULL);
    return g_file_test(beside, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer(&beside)
                                                       : g_strdup(WF_BINDIR "/whyfolder");
}

char *wf_helper_path(const char *name)
{
    const char *chosen = g_getenv("WHYFOLDER_HELPERS");
    if (chosen)
        return g_build_filename(chosen, name, NULL);
    char *built = built_path(name);
    return built ? built : g_build_filename(WF_LIBEXECDIR, name, NULL);
}

GStrv wf_helper_environment(void)
{
    return g_environ_setenv(g_get_environ(), "OPENBLAS_NUM_THREADS", "1", TRUE);
}
