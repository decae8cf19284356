/* The hash behind the keys of features and the checksums of records. */
#pragma once

#include <glib.h>
#include <string.h>

/* Stores keep these hashes, so they must be the same on every machine. Use a different `seed` for
 * each kind of thing that is hashed. */
guint64 wf_hash(guint64 seed, const void *bytes, gsize length);

static inline guint64 wf_hash_text(guint64 seed, const char *text)
{
    return wf_hash(seed, text, strlen(text));
}
