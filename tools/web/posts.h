/* What the server remembers of posted forms, so that each is answered with a redirect and counts
 * only once. It lives in memory, in the server's own process. Safe in any thread. */
#pragma once

#include "tools/web/request.h"

WfPosts *wf_posts_new(void);
void wf_posts_free(WfPosts *posts);

/* A draft is a form that waits for its preview to be confirmed. This keeps the request's form as
 * one, and returns its new key. Too many for a mailbox push the oldest out. */
char *wf_posts_keep_draft(WfPosts *posts, const WfRequest *request);

/* A new copy of the form's body; NULL if the mailbox has no such draft. */
char *wf_posts_find_draft(WfPosts *posts, const char *mailbox, const char *key);
void wf_posts_drop_draft(WfPosts *posts, const char *mailbox, const char *key);

/* A mailbox's changes take turns, or a form that is sent twice could pass its checks twice. If the
 * request only repeats the last one, as a double click does, it gets that one's redirect and
 * notice, and `repeated` is set. Unless this fails, call wf_posts_end() once there is a reply. */
gboolean wf_posts_begin(WfPosts *posts, WfRequest *request, gboolean *repeated, GError **error);
void wf_posts_end(WfPosts *posts, const WfRequest *request);
