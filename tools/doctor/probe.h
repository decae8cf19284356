/* One message through a milter, as a mail server would send it. */
#pragma once

#include <glib.h>

/* Longer than a busy milter makes a message wait. */
#define WF_PROBE_SECONDS 10

typedef struct {
    gboolean removed; /* the forged header that the message came with */
    gboolean judged;  /* it added a status or, if asked to seal, a seal */
} WfProbe;

/* No answer in time is WF_ERROR_BUSY. */
gboolean wf_probe(const char *path, const char *recipient, gboolean sealed, WfProbe *probe,
                  GError **error);
