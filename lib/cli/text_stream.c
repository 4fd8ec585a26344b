#include "cli/text_stream.h"

#include "text/export.h"

#include <poll.h>
#include <signal.h>
#include <unistd.h>

static struct sigaction previous_actions[NSIG];
static int stream_fd;

static void mark_stream_and_exit(int number, siginfo_t *info, void *machine_state)
{
    /* A reader that has stopped must not keep this process alive. */
    constexpr int TIMEOUT_MS = 1000;
    if (poll(&(struct pollfd){.fd = stream_fd, .events = POLLOUT}, 1, TIMEOUT_MS) > 0)
        write_failure_marker(stream_fd);
    const struct sigaction *previous = &previous_actions[number];
    if (previous->sa_flags & SA_SIGINFO)
        previous->sa_sigaction(number, info, machine_state);
    else
        previous->sa_handler(number);
}

void mark_stream_on_fatal_signals(const Output *output)
{
    if (!output->is_stream || isatty(output->fd))
        return;
    static const int signals[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGXCPU,
                                  SIGUSR1, SIGUSR2, SIGALRM, SIGBUS};
    struct sigaction action = {.sa_sigaction = mark_stream_and_exit, .sa_flags = SA_SIGINFO};
    sigaddset(&action.sa_mask, SIGPIPE);
    stream_fd = output->fd;
    for (int i = 0; i < COUNT_OF(signals); i++) {
        struct sigaction *previous = &previous_actions[signals[i]];
        sigaction(signals[i], nullptr, previous);
        if (previous->sa_handler != SIG_DFL && previous->sa_handler != SIG_IGN)
            sigaction(signals[i], &action, nullptr);
    }
}
