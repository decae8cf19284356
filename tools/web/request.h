/* One request and its reply. Nothing beyond server.c knows libmicrohttpd. */
#pragma once

#include "learner/error.h"
#include "learner/source.h"
#include "tools/web/form.h"
#include "tools/web/site.h"

#define WF_SESSION_COOKIE "whyfolder"
#define WF_SIGN_IN_COOKIE "whyfolder-sign-in"

typedef enum {
    WF_HTTP_OK = 200,
    WF_HTTP_NO_CONTENT = 204,
    WF_HTTP_SEE_OTHER = 303,
    WF_HTTP_BAD_REQUEST = 400,
    WF_HTTP_FORBIDDEN = 403,
    WF_HTTP_NOT_FOUND = 404,
    WF_HTTP_BAD_METHOD = 405,
    WF_HTTP_NO_LENGTH = 411,
    WF_HTTP_TOO_LARGE = 413,
    WF_HTTP_ADDRESS_TOO_LONG = 414,
    WF_HTTP_MISDIRECTED = 421,
    WF_HTTP_WRONG_FORM = 422,
    WF_HTTP_TOO_OFTEN = 429,
    WF_HTTP_BROKEN = 500,
    WF_HTTP_BUSY = 503,
} WfHttpStatus;

/* As it arrived. A header or cookie that it lacks is NULL. */
typedef struct {
    gboolean posted;
    const char *target; /* the path and query, undecoded */
    const char *host, *origin, *client;
    const char *session_cookie, *sign_in_cookie;
    const GString *body;
} WfHttpRequest;

typedef struct {
    WfHttpStatus status;
    const char *type;
    GBytes *body; /* may be NULL */
    char *location, *cookie;
    gboolean lasting; /* the browser may keep it a while */
} WfHttpReply;

typedef struct {
    WfSite *site;
    WfHttpRequest http;
    char *page;           /* the path within the site: "message" */
    char *here;           /* with its query, as a link */
    GArray *query, *form; /* WfFormField; the form is what was posted, or else the draft */
    char *draft_key;      /* of the draft (posts.h) that the address names, or NULL */
    gboolean previewing;  /* that draft is to be previewed, and not just put back into its form */
    WfVisitor visitor;
    WfMailbox *mailbox; /* always the visitor's own: nothing in a request chooses it */
    WfSource *mail;     /* see wf_mail_open() */
    json_t *data;       /* for the template */
    WfHttpReply reply;

    /* What a page knows of the server's own process, and what it asks of it. */
    json_t *notice; /* waits to be shown on the session's next whole page; may be NULL */
    gboolean job_running, may_catch_up;
    char *job_problem;            /* of the last job, if it failed */
    GVariantBuilder *jobs_wanted; /* each a WfJob and its paths, as (yaay) */
} WfRequest;

void wf_request_clear(WfRequest *request);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WfRequest, wf_request_clear)

/* Opens the visitor's mailbox, in place of any that the request had. Only a worker may. */
gboolean wf_request_open(WfRequest *request, WfOpenMode mode, GError **error);

/* Gives the template a value, and takes it. The second takes all those of an object. */
void wf_request_set(WfRequest *request, const char *name, json_t *value);
void wf_request_set_all(WfRequest *request, json_t *object);

/* Whether to work out a part of the page that reads much mail. The page comes without them, and its
 * script then asks for each; with no script, a link asks for all. */
gboolean wf_request_wants(const WfRequest *request, const char *part);

/* The object in which templates find, for each field of a form, what was "typed" in it or what is
 * "wrong" with it. `kind` is one of those two words. */
json_t *wf_request_fields(WfRequest *request, const char *kind, const char *form);

/* Gives a form's field a value to show, unless it already shows what the visitor typed. */
void wf_request_fill_in(WfRequest *request, const char *form, const char *field, const char *value);

/* Has the request's form show what was typed in it. */
void wf_request_keep_typed(WfRequest *request, const char *form);

/* With no `value`, removes the cookie. */
void wf_request_set_cookie(WfRequest *request, const char *name, const char *value);

/* A new link to this page, with one more field in its query. `value` must need no escaping. */
char *wf_request_link_with(const WfRequest *request, const char *name, const char *value);

/* The ways to reply. Each returns TRUE. `link` is relative to the site. */
gboolean wf_request_render(WfRequest *request, const char *template);
gboolean wf_request_redirect(WfRequest *request, const char *link);

/* FALSE if static/ has no such file. */
gboolean wf_request_send_file(WfRequest *request, const char *name);
