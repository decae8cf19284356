/* The pool of pictures, and what was added to it. */
#pragma once

#include "learner/pool.h"
#include "tools/report/report.h"

json_t *wf_report_picture(const WfPoolPicture *picture);

/* A new name for it that tells nothing of the server's files. */
char *wf_picture_label(const WfPoolPicture *picture);

json_t *wf_report_pool_added(const WfPoolReport *report);
void wf_pool_added_remarks(WfRemarks *remarks, const WfPoolReport *report);

/* These remarks are true both of a dry run and afterwards. */
void wf_pool_removed_remarks(WfRemarks *remarks, guint pictures);

/* A new sentence on the last collection from mail, or NULL if there has been none. */
char *wf_collection_text(const WfCollection *collection);
