/* WF_TABLE_COPIES tells which message each stored copy is, so that none is read twice. */
#pragma once

#include "learner/base/hash.h"
#include "learner/source.h"

#include <string.h>

typedef struct {
    guint64 source_id;
    guint8 key[16];
} WfCopyKey;

/* It is odd, which sets it apart from the special values of a WfPlace's source. */
static inline guint64 wf_source_id(const WfSource *source)
{
    return wf_hash_text(0, wf_source_path(source)) | 1;
}

static inline WfCopyKey wf_copy_key_in(guint64 source_id, const WfSourceMessage *message)
{
    WfCopyKey key = {.source_id = source_id};
    memcpy(key.key, message->key, sizeof key.key);
    return key;
}
