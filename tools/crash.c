#include "tools/crash.h"

#include "learner/damage.h"

#include <glib.h>
#include <signal.h>
#include <string.h>
#include <sys/uio.h>
#include <sysexits.h>
#include <unistd.h>

static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGABRT};
static struct sigaction usual[G_N_ELEMENTS(faults)];

/* It never resumes the program, and calls only what is safe in a signal handler. */
static void on_fault(int number, siginfo_t *info, G_GNUC_UNUSED void *context)
{
    const char *message = wf_damage_suspected();
    if (message) {
        const struct iovec line[] = {
            {"whyfolder: ", strlen("whyfolder: ")}, {(char *)message, strlen(message)}, {"\n", 1}};
        G_GNUC_UNUSED ssize_t written = writev(STDERR_FILENO, line, G_N_ELEMENTS(line));
        _exit(EX_DATAERR);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(faults); i++)
        sigaction(faults[i], &usual[i], NULL);
    /* An instruction that faulted does so again on return, and is then reported where it is. */
    if (info->si_code <= 0)
        raise(number);
}

void wf_crash_report_damage(void)
{
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (gsize i = 0; i < G_N_ELEMENTS(faults); i++)
        sigaction(faults[i], &action, &usual[i]);
}
