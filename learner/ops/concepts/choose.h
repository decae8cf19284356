/* The ways in which a user names a picture: by number on a contact sheet, by id or by path. */
#pragma once

#include "learner/image/records.h"

/* Whether it is a path that exists. A file called 12 is named as ./12. */
gboolean wf_choice_is_file(const char *typed);

/* For all else: a new array of the WfId that it names, each in the pool. A path that no longer
 * exists names the picture that was added by it. Numbers take a `concept_name`. */
GArray *wf_choice_ids(WfTxn *txn, const char *concept_name, const char *typed, GError **error);

/* The descriptor of one picture, in two halves that are both called: the first decodes a file,
 * before any transaction begins, and the second finds any other picture in the pool. */
gboolean wf_choice_describe_file(const char *typed, WfDescriptor *descriptor, GError **error);
gboolean wf_choice_describe_stored(WfTxn *txn, const char *concept_name, const char *typed,
                                   WfDescriptor *descriptor, GError **error);

/* From now on, the concept's numbers from `first` stand for these WfId. */
void wf_choice_number(WfTxn *txn, const char *concept_name, guint first, const GArray *ids);
