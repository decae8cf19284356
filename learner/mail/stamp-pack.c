/* A stamp as bytes, in which a worker process hands it over. */
#include "learner/stamp.h"

#define STAMP_TYPE "(dyymsmsmsas)"

typedef struct {
    WfStamp stamp;
    GVariant *storage; /* what the stamp points into */
} Unpacked;

GBytes *wf_stamp_pack(const WfStamp *stamp)
{
    char *no_concepts[] = {NULL};
    g_autoptr(GVariant) packed = g_variant_ref_sink(g_variant_new(
        "(dyymsmsms^as)", stamp->confidence, stamp->status, stamp->separator, stamp->folder,
        stamp->reason, stamp->mailbox, stamp->concepts ? stamp->concepts : no_concepts));
    return g_variant_get_data_as_bytes(packed);
}

WfStamp *wf_stamp_unpack(GBytes *bytes)
{
    Unpacked *unpacked = g_new0(Unpacked, 1);
    WfStamp *stamp = &unpacked->stamp;
    guint8 status = 0;
    unpacked->storage =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(STAMP_TYPE), bytes, FALSE));
    g_variant_get(unpacked->storage, "(dyym&sm&sm&s^as)", &stamp->confidence, &status,
                  &stamp->separator, &stamp->folder, &stamp->reason, &stamp->mailbox,
                  &stamp->concepts);
    stamp->status = status <= WF_STATUS_FILE ? status : WF_STATUS_NONE;
    return stamp;
}

void wf_stamp_free(WfStamp *stamp)
{
    if (!stamp)
        return;
    g_strfreev(stamp->concepts);
    g_variant_unref(((Unpacked *)stamp)->storage);
    g_free(stamp);
}
