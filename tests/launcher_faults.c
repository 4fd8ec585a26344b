/* Preloaded by launchers.bats, to imitate a restricted system. LAUNCHER_FAULT selects the fault:
 *   getfd    pidfd_getfd is denied, as under Yama or in a container
 *   threads  MPI provides only MPI_THREAD_SINGLE */
#include <dlfcn.h>
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

static bool has_fault(const char *name)
{
    const char *fault = getenv("LAUNCHER_FAULT");
    return fault && strcmp(fault, name) == 0;
}

[[gnu::constructor]] static void deny_pidfd_getfd(void)
{
    struct sock_filter filter[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_pidfd_getfd, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    const struct sock_fprog program = {sizeof filter / sizeof *filter, filter};
    if (has_fault("getfd") && (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
                               prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) != 0))
        abort();
}

typedef int InitThread(int *argc, char ***argv, int required, int *provided);
InitThread MPI_Init_thread; /* NOLINT(misc-use-internal-linkage): it replaces the library's */

int MPI_Init_thread(int *argc, char ***argv, int required, int *provided)
{
    InitThread *init_thread = __extension__(InitThread *) dlsym(RTLD_NEXT, "MPI_Init_thread");
    const int status = init_thread(argc, argv, required, provided);
    if (has_fault("threads"))
        *provided = 0; /* MPI_THREAD_SINGLE in Open MPI and MPICH */
    return status;
}
