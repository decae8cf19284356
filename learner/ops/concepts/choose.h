/* The ways in which a user names a picture: by number on a contact sheet, by id or by path. */
#pragma once

#include "learner/image/records.h"

/* Whether it is a path that exists. A file called 12 is named as ./12. */
gboolean wf_choice_is_file(const char *typed);

/* For anything that is not an existing path, returns a new array of the WfId of the pool's pictures
 * that it names. A path that no longer exists names the picture that was once added from it.
 * Numbers refer to the last contact sheet of `concept_name`. */
GArray *wf_choice_ids(WfTxn *txn, const char *concept_name, const char *typed, GError **error);

/* To get the descriptor of one picture, call both of these. The first acts only if `typed` is a
 * file, and must be called before a transaction begins, because decoding is slow. The second acts
 * only if it is not a file, and looks it up in the pool. */
gboolean wf_choice_describe_file(const char *typed, WfDescriptor *descriptor, GError **error);
gboolean wf_choice_describe_stored(WfTxn *txn, const char *concept_name, const char *typed,
                                   WfDescriptor *descriptor, GError **error);

/* Records the numbers of a new contact sheet: from now on, the numbers from `first` upwards stand
 * for these WfId. */
void wf_choice_number(WfTxn *txn, const char *concept_name, guint first, const GArray *ids);
