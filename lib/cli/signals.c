#include "cli/signals.h"

#include "io/input_stream.h"

#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

static FileRegistry registry;
static const char *reported_tool_name;
static int reported_status;

FileRegistry *get_file_registry(void)
{
    return &registry;
}

static void remove_temporary_files(void)
{
    for (const RegisteredFile *file = registry.temporary.next; file; file = file->next)
        unlink(file->path);
}

/* The signal is blocked here, so its default action follows when the handler returns. */
static void handle_fatal_signal(int signal_number)
{
    remove_temporary_files();
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

static const char *find_mapped_file(const void *address)
{
    for (const RegisteredFile *file = registry.mapped.next; file; file = file->next)
        if ((uintptr_t)address - (uintptr_t)file->mapping < file->mapping_bytes)
            return file->path;
    return nullptr;
}

static void handle_bus_error(int signal_number, siginfo_t *info, void *)
{
    /* A signal that a process sent has no address. */
    const char *name = info->si_code > 0 ? find_mapped_file(info->si_addr) : nullptr;
    if (!name) {
        handle_fatal_signal(signal_number);
        return;
    }
    static atomic_flag is_reported;
    while (atomic_flag_test_and_set(&is_reported))
        pause(); /* another thread faulted too, and is ending the process */
    remove_temporary_files();
    const char *const parts[] = {reported_tool_name, ": ", name,
                                 ": " INPUT_SHRANK_MESSAGE ", or its disk failed\n"};
    for (int i = 0; i < COUNT_OF(parts); i++)
        if (write(STDERR_FILENO, parts[i], strlen(parts[i])) < 0)
            break;
    _exit(reported_status);
}

static bool is_fatal_by_default(int signal_number)
{
    switch (signal_number) {
    case SIGCHLD:
    case SIGCONT:
    case SIGSTOP:
    case SIGTSTP:
    case SIGTTIN:
    case SIGTTOU:
    case SIGURG:
    case SIGWINCH:
        return false;
    default:
        return true;
    }
}

void install_signal_handlers(const char *tool_name, int failure_status)
{
    reported_tool_name = tool_name;
    reported_status = failure_status;
    /* A signal that is ignored, as under nohup, or handled, as by a profiler, stays that way. */
    const struct sigaction fatal = {.sa_handler = handle_fatal_signal};
    for (int signal_number = 1; signal_number <= SIGRTMAX; signal_number++) {
        struct sigaction old;
        if (is_fatal_by_default(signal_number) && sigaction(signal_number, nullptr, &old) == 0 &&
            old.sa_handler == SIG_DFL)
            sigaction(signal_number, &fatal, nullptr);
    }
    sigaction(SIGPIPE, &fatal, nullptr); /* a closed pipe ends a tool quietly in any case */
    signal(SIGXFSZ, SIG_IGN);            /* so that write fails with EFBIG */
    sigaction(SIGBUS, &(struct sigaction){.sa_sigaction = handle_bus_error, .sa_flags = SA_SIGINFO},
              nullptr);
}
