/* One type of line in a dump. */
#pragma once

#include "learner/core/snapshot.h"

#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

typedef struct {
    const char *type;
    WfTable table; /* each of its records is a line */

    /* A new object for one record, without its "type". NULL leaves the record out. */
    json_t *(*dump)(WfSnapshot *snapshot, WfSlice key, WfSlice value);

    /* Sections before this one have been restored. */
    gboolean (*restore)(WfSnapshot *snapshot, json_t *line, GError **error);
} WfSection;

extern const WfSection wf_section_option, wf_section_folder, wf_section_forgotten,
    wf_section_message;
extern const WfSection wf_section_fingerprint, wf_section_correspondent, wf_section_lifted;
extern const WfSection wf_section_group, wf_section_keyword, wf_section_rule;
extern const WfSection wf_section_picture, wf_section_removed_picture, wf_section_concept;

/* json_unpack() with a GError. */
gboolean wf_dump_unpack(json_t *object, GError **error, const char *format, ...);

/* The folder's name, or null. */
json_t *wf_dump_folder(const WfSnapshot *snapshot, guint32 id);

/* The id of a folder that an earlier line gave; WF_NO_FOLDER for null. */
gboolean wf_restore_folder(const WfSnapshot *snapshot, json_t *name, guint32 *id, GError **error);

/* A list of these strings. */
json_t *wf_dump_texts(char *const *texts);

json_t *wf_dump_id(const WfId *id);
gboolean wf_restore_id(const char *hex, WfId *id, GError **error);

/* A hash of 64 bits is written as hexadecimal text, since many readers of JSON would round it. */
json_t *wf_dump_hash(guint64 hash);
gboolean wf_restore_hash(json_t *hex, guint64 *hash, GError **error);
