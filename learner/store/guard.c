#include "learner/store/guard.h"

#include <glib.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>

static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE};
static struct sigaction previous[G_N_ELEMENTS(faults)];
static _Thread_local sigjmp_buf *volatile way_out;

static void on_fault(int number, siginfo_t *info, G_GNUC_UNUSED void *context)
{
    gboolean was_sent = info->si_code <= 0;
    if (way_out && !was_sent)
        siglongjmp(*way_out, 1);
    /* On return the instruction faults again, and so is reported where it really is. */
    for (gsize i = 0; i < G_N_ELEMENTS(faults); i++)
        sigaction(faults[i], &previous[i], NULL);
    if (was_sent)
        raise(number);
}

static void on_assertion(G_GNUC_UNUSED MDB_env *env, G_GNUC_UNUSED const char *message)
{
    if (way_out)
        siglongjmp(*way_out, 1);
}

static void take_signals(void)
{
    /* With the signal left unblocked, a guard need not spend a system call on saving the mask. */
    struct sigaction action = {.sa_sigaction = on_fault,
                               .sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK};
    for (gsize i = 0; i < G_N_ELEMENTS(faults); i++)
        sigaction(faults[i], &action, &previous[i]);
}

int wf_guard_watch(MDB_env *env)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, take_signals);
    return mdb_env_set_assert(env, on_assertion);
}

int wf_guard(int (*work)(void *data), void *data)
{
    sigjmp_buf *outer = way_out;
    sigjmp_buf here;
    if (sigsetjmp(here, 0)) {
        way_out = outer;
        return MDB_CORRUPTED;
    }
    way_out = &here;
    int status = work(data);
    way_out = outer;
    return status;
}
