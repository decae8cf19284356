/* whyfolder-imap, whose standard input is a socket to the program that started it. */
#include "learner/imap.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sysexits.h>
#include <termios.h>
#include <unistd.h>

static int terminal = -1;
static struct termios usual;

static void restore_and_end(int number)
{
    tcsetattr(terminal, TCSAFLUSH, &usual); /* NOLINT: POSIX lets a signal handler call it */
    _exit(128 + number);
}

/* getpass(3) would leave the echo off after Ctrl-C, and with no terminal would read our socket. */
static char *ask_password(const char *prompt)
{
    terminal = open("/dev/tty", O_RDWR | O_CLOEXEC);
    if (terminal < 0 || tcgetattr(terminal, &usual) != 0)
        return NULL;
    struct termios quiet = usual;
    quiet.c_lflag = (quiet.c_lflag & ~(tcflag_t)ECHO) | ECHONL;
    signal(SIGINT, restore_and_end);
    tcsetattr(terminal, TCSAFLUSH, &quiet);
    dprintf(terminal, "%s", prompt);
    GString *password = g_string_new(NULL);
    struct pollfd watched[] = {{terminal, POLLIN, 0}, {STDIN_FILENO, POLLIN, 0}};
    if (poll(watched, G_N_ELEMENTS(watched), -1) < 0 || watched[1].revents)
        restore_and_end(SIGHUP);
    for (char typed; read(terminal, &typed, 1) == 1 && typed != '\n';)
        g_string_append_c(password, typed);
    tcsetattr(terminal, TCSAFLUSH, &usual);
    signal(SIGINT, SIG_IGN);
    close(terminal);
    return g_string_free(password, FALSE);
}

int main(int argc, char **argv)
{
    gboolean never_ask = argc == 3 && g_str_equal(argv[2], WF_IMAP_NEVER_ASK);
    if (argc != 2 + never_ask || isatty(STDIN_FILENO) || !wf_imap_is_url(argv[1])) {
        fputs("whyfolder-imap is started by whyfolder: see whyfolder-imap(7)\n", stderr);
        return EX_USAGE;
    }
    /* The password is in our memory, which must reach neither a core file nor a debugger. The leak
     * checker is such a debugger. */
#ifndef __SANITIZE_ADDRESS__
    prctl(PR_SET_DUMPABLE, 0L, 0L, 0L, 0L);
#endif
    /* When we are told to stop, so is whyfolder. The present request is finished, and then the
     * closed socket ends us. */
    signal(SIGTERM, SIG_IGN);
    signal(SIGINT, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
    return wf_imap_serve(argv[1], STDIN_FILENO, never_ask ? NULL : ask_password);
}
