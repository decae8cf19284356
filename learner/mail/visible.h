/* Collects text as a reader sees it: in NFC, without control or invisible characters, with each run
 * of white space made one space, one line break or one empty line, and none at either end. */
#pragma once

#include "learner/mail/header.h"

typedef struct {
    GString *text;
    gsize limit;
    guint quotes; /* the depth of quotation with which new lines are marked; the caller sets it */

    guint breaks_due;
    gboolean space_due;
    gsize word;           /* where the last word starts */
    gboolean word_is_nfc; /* FALSE when in doubt */
} WfVisible;

WfVisible wf_visible_new(gsize limit);
void wf_visible_clear(WfVisible *visible);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WfVisible, wf_visible_clear)

/* Adds UTF-8, in which line ends count as spaces and invalid bytes as nothing. */
void wf_visible_add(WfVisible *visible, WfByteRange text);

/* Ends the line, even an empty one. */
void wf_visible_break(WfVisible *visible);

/* Has what comes next start a line, or a paragraph. */
void wf_visible_start_line(WfVisible *visible);
void wf_visible_start_paragraph(WfVisible *visible);

/* Adds a plain text body. `flowed` and `delete_space` are the parameters of RFC 3676. */
void wf_visible_add_plain(WfVisible *visible, WfByteRange text, gboolean flowed,
                          gboolean delete_space);

/* Whether more text would make no difference. */
gboolean wf_visible_is_full(const WfVisible *visible);

/* Hands over at most `limit` bytes of whole characters. Nothing can be added afterwards. */
char *wf_visible_finish(WfVisible *visible);

/* A new string with one line of text, cleaned as above. `text` may be NULL. */
char *wf_visible_line(const char *text, gsize limit);
