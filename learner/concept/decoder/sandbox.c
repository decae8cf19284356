#include "learner/concept/decoder/sandbox.h"

#include <errno.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/resource.h>
#include <unistd.h>

/* s390 has clone(2)'s first two arguments the other way round. */
#ifdef __s390__
#define CLONE_FLAGS_ARGUMENT 1
#else
#define CLONE_FLAGS_ARGUMENT 0
#endif

/* Memory, threads, time and leaving. A name that this architecture lacks does no harm. */
#define HARMLESS                                                                              \
    "brk mmap mmap2 mremap munmap mprotect madvise futex futex_time64 set_robust_list rseq "  \
    "sched_yield sched_getaffinity getpid gettid getrandom rt_sigprocmask rt_sigreturn "      \
    "sigaltstack clock_gettime clock_gettime64 gettimeofday clock_nanosleep nanosleep alarm " \
    "setitimer poll ppoll ppoll_time64 restart_syscall exit exit_group"

static const char *const on_standard_input[] = {"recv", "recvfrom", "send", "sendto"};

/* The limit is on top of what the libraries have mapped already. */
static gboolean limit_memory(void)
{
    g_autofree char *statm = NULL;
    if (!g_file_get_contents("/proc/self/statm", &statm, NULL, NULL))
        return FALSE;
    guint64 mapped = g_ascii_strtoull(statm, NULL, 10) * sysconf(_SC_PAGESIZE);
    /* A worker's own limit is inherited. It would have the milter refuse a picture that a command
     * accepts. */
    struct rlimit limit;
    if (getrlimit(RLIMIT_DATA, &limit) == 0)
        setrlimit(RLIMIT_DATA, &(struct rlimit){limit.rlim_max, limit.rlim_max});
    if (getrlimit(RLIMIT_AS, &limit) < 0)
        return FALSE;
    limit.rlim_cur = limit.rlim_max = MIN(limit.rlim_cur, mapped + WF_SANDBOX_MEMORY_MAX);
    return setrlimit(RLIMIT_AS, &limit) == 0;
}

static gboolean add_rules(scmp_filter_ctx filter)
{
    int failed = seccomp_attr_set(filter, SCMP_FLTATR_CTL_TSYNC, 1);
    g_auto(GStrv) harmless = g_strsplit(HARMLESS, " ", -1);
    for (gsize i = 0; harmless[i]; i++)
        failed |=
            seccomp_rule_add(filter, SCMP_ACT_ALLOW, seccomp_syscall_resolve_name(harmless[i]), 0);
    for (gsize i = 0; i < G_N_ELEMENTS(on_standard_input); i++)
        failed |= seccomp_rule_add(filter, SCMP_ACT_ALLOW,
                                   seccomp_syscall_resolve_name(on_standard_input[i]), 1,
                                   SCMP_A0(SCMP_CMP_EQ, STDIN_FILENO, 0));
    /* Threads, but no processes. clone3(2) hides its flags from a filter, and the C library falls
     * back on clone(2) when told that there is no such call. */
    failed |= seccomp_rule_add(
        filter, SCMP_ACT_ALLOW, SCMP_SYS(clone), 1,
        SCMP_CMP(CLONE_FLAGS_ARGUMENT, SCMP_CMP_MASKED_EQ, CLONE_THREAD, CLONE_THREAD));
    failed |= seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(clone3), 0);
    /* For abort(3). */
    failed |= seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(tgkill), 1,
                               SCMP_A0(SCMP_CMP_EQ, getpid(), 0));
    return !failed;
}

gboolean wf_sandbox_enter(void)
{
    /* A core file would be a write, and would hold somebody's picture. */
    const struct rlimit nothing = {0, 0};
    if (!limit_memory() || setrlimit(RLIMIT_CORE, &nothing) < 0 ||
        setrlimit(RLIMIT_FSIZE, &nothing) < 0)
        return FALSE;

    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ERRNO(EPERM));
    if (!filter)
        return FALSE;
    gboolean entered = add_rules(filter) && seccomp_load(filter) == 0;
    seccomp_release(filter);
    return entered;
}
