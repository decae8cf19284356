/* All that a visitor controls is bounded here. whyfolder-web(1) states the same. */
#pragma once

enum {
    WF_WEB_CONNECTIONS_MAX = 256,
    WF_WEB_HEAD_BYTES_MAX = 32 * 1024, /* the request line and the headers */
    WF_WEB_ADDRESS_BYTES_MAX = 8 * 1024,
    WF_WEB_FORM_BYTES_MAX = 64 * 1024,
    WF_WEB_FORM_FIELDS_MAX = 256,
    WF_WEB_TRANSFER_SECONDS_MAX = 10, /* for a whole request to arrive, or a reply to be taken */
    WF_WEB_STORE_SECONDS_MAX = 3,     /* of waiting for a busy store */

    WF_WEB_WORKERS_MAX = 12,
    WF_WEB_TURN_SECONDS_MAX = 20,  /* of waiting for a worker */
    WF_WEB_PAGE_SECONDS_MAX = 180, /* longer than teaching an image concept may take */

    WF_WEB_SESSIONS_EACH_MAX = 20,
    WF_WEB_SESSION_HOURS_MAX = 12,
    WF_WEB_DRAFTS_EACH_MAX = 10, /* previews that one mailbox can have open */

    WF_WEB_PASSWORD_BYTES_MAX = 1024,
    WF_WEB_IMAP_SECONDS_MAX = 20,
};
