/* A message through the running Postfix, as far as one of the hops that contrib/postfix/setup adds.
 * The hop's listener defers such a probe with words of its own, so the queue shows how far it got,
 * and nobody receives it. The probe is then deleted. Only root can do this. */
#pragma once

#include <glib.h>

typedef enum {
    WF_HOP_SORTING,
    WF_HOP_NOTICES,
} WfHop;

typedef struct {
    gboolean arrived;
    gboolean sender_kept; /* FALSE if the site rewrote it, so that a notice would go elsewhere */
    char *delay;          /* why Postfix deferred it; NULL if it had not done so in time */
} WfHopProbe;

/* `sendmail` is Postfix's sendmail(1), and `commands` is its command_directory. */
gboolean wf_probe_hop(const char *sendmail, const char *commands, WfHop hop, WfHopProbe *probe,
                      GError **error);
