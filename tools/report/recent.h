/* What became of a recent message. */
#pragma once

#include "learner/discarded.h"
#include "learner/recent.h"
#include "tools/report/report.h"

json_t *wf_report_recent(const WfRecentMessage *message);

/* A new phrase on what whyfolder did: "Filed in Travel". */
char *wf_recent_act_text(const WfRecentMessage *message);

/* The same, followed by how sure it was if it chose a folder: "Filed in Travel (92% sure)". */
char *wf_recent_verdict_text(const WfRecentMessage *message);

/* A new phrase on what the user has made of that, "but you moved it to Work"; NULL for nothing. */
char *wf_recent_standing_text(const WfRecentMessage *message);

/* Whole sentences on what delivery did with it and where it lies now. NULL if no import saw it. */
char *wf_recent_whereabouts_text(const WfRecentMessage *message);

/* A new sentence that says so if older mail was left unsearched; otherwise NULL. */
char *wf_recent_cut_short_text(const WfRecent *recent);

char *wf_discarded_text(const WfDiscarded *discarded);
json_t *wf_report_discarded(const WfDiscarded *discarded);

/* A new clause on the folders that were not searched whole, or NULL. */
char *wf_partly_read_text(const WfDiscardedSearch *search);
