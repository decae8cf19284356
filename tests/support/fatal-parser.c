/* Preloaded by test_parser_crashes.py. It stands for the faults that nobody has found yet: GMime
 * dies on the date "fatal". */

#include <dlfcn.h>
#include <signal.h>
#include <string.h>

void *g_mime_utils_header_decode_date(const char *text);

void *g_mime_utils_header_decode_date(const char *text)
{
    if (strcmp(text, "fatal") == 0)
        raise(SIGKILL);
    return ((void *(*)(const char *))dlsym(RTLD_NEXT, __func__))(text);
}
