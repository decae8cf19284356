/* Limits on everything that a sender controls, besides WF_MESSAGE_MAX and WF_DIGEST_TEXT_MAX. A
 * message that passes a limit is judged on what was read up to that point. */
#pragma once

enum {
    /* Headers of a message. */
    WF_HEADERS_MAX = 5000,
    /* Headers of all its parts together. */
    WF_PART_HEADERS_MAX = 20000,
    /* Bytes of one header, and of all To and Cc headers together. */
    WF_HEADER_LENGTH_MAX = 32 * 1024,
    /* Bytes of the Content-* headers of all parts together. */
    WF_CONTENT_HEADERS_LENGTH_MAX = 512 * 1024,
    /* Addresses kept of To and Cc. */
    WF_RECIPIENTS_MAX = 200,
    /* Address groups in one header. */
    WF_GROUPS_MAX = 100,
    /* Message ids kept of a thread: its first, and the newest others. */
    WF_REFERENCES_MAX = 20,
    /* Authentication-Results headers kept. */
    WF_AUTHENTICATION_RESULTS_MAX = 10,
    /* Other headers kept. As many again are kept of those that mark spam or bulk mail. */
    WF_KEPT_HEADERS_MAX = 60,
    /* Bytes kept of the name of one of those, and of its value. */
    WF_KEPT_HEADER_LENGTH_MAX = 120,
    /* Addresses kept that a Bcc was delivered to. */
    WF_ALIASES_MAX = 10,
    /* Bytes kept of a subject or of an Authentication-Results header. */
    WF_LINE_MAX = 2000,
    /* Bytes kept of an address, a name, a message id, a list, a host or a type. */
    WF_NAME_MAX = 255,

    /* MIME parts. Every line that starts with "--" counts as one, since it may be a boundary. */
    WF_PARTS_MAX = 5000,
    /* Parts within parts, attached messages included. */
    WF_DEPTH_MAX = 32,
    /* Lines of a multipart message. The lines of an attached message are counted again when it is
     * parsed. */
    WF_LINES_MAX = 2 * 1000 * 1000,
    /* Bytes of attached messages and of what documents hold, all together. */
    WF_ATTACHED_MESSAGES_MAX = 64 * 1024 * 1024,
    /* Bytes decoded of one plain text part. */
    WF_PLAIN_MAX = 128 * 1024,
    /* Bytes decoded of one HTML part. */
    WF_HTML_MAX = 512 * 1024,
    /* Bytes decoded of all plain and HTML parts together. */
    WF_DECODED_MAX = 1024 * 1024,
    /* HTML elements open at once. */
    WF_HTML_DEPTH_MAX = 500,
    /* Bytes of the different names of elements and attributes in one HTML part, roughly. */
    WF_HTML_NAMES_MAX = 4000,
    /* Attachments that are listed, and likewise pictures. */
    WF_ATTACHMENTS_MAX = 100,
    /* Documents given to the decoder, those inside others included. */
    WF_DOCUMENTS_MAX = 16,
    /* Bytes decoded of one invitation. */
    WF_CALENDAR_MAX = 4 * 1024 * 1024,
    /* Summaries, places and descriptions read of one invitation. */
    WF_CALENDAR_TEXTS_MAX = 60,
    /* Bytes kept of one PDF's text, and the pages in which they are sought. */
    WF_PDF_TEXT_MAX = 4096,
    WF_PDF_PAGES_MAX = 3,
    /* Hosts of links kept. */
    WF_LINK_HOSTS_MAX = 50,
};
