/* Our own headers, as the milter and `whyfolder filter` write them. */
#pragma once

#include "learner/digest.h"

#define WF_HEADER_PREFIX "X-Whyfolder-"

/* The longest folder name and the longest reason that a header carries, in bytes, and the most
 * Concept headers that are written. */
enum {
    WF_STAMP_FOLDER_MAX = 1000,
    WF_STAMP_REASON_MAX = 400,
    WF_STAMP_CONCEPTS_MAX = 10
};

/* A verdict in the form that the headers carry. The struct does not own its strings, each of which
 * may be NULL and may hold any bytes. */
typedef struct {
    WfStatus status;     /* WF_STATUS_NONE: no headers at all */
    const char *folder;  /* with "/" between levels; written unless the status is inbox */
    const char *reason;  /* NULL leaves the header out */
    const char *mailbox; /* whose verdict this is */
    double confidence;
    GStrv concepts;     /* one X-Whyfolder-Concept header each */
    char separator;     /* the delivery agent's, between levels; 0 stands for "/" */
    gboolean unencoded; /* each value as one line of UTF-8, for Sieve, which encodes it itself */
} WfStamp;

typedef struct {
    const char *name;
    char *value; /* ASCII, folded with "\n\t", with no space before it and no line end after it */
} WfHeader;

/* Whether a header of this name, in any case, is ours and so must go from incoming mail. */
gboolean wf_header_is_ours(const char *name);

/* A new array of WfHeader, which frees their values. If the delivery agent would mistake the folder
 * for another, for example because a level of its name holds the separator, the folder is left out
 * and the status becomes inbox. */
GArray *wf_stamp_headers(const WfStamp *stamp);

/* The status that those headers state. */
WfStatus wf_stamp_status(const WfStamp *stamp);

/* A stamp as bytes for another process, all but `unencoded`. Its strings must be UTF-8. */
GBytes *wf_stamp_pack(const WfStamp *stamp);

/* A new stamp that owns its strings, from bytes that need not be trusted. */
WfStamp *wf_stamp_unpack(GBytes *bytes);

/* Only for a stamp from wf_stamp_unpack(). */
void wf_stamp_free(WfStamp *stamp);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfStamp, wf_stamp_free)

/* Whether a Folder header can carry this name exactly. */
gboolean wf_stamp_can_name(const char *folder);

/* Reads the unfolded value of a Status header. */
WfStatus wf_stamp_parse_status(const char *value, double *confidence);

/* Copies a message of any size, given in pieces of any size, byte for byte but for our headers:
 * those that it has are dropped, and the stamp's go on top, after any mbox "From " line. */
typedef struct WfStamper WfStamper;

/* With a NULL stamp it removes our headers and adds none. */
WfStamper *wf_stamper_new(const WfStamp *stamp);
void wf_stamper_free(WfStamper *stamper);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfStamper, wf_stamper_free)

/* Each appends to `out` what can now be written. The last few bytes may wait for the finish. */
void wf_stamper_feed(WfStamper *stamper, const void *piece, gsize length, GString *out);
void wf_stamper_finish(WfStamper *stamper, GString *out);
