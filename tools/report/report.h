/* What all reports are made of. README.md says how to write one. */
#pragma once

#include "learner/phrasing.h"

#include <jansson.h>

typedef struct {
    char *text;       /* a whole sentence, with its full stop */
    const char *hint; /* a constant clause for someone at a shell, or NULL */
} WfRemark;

typedef GArray WfRemarks; /* of WfRemark */

WfRemarks *wf_remarks_new(void);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfRemarks, g_array_unref)

void wf_remark(WfRemarks *remarks, const char *hint, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* A list of their texts, without the hints. */
json_t *wf_json_remarks(const WfRemarks *remarks);

/* Null for NULL. Bytes that are not UTF-8, as a file's name may have, are replaced. */
json_t *wf_json_text(const char *text);
json_t *wf_json_texts(char *const *texts);

/* The same for a new string, which it frees. */
json_t *wf_json_take(char *text);

/* The subject, or words that say that there is none. */
const char *wf_subject_text(const char *subject);

/* A new string in local time: "2024-03-09 17:05". */
char *wf_time_text(gint64 time);

/* The same without the time of day. */
char *wf_date_text(gint64 time);
