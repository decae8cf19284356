/* The kind of source that is files on this machine. Its folders may be of different formats. */
#pragma once

#include "learner/source/kind.h"

typedef enum {
    WF_FORMAT_MAILDIR,
    WF_FORMAT_MOZILLA_MAILDIR, /* Thunderbird's, which keeps the flags in headers */
    WF_FORMAT_MBOX,
    WF_FORMAT_LOOSE, /* a directory with a file for each message, as in MH */
    WF_FORMAT_LABEL, /* the messages of a Gmail export that have one label */
} WfFileFormat;

/* The `kind_data` of such a source's folders. */
typedef struct {
    WfFileFormat format;
    GArray *labelled; /* for WF_FORMAT_LABEL, its WfSourceMessage */
} WfFileFolder;

WfSourceFolder *wf_file_folder_new(const char *name, const char *path, WfFileFormat format);

WfSource *wf_files_open(const char *path, GError **error);
