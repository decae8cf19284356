#include "learner/source/imap-protocol.h"

#include "learner/imap.h"

#include <sys/socket.h>
#include <unistd.h>

/* Its value is no secret. It only keeps one family of processes apart from another. */
#define SHARING_VARIABLE "WHYFOLDER_IMAP_SHARED"

GVariant *wf_imap_entries_pack(const GArray *entries)
{
    return g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, entries ? entries->data : NULL,
                                     entries ? entries->len * sizeof(WfImapEntry) : 0, 1);
}

GArray *wf_imap_entries_unpack(GVariant *bytes)
{
    return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(WfImapEntry)),
                               g_variant_get_data(bytes),
                               g_variant_get_size(bytes) / sizeof(WfImapEntry));
}

void wf_imap_share_accounts(void)
{
    g_autofree char *family = g_uuid_string_random();
    g_setenv(SHARING_VARIABLE, family, TRUE);
}

char *wf_imap_shared_name(const char *url)
{
    const char *family = g_getenv(SHARING_VARIABLE);
    if (!family)
        return NULL;
    g_autofree char *both = g_strconcat(family, url, NULL);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, both, -1);
    return g_strconcat(WF_IMAP_HELPER "-", hash, NULL);
}

gboolean wf_imap_peer_is_us(int socket)
{
    struct ucred peer;
    socklen_t size = sizeof peer;
    return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
}
