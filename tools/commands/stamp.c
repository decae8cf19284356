#include "learner/message.h"
#include "tools/commands.h"
#include "tools/delivery.h"

#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

/* Dovecot logs an error when a program leaves some of its input unread. */
static void skip_the_rest(void)
{
    char piece[BUFSIZ];
    while (read(STDIN_FILENO, piece, sizeof piece) > 0)
        continue;
}

/* When Dovecot runs us as a service, standard input is the socket that the asker connected to. */
static uid_t find_asker(void)
{
    struct ucred peer;
    socklen_t size = sizeof peer;
    return getsockopt(STDIN_FILENO, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 ? peer.uid
                                                                                : geteuid();
}

static gboolean run(WfCall *call, GError **error)
{
    g_autoptr(GBytes) message = wf_message_load(NULL, NULL, error);
    if (!message)
        return FALSE;
    skip_the_rest();
    g_autoptr(WfStamp) stamp = wf_delivery_judge(call, find_asker(), message);
    if (!stamp)
        return TRUE;

    stamp->unencoded = TRUE;
    g_autoptr(GArray) headers = wf_stamp_headers(stamp);
    for (guint i = 0; i < headers->len; i++) {
        const WfHeader *header = &g_array_index(headers, WfHeader, i);
        printf("%s\t%s\n", header->name, header->value);
    }
    return TRUE;
}

const WfCommand wf_command_stamp = {
    .name = "stamp",
    .summary = "Print the headers for a message, for a Sieve script to add",
    .details = "Reads the message from standard input. Each line is a header's name, a tab, and\n"
               "its value in UTF-8. It prints nothing for a user who is not enrolled, or when\n"
               "it cannot judge the message in time.",
    .example = "whyfolder --user bo@example.org stamp <message.eml",
    .run = run,
};
