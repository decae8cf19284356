/* Taking a message into the store, and the user's word on it. */
#pragma once

#include "learner/core/snapshot.h"

/* The message's example, for the caller to free. A new message is stored first, unsorted, with the
 * verdict that it was delivered with. `lies_in` names its folder, if that is known. A digest with
 * no time of arrival takes `file_time`. If its pictures were examined, what was found is kept. */
WfExample *wf_intake_message(WfSnapshot *snapshot, WfDigest *digest, gint64 file_time,
                             const char *lies_in);

/* Gives the example a label of WF_BASIS_MOVED or stronger. It returns FALSE and changes nothing if
 * the example already has an equally strong label for that folder, or a stronger one for another. A
 * move back to the inbox counts as a correction, so it replaces any label. */
gboolean wf_intake_label(WfSnapshot *snapshot, WfExample *example, WfFolder *folder, WfBasis basis);
