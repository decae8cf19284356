#include "learner/doveadm.h"

#include "learner/error.h"
#include "learner/source/script-file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <sysexits.h>
#include <unistd.h>

/* Dovecot may have to index a large folder first. */
#define QUERY_SECONDS 900

#define PIECE_SIZE 65536

#define BROKER_VARIABLE "WHYFOLDER_DOVEADM_FD"
/* Above those that workers and jobs use for other things. */
#define BROKER_FD_LEAST 10
/* Several times as many as all workers and jobs need, since each of these processes is root's. */
#define BROKER_CHILDREN_MOST 64

/* An order to the broker is one of these, followed by the user's name. */
#define ADMIT '+'
#define DISMISS '-'

enum {
    FOLDER_SIZE = 4096,
    GUID_SIZE = 64,
    USER_SIZE = 1024,
    UIDS_SIZE = WF_QUERY_UIDS_MOST * sizeof "4294967295",
};

typedef struct {
    guint32 query;
    char folder[FOLDER_SIZE], guid[GUID_SIZE], uids[UIDS_SIZE], target[FOLDER_SIZE];
} Request;

struct WfDoveadm {
    const WfSettings *settings;
    char *user;
    int server, client;            /* a request goes one way, and doveadm's wait status the other */
    int input, output, complaints; /* files in memory, which the two processes share */
};

/* The server's end of the socket, and the three files, on their way to the broker. */
typedef int Handover[4];

typedef union {
    struct cmsghdr head;
    char space[CMSG_SPACE(sizeof(Handover))];
} Attachment;

/* The words in capitals are replaced by the query's arguments. */
static const char *const queries[WF_QUERIES] = {
    [WF_QUERY_FOLDERS] = "doveadm -f json mailbox status -u USER -- guid FOLDER",
    [WF_QUERY_SUBSCRIPTIONS] = "doveadm -f json mailbox list -u USER -s",
    [WF_QUERY_RIGHTS] = "doveadm -f json acl get -u USER -- FOLDER",
    [WF_QUERY_MESSAGES] =
        ("doveadm -f json fetch -u USER -- 'uid guid flags date.received.unixtime size.virtual' "
         "mailbox FOLDER mailbox-guid GUID"),
    [WF_QUERY_TEXTS] = ("doveadm -f pager fetch -u USER -- 'uid size.physical text' "
                        "mailbox FOLDER mailbox-guid GUID uid UIDS"),
    [WF_QUERY_SCRIPTS] = "doveadm sieve list -u USER",
    [WF_QUERY_SCRIPT] = "doveadm -f json sieve get -u USER -- FOLDER",
    [WF_QUERY_SCRIPT_FILE] = "doveadm -D sieve list -u USER",
    [WF_QUERY_NAMESPACES] = "doveconf namespace",
    [WF_QUERY_CREATE] = "doveadm mailbox create -u USER -- FOLDER",
    [WF_QUERY_SUBSCRIBE] = "doveadm mailbox subscribe -u USER -- FOLDER",
    [WF_QUERY_REMOVE_EMPTY] = "doveadm mailbox delete -u USER -e -s -- FOLDER",
    [WF_QUERY_MOVE] = "doveadm move -u USER -- TARGET mailbox FOLDER mailbox-guid GUID uid UIDS",
    [WF_QUERY_SAVE] = "doveadm save -u USER -m FOLDER",
};

static void close_fd(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

void wf_doveadm_free(WfDoveadm *doveadm)
{
    if (!doveadm)
        return;
    close_fd(&doveadm->server);
    close_fd(&doveadm->client);
    close_fd(&doveadm->input);
    close_fd(&doveadm->output);
    close_fd(&doveadm->complaints);
    g_free(doveadm->user);
    g_free(doveadm);
}

int wf_doveadm_broker(void)
{
    const char *number = g_getenv(BROKER_VARIABLE);
    return number ? (int)g_ascii_strtoll(number, NULL, 10) : -1;
}

/* If there is no broker, or it has gone, the queries are run as the present user. */
static WfDoveadm *hand_to_broker(WfDoveadm *doveadm)
{
    Handover ends = {doveadm->server, doveadm->input, doveadm->output, doveadm->complaints};
    Attachment attachment = {.head = {.cmsg_len = CMSG_LEN(sizeof ends),
                                      .cmsg_level = SOL_SOCKET,
                                      .cmsg_type = SCM_RIGHTS}};
    memcpy(CMSG_DATA(&attachment.head), ends, sizeof ends);
    struct msghdr message = {.msg_iov = &(struct iovec){doveadm->user, strlen(doveadm->user)},
                             .msg_iovlen = 1,
                             .msg_control = &attachment,
                             .msg_controllen = sizeof attachment};
    int broker = wf_doveadm_broker();
    if (broker >= 0 && *doveadm->user && sendmsg(broker, &message, MSG_NOSIGNAL) > 0)
        wf_doveadm_attach(doveadm);
    return doveadm;
}

WfDoveadm *wf_doveadm_new(const WfSettings *settings, const char *user, GError **error)
{
    if (strpbrk(user, "*?")) {
        wf_fail(error, WF_ERROR_USAGE, "doveadm would take %s for a pattern of users", user);
        return NULL;
    }
    int ends[] = {-1, -1};
    socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends);
    g_autoptr(WfDoveadm) doveadm = g_new(WfDoveadm, 1);
    *doveadm = (WfDoveadm){.settings = settings,
                           .user = g_strdup(user),
                           .server = ends[0],
                           .client = ends[1],
                           .input = memfd_create("input", MFD_CLOEXEC),
                           .output = memfd_create("output", MFD_CLOEXEC),
                           .complaints = memfd_create("complaints", MFD_CLOEXEC)};
    if (ends[0] >= 0 && doveadm->input >= 0 && doveadm->output >= 0 && doveadm->complaints >= 0)
        return hand_to_broker(g_steal_pointer(&doveadm));
    wf_fail_errno(error, errno, "cannot prepare to run doveadm");
    return NULL;
}

static GStrv command_line(const WfDoveadm *doveadm, const char *words, const Request *request)
{
    g_autoptr(GStrvBuilder) argv = g_strv_builder_new();
    g_auto(GStrv) split = NULL;
    g_shell_parse_argv(words, NULL, &split, NULL);
    g_strv_builder_add(argv, split[0]);
    if (doveadm->settings->dovecot_config)
        g_strv_builder_add_many(argv, "-c", doveadm->settings->dovecot_config, NULL);
    const char *const blanks[][2] = {{"USER", doveadm->user},
                                     {"FOLDER", request->folder},
                                     {"GUID", request->guid},
                                     {"UIDS", request->uids},
                                     {"TARGET", request->target}};
    for (GStrv word = split + 1; *word; word++) {
        const char *value = *word;
        for (guint i = 0; i < G_N_ELEMENTS(blanks); i++)
            if (g_str_equal(*word, blanks[i][0]))
                value = blanks[i][1];
        g_strv_builder_add(argv, value);
    }
    return g_strv_builder_end(argv);
}

static void set_deadline(G_GNUC_UNUSED void *data)
{
    alarm(QUERY_SECONDS);
}

static gboolean empty(int fd)
{
    return ftruncate(fd, 0) == 0 && lseek(fd, 0, SEEK_SET) == 0;
}

static gboolean copy(int from, int to)
{
    char piece[PIECE_SIZE];
    ssize_t count;
    while ((count = read(from, piece, sizeof piece)) > 0)
        if (write(to, piece, count) != count)
            return FALSE;
    return count == 0;
}

/* Returns the wait status, or -1 if doveadm could not be run. Its output goes through a pipe,
 * because when doveadm writes straight to our file in memory, messages from an mbox lose their
 * headers. */
static int run(const WfDoveadm *doveadm, const char *words, const Request *request)
{
    g_auto(GStrv) argv = command_line(doveadm, words, request);
    GPid child;
    int output;
    if (!empty(doveadm->output) || !empty(doveadm->complaints) ||
        !g_spawn_async_with_pipes_and_fds(
            NULL, (const char *const *)argv, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD,
            set_deadline, NULL, doveadm->input, -1, doveadm->complaints, NULL, NULL, 0, &child,
            NULL, &output, NULL, NULL))
        return -1;
    gboolean whole = copy(output, doveadm->output);
    close(output);
    int status = -1;
    waitpid(child, &status, 0);
    return whole ? status : -1;
}

/* A copy, since the next query empties the file. It ends in a NUL that its size leaves out. */
static GBytes *contents_of(int fd)
{
    gsize size = MAX(lseek(fd, 0, SEEK_END), 0);
    char *bytes = g_malloc(size + 1);
    size = MAX(pread(fd, bytes, size, 0), 0);
    bytes[size] = '\0';
    return g_bytes_new_take(bytes, size);
}

/* Returns a wait status, as run() does. The debug log can show secrets from the user database, so
 * it goes to a file that the asking process does not share. */
static int read_script_file(const WfDoveadm *doveadm, const Request *request)
{
    WfDoveadm logged = *doveadm;
    logged.complaints = memfd_create("log", MFD_CLOEXEC);
    int status = run(&logged, queries[WF_QUERY_SCRIPT_FILE], request);
    g_autoptr(GBytes) log = contents_of(logged.complaints);
    close_fd(&logged.complaints);
    if (status == -1 || !empty(doveadm->output) || !empty(doveadm->complaints))
        return -1;
    g_autofree char *text = g_strconcat("", g_bytes_get_data(log, NULL), NULL);
    g_autoptr(GError) error = NULL;
    if (wf_script_file_copy(text, doveadm->output, &error))
        return 0;
    dprintf(doveadm->complaints, "%s\n", error->message);
    return W_EXITCODE(EX_IOERR, 0);
}

static int run_query(const WfDoveadm *doveadm, const Request *request)
{
    return request->query == WF_QUERY_SCRIPT_FILE ? read_script_file(doveadm, request)
                                                  : run(doveadm, queries[request->query], request);
}

void wf_doveadm_serve(WfDoveadm *doveadm)
{
    close_fd(&doveadm->client);
    Request request;
    while (recv(doveadm->server, &request, sizeof request, 0) == sizeof request &&
           request.query < WF_QUERIES) {
        request.folder[FOLDER_SIZE - 1] = request.guid[GUID_SIZE - 1] = '\0';
        request.uids[UIDS_SIZE - 1] = request.target[FOLDER_SIZE - 1] = '\0';
        int status = run_query(doveadm, &request);
        send(doveadm->server, &status, sizeof status, MSG_NOSIGNAL);
    }
    close_fd(&doveadm->server);
}

void wf_doveadm_attach(WfDoveadm *doveadm)
{
    close_fd(&doveadm->server);
}

gboolean wf_doveadm_start_server(WfDoveadm *doveadm, GError **error)
{
    pid_t child = fork();
    if (child < 0)
        return wf_fail_errno(error, errno, "cannot start a process");
    if (child == 0) {
        wf_doveadm_serve(doveadm);
        _exit(0);
    }
    wf_doveadm_attach(doveadm);
    return TRUE;
}

typedef struct {
    const WfSettings *settings;
    int handovers;        /* any worker or job can write to this socket */
    int orders;           /* only the process that started the broker can write to this one */
    GHashTable *admitted; /* a user's name -> the number of pages and jobs at work for them */
    guint children;
} Broker;

/* The other end of the broker's `orders`. Workers close it, and jobs lose it as they start. */
static int order_socket = -1;

static void give_order(char kind, const char *user)
{
    g_autofree char *order = g_strdup_printf("%c%s", kind, user);
    if (order_socket >= 0)
        TEMP_FAILURE_RETRY(send(order_socket, order, strlen(order), MSG_NOSIGNAL));
}

void wf_doveadm_admit(const char *user)
{
    give_order(ADMIT, user);
}

void wf_doveadm_dismiss(const char *user)
{
    give_order(DISMISS, user);
}

/* Takes all that are waiting. FALSE once the process that gives them has ended. */
static gboolean take_orders(Broker *broker)
{
    char order[1 + USER_SIZE];
    ssize_t size;
    while ((size = recv(broker->orders, order, sizeof order - 1, MSG_DONTWAIT)) > 0) {
        order[size] = '\0';
        const char *user = order + 1;
        int count = GPOINTER_TO_INT(g_hash_table_lookup(broker->admitted, user));
        count += *order == ADMIT ? 1 : -1;
        if (count > 0)
            g_hash_table_insert(broker->admitted, g_strdup(user), GINT_TO_POINTER(count));
        else
            g_hash_table_remove(broker->admitted, user);
    }
    return size < 0 && errno == EAGAIN;
}

/* The sender has no privilege, so nothing that it says is trusted: the name must be that of one
 * admitted user, and root writes to nothing but files in memory, which alone have seals. */
static gboolean may_serve(Broker *broker, const WfDoveadm *doveadm)
{
    while (waitpid(-1, NULL, WNOHANG) > 0)
        broker->children--;
    /* The order that admits this user may have arrived only just before the handover. */
    return broker->children < BROKER_CHILDREN_MOST && take_orders(broker) &&
           g_hash_table_contains(broker->admitted, doveadm->user) &&
           !strpbrk(doveadm->user, "*?") && fcntl(doveadm->input, F_GET_SEALS) >= 0 &&
           fcntl(doveadm->output, F_GET_SEALS) >= 0 && fcntl(doveadm->complaints, F_GET_SEALS) >= 0;
}

/* FALSE when nobody is left to ask, or one who asks breaks the protocol. */
static gboolean take_handover(Broker *broker)
{
    char user[USER_SIZE] = "";
    Attachment attachment = {0};
    struct msghdr message = {.msg_iov = &(struct iovec){user, sizeof user - 1},
                             .msg_iovlen = 1,
                             .msg_control = &attachment,
                             .msg_controllen = sizeof attachment};
    if (TEMP_FAILURE_RETRY(recvmsg(broker->handovers, &message, MSG_CMSG_CLOEXEC)) <= 0 ||
        attachment.head.cmsg_len != CMSG_LEN(sizeof(Handover)))
        return FALSE;
    Handover ends;
    memcpy(ends, CMSG_DATA(&attachment.head), sizeof ends);
    WfDoveadm doveadm = {broker->settings, user, ends[0], -1, ends[1], ends[2], ends[3]};
    pid_t child = !(message.msg_flags & MSG_TRUNC) && may_serve(broker, &doveadm) ? fork() : -1;
    if (child == 0) {
        close(broker->handovers);
        close(broker->orders);
        wf_doveadm_serve(&doveadm);
        _exit(0);
    }
    broker->children += child > 0;
    for (guint i = 0; i < G_N_ELEMENTS(ends); i++)
        close(ends[i]);
    return TRUE;
}

static void run_broker(const WfSettings *settings, int handovers, int orders)
{
    g_autoptr(GHashTable) admitted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Broker broker = {settings, handovers, orders, admitted, 0};
    struct pollfd sockets[] = {{handovers, POLLIN, 0}, {orders, POLLIN, 0}};
    while (TEMP_FAILURE_RETRY(poll(sockets, G_N_ELEMENTS(sockets), -1)) > 0 && take_orders(&broker))
        if (sockets[0].revents && !take_handover(&broker))
            return;
}

gboolean wf_doveadm_start_broker(const WfSettings *settings, GError **error)
{
    int handovers[] = {-1, -1};
    int orders[] = {-1, -1};
    pid_t child = socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, handovers) == 0 &&
                          socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, orders) == 0
                      ? fork()
                      : -1;
    if (child == 0) {
        close(handovers[1]);
        close(orders[1]);
        run_broker(settings, handovers[0], orders[0]);
        _exit(0);
    }
    int broker = child < 0 ? -1 : fcntl(handovers[1], F_DUPFD_CLOEXEC, BROKER_FD_LEAST);
    if (broker < 0) {
        wf_fail_errno(error, errno, "cannot start the process that runs doveadm");
        close_fd(&orders[1]);
    }
    order_socket = orders[1];
    close_fd(&orders[0]);
    close_fd(&handovers[0]);
    close_fd(&handovers[1]);
    g_autofree char *number = g_strdup_printf("%d", broker);
    return broker >= 0 && g_setenv(BROKER_VARIABLE, number, TRUE);
}

/* The first error is the cause. What follows it is a consequence, or a backtrace. */
static char *cause_in(const char *complaints)
{
    g_auto(GStrv) lines = g_strsplit(complaints, "\n", -1);
    const char *last = NULL;
    for (GStrv line = lines; *line; line++) {
        if (!**line || g_regex_match_simple("backtrace:", *line, G_REGEX_CASELESS, 0))
            continue;
        if (g_regex_match_simple("\\b(Error|Fatal|Panic): ", *line, 0, 0))
            return g_strdup(*line);
        last = *line;
    }
    return g_strdup(last ? last : "doveadm failed, or took too long");
}

static GBytes *answer(const WfDoveadm *doveadm, int status, GError **error)
{
    if (status == 0)
        return contents_of(doveadm->output);
    if (status == -1) {
        wf_fail(error, WF_ERROR_CONFIG, "cannot run doveadm; without Dovecot, set mail_path");
        return NULL;
    }
    g_autoptr(GBytes) complaints = contents_of(doveadm->complaints);
    g_autofree char *text = g_strconcat("", g_bytes_get_data(complaints, NULL), NULL);
    g_autofree char *cause = cause_in(text);
    int code = WIFEXITED(status) ? WEXITSTATUS(status) : EX_TEMPFAIL;
    WfError kind = code == EX_NOUSER ? WF_ERROR_NO_USER : WF_ERROR_IO;
    if (code == EX_USAGE || strstr(text, "Fatal: Unknown command"))
        kind = WF_ERROR_USAGE;
    wf_fail(error, kind, "%s", cause);
    return NULL;
}

static GBytes *ask(WfDoveadm *doveadm, WfQuery query, const char *folder, const char *guid,
                   const char *uids, const char *target, GError **error)
{
    Request request = {.query = query};
    g_strlcpy(request.target, target, sizeof request.target);
    g_strlcpy(request.folder, folder, sizeof request.folder);
    g_strlcpy(request.guid, guid, sizeof request.guid);
    g_strlcpy(request.uids, uids, sizeof request.uids);
    int status;
    if (doveadm->server >= 0)
        status = run_query(doveadm, &request);
    else if (send(doveadm->client, &request, sizeof request, MSG_NOSIGNAL) != sizeof request ||
             recv(doveadm->client, &status, sizeof status, 0) != sizeof status)
        status = -1;
    return answer(doveadm, status, error);
}

GBytes *wf_doveadm_ask(WfDoveadm *doveadm, WfQuery query, const char *folder, const char *guid,
                       const char *uids, GError **error)
{
    return ask(doveadm, query, folder, guid, uids, "", error);
}

gboolean wf_doveadm_move(WfDoveadm *doveadm, const char *folder, const char *guid, const char *uids,
                         const char *target, GError **error)
{
    g_autoptr(GBytes) output = ask(doveadm, WF_QUERY_MOVE, folder, guid, uids, target, error);
    return output != NULL;
}

gboolean wf_doveadm_save(WfDoveadm *doveadm, const char *folder, GBytes *message, GError **error)
{
    gsize size;
    const void *bytes = g_bytes_get_data(message, &size);
    if (!empty(doveadm->input) || pwrite(doveadm->input, bytes, size, 0) != (ssize_t)size)
        return wf_fail_errno(error, errno, "cannot hand the message to doveadm");
    g_autoptr(GBytes) output = wf_doveadm_ask(doveadm, WF_QUERY_SAVE, folder, "", "", error);
    return output != NULL;
}

char *wf_doveadm_ask_text(WfDoveadm *doveadm, WfQuery query, const char *name, GError **error)
{
    g_autoptr(GBytes) output = wf_doveadm_ask(doveadm, query, name, "", "", error);
    return output ? g_strconcat("", g_bytes_get_data(output, NULL), NULL) : NULL;
}

/* Runs doveadm from this process, and returns its output without the blanks around it. */
static char *ask_directly(const WfSettings *settings, const char *user, const char *words,
                          GError **error)
{
    g_autoptr(WfDoveadm) doveadm = wf_doveadm_new(settings, user, error);
    g_autoptr(GBytes) output =
        doveadm ? answer(doveadm, run(doveadm, words, &(Request){0}), error) : NULL;
    return output ? g_strstrip(g_strconcat("", g_bytes_get_data(output, NULL), NULL)) : NULL;
}

GStrv wf_doveadm_users(const WfSettings *settings, GError **error)
{
    g_autofree char *text = ask_directly(settings, "", "doveadm user *", error);
    return text ? g_strsplit(text, "\n", -1) : NULL;
}

char *wf_doveadm_find_user(const WfSettings *settings, const char *user, GError **error)
{
    /* Dovecot prints this field only if its user database changed the name. */
    g_autofree char *name = ask_directly(settings, user, "doveadm user -f user -- USER", error);
    return name ? g_strdup(*name ? name : user) : NULL;
}

gboolean wf_dovecot_is_configured(const WfSettings *settings)
{
    if (settings->dovecot_config)
        return g_file_test(settings->dovecot_config, G_FILE_TEST_EXISTS);
    return g_file_test("/etc/dovecot/dovecot.conf", G_FILE_TEST_EXISTS) ||
           g_file_test("/usr/local/etc/dovecot/dovecot.conf", G_FILE_TEST_EXISTS);
}
