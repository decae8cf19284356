#include "tools/web/secret.h"

#include <string.h>
#include <unistd.h>

char *wf_secret_new(void)
{
    guint64 bits[2];
    if (getentropy(bits, sizeof bits) != 0)
        g_error("the system gives no random numbers");
    return g_strdup_printf("%016" G_GINT64_MODIFIER "x%016" G_GINT64_MODIFIER "x", bits[0],
                           bits[1]);
}

gboolean wf_secret_matches(const char *secret, const char *offered)
{
    if (!secret || !offered || !*secret || strlen(secret) != strlen(offered))
        return FALSE;
    volatile guint difference = 0;
    for (size_t i = 0; secret[i]; i++)
        difference |= (guchar)secret[i] ^ (guchar)offered[i];
    return difference == 0;
}
