/* What passes between a pool and one of its workers, over a stream socket. */
#pragma once

#include <glib.h>

#define WF_CHANNEL_FOREVER G_MAXINT64

/* A request has the client's name as its text. A reply has either content or, if `failed`, an
 * error's kind, its message as the text and any hint as the content. */
typedef struct {
    guint8 failed, error_kind;
    guint8 last; /* the worker ends after this reply */
    char *text;
    GBytes *content;
} WfPacket;

void wf_packet_clear(WfPacket *packet);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WfPacket, wf_packet_clear)

/* Both return 0, ETIMEDOUT at `deadline` (a monotonic time), or another errno if the other end has
 * gone or makes no sense. Neither raises SIGPIPE. */
int wf_channel_send(int socket, const WfPacket *packet, gint64 deadline);
int wf_channel_receive(int socket, WfPacket *packet, gint64 deadline);

/* Waits for one of poll(2)'s events, with the same results. */
int wf_channel_await(int socket, short event, gint64 deadline);
