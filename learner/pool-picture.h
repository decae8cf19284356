/* One picture of a mailbox's pool. */
#pragma once

#include "learner/digest.h"

typedef struct {
    WfId id;    /* a hash of the picture's bytes */
    char *file; /* the absolute path that it was added by: its own, or its message's or mbox's */
    char *name; /* within its message; "" when it has none */
    gboolean from_mail;
    WfId message;
    guint32 width, height;
} WfPoolPicture;

void wf_pool_picture_free(WfPoolPicture *picture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfPoolPicture, wf_pool_picture_free)

/* A new, empty array that frees its WfPoolPicture. */
GPtrArray *wf_pool_pictures_new(void);
