#include "tools/doctor/probe.h"

#include "learner/error.h"
#include "learner/seal.h"

#include <errno.h>
#include <libmilter/mfapi.h>
#include <poll.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#define FORGED WF_HEADER_PREFIX "Folder"
#define STATUS WF_HEADER_PREFIX "Status"
#define ANSWER_MAX 65536

static void add_number(GString *out, guint32 number)
{
    guint32 sent = GUINT32_TO_BE(number);
    g_string_append_len(out, (const char *)&sent, sizeof sent);
}

static void add_packet(GString *out, char command, const char *first, const char *second)
{
    gsize sizes[] = {first ? strlen(first) + 1 : 0, second ? strlen(second) + 1 : 0};
    add_number(out, 1 + sizes[0] + sizes[1]);
    g_string_append_c(out, command);
    g_string_append_len(out, first, (gssize)sizes[0]);
    g_string_append_len(out, second, (gssize)sizes[1]);
}

/* Our milter answers nothing between the negotiation and the end of the message, so the whole
 * session can be sent at once. */
static GString *session_for(const char *recipient, gboolean sealed)
{
    GString *out = g_string_new(NULL);
    add_number(out, 1 + MILTER_OPTLEN);
    g_string_append_c(out, SMFIC_OPTNEG);
    add_number(out, SMFI_PROT_VERSION);
    add_number(out, SMFI_CURR_ACTS);
    add_number(out, SMFI_CURR_PROT);
    add_packet(out, SMFIC_MAIL, "<>", NULL);
    add_packet(out, SMFIC_RCPT, recipient, NULL);
    add_packet(out, SMFIC_HEADER, "From", "doctor@example.org");
    add_packet(out, SMFIC_HEADER, "Subject", "A probe");
    add_packet(out, SMFIC_HEADER, FORGED, "Forged");
    /* A packet of macros starts with the command that they are for. */
    g_autofree char *macro = g_strdup_printf("%c%s", SMFIC_BODYEOB, WF_SEAL_MACRO);
    if (sealed)
        add_packet(out, SMFIC_MACRO, macro, "yes");
    add_packet(out, SMFIC_BODYEOB, NULL, NULL);
    add_packet(out, SMFIC_QUIT, NULL, NULL);
    return out;
}

static gboolean send_session(int fd, const char *path, const GString *session, GError **error)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    if (g_strlcpy(address.sun_path, path, sizeof address.sun_path) >= sizeof address.sun_path)
        return wf_fail(error, WF_ERROR_CONFIG, "%s is too long a path for a socket", path);
    if (connect(fd, (struct sockaddr *)&address, sizeof address) != 0 ||
        send(fd, session->str, session->len, MSG_NOSIGNAL) < 0)
        return wf_fail_errno(error, errno, "%s", path);
    return TRUE;
}

/* Reads the milter's replies until it closes the connection. */
static gboolean receive(int fd, const char *path, GString *answer, GError **error)
{
    gint64 deadline = g_get_monotonic_time() + WF_PROBE_SECONDS * G_TIME_SPAN_SECOND;
    while (answer->len < ANSWER_MAX) {
        struct pollfd input = {.fd = fd, .events = POLLIN};
        gint64 left = (deadline - g_get_monotonic_time()) / G_TIME_SPAN_MILLISECOND;
        if (left <= 0 || poll(&input, 1, (int)left) <= 0)
            return wf_fail(error, WF_ERROR_BUSY, "%s: no answer in %d seconds", path,
                           WF_PROBE_SECONDS);
        char piece[BUFSIZ];
        ssize_t count = read(fd, piece, sizeof piece);
        if (count <= 0)
            break;
        g_string_append_len(answer, piece, count);
    }
    return TRUE;
}

/* A packet is its length, a command, and data. The string's last NUL bounds the comparisons. */
static WfProbe read_answer(const GString *answer, const char *verdict)
{
    WfProbe probe = {0};
    guint32 length;
    for (gsize at = 0; answer->len - at > sizeof length; at += length) {
        memcpy(&length, answer->str + at, sizeof length);
        length = GUINT32_FROM_BE(length);
        at += sizeof length;
        if (length > answer->len - at)
            break;
        const char *packet = answer->str + at;
        /* A request to change a header starts with the header's number. An empty value removes the
         * header. */
        if (*packet == SMFIR_CHGHEADER && length == 1 + sizeof(guint32) + sizeof FORGED + 1)
            probe.removed |= g_ascii_strcasecmp(packet + 1 + sizeof(guint32), FORGED) == 0;
        if (*packet == SMFIR_ADDHEADER)
            probe.judged |= g_str_equal(packet + 1, verdict);
    }
    return probe;
}

gboolean wf_probe(const char *path, const char *recipient, gboolean sealed, WfProbe *probe,
                  GError **error)
{
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return wf_fail_errno(error, errno, "cannot make a socket");
    g_autoptr(GString) answer = g_string_new(NULL);
    g_autoptr(GString) session = session_for(recipient, sealed);
    gboolean answered = send_session(fd, path, session, error) && receive(fd, path, answer, error);
    close(fd);
    *probe = read_answer(answer, sealed ? WF_HEADER_SEALED : STATUS);
    return answered;
}
