/* Child processes and signals on Linux. */
#include "base/os/os.h"
#include "base/os/posix/posix.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* Read-only, so that a write still fails as it would have. */
static void occupy_closed_streams(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
}

/* One that is ignored stays so, as under nohup. Unlike SIG_IGN, a handler is not inherited. */
static void replace_default_action(int signal_number, void (*handler)(int)) {
    struct sigaction before, action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    if (sigaction(signal_number, NULL, &before) == 0 && before.sa_handler == SIG_DFL)
        sigaction(signal_number, &action, NULL);
}

static void do_nothing(int signal_number UNUSED) {}
static void exit_as_if_killed(int signal_number) { _exit(128 + signal_number); }

void os_program_begin(int *argc UNUSED, char ***argv UNUSED) {
    occupy_closed_streams();
    replace_default_action(SIGPIPE, do_nothing);
    /* The kernel gives a namespace's first process only the signals that it has handlers for. */
    if (getpid() != 1) return;
    static const int endings[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++)
        replace_default_action(endings[i], exit_as_if_killed);
}

bool os_find_program(const char *name, char path[OS_PATH_MAX]) {
    if (strchr(name, '/')) {
        snprintf(path, OS_PATH_MAX, "%s", name);
        return access(path, X_OK) == 0;
    }
    const char *folders = os_environment("PATH");
    for (const char *at = folders ? folders : "/usr/bin:/bin"; *at; at += strspn(at, ":")) {
        size_t length = strcspn(at, ":");
        snprintf(path, OS_PATH_MAX, "%.*s/%s", (int)length, at, name);
        if (length > 0 && access(path, X_OK) == 0) return true;
        at += length;
    }
    return false;
}

static os_exit decode_exit(int status) {
    if (WIFSIGNALED(status)) return (os_exit){.signal = WTERMSIG(status)};
    return (os_exit){.code = WEXITSTATUS(status)};
}

void os_describe_exit(os_exit exit, char *text, size_t capacity) {
    if (exit.signal)
        snprintf(text, capacity, "signal %d (%s)", exit.signal, strsignal(exit.signal));
    else
        snprintf(text, capacity, "exit status %d", exit.code);
}

static const int crash_signals[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP};

bool os_exit_is_crash(os_exit exit) {
    for (size_t i = 0; i < sizeof crash_signals / sizeof *crash_signals; i++)
        if (exit.signal == crash_signals[i]) return true;
    return false;
}

static int spawn(const char *path, const char *const *arguments,
                 posix_spawn_file_actions_t *actions, pid_t *process) {
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    posix_spawn_file_actions_addopen(actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    int error = posix_spawn(process, path, actions, &attributes, (char *const *)arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(actions);
    return error;
}

int os_run(const void *image, size_t size, const char *const *arguments, const char *log,
           os_exit *exit) {
    int file = -1;
    char image_path[DESCRIPTOR_PATH_MAX];
    if (image) {
        int error = posix_memory_file_create(image, size, &file);
        if (error) return error;
        snprintf(image_path, sizeof image_path, "/proc/self/fd/%d", file);
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log, O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    pid_t process;
    int error = spawn(image ? image_path : arguments[0], arguments, &actions, &process);
    if (image) close(file);
    if (error) return error;
    /* A host that ignores SIGCHLD leaves no status to collect. The output then has to tell. */
    int status = 0;
    while (waitpid(process, &status, 0) < 0 && errno == EINTR) continue;
    *exit = decode_exit(status);
    return 0;
}

void os_confine_debris(const char *folder) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setenv("TMPDIR", folder, 1);
}

int os_worker_start(const char *const *arguments, os_worker *worker) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) return errno;
    signal(SIGCHLD, SIG_DFL);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    int error = spawn("/proc/self/exe", arguments, &actions, &worker->process);
    close(ends[1]);
    worker->channel = error ? -1 : ends[0];
    if (error) close(ends[0]);
    if (!error) fcntl(ends[0], F_SETFL, O_NONBLOCK);
    return error;
}

void os_worker_poll(const os_worker *workers, size_t count, double seconds) {
    struct pollfd *channels = calloc(count + 1, sizeof *channels);
    for (size_t i = 0; channels && i < count; i++)
        channels[i] = (struct pollfd){.fd = workers[i].channel, .events = POLLIN};
    poll(channels, channels ? count : 0, seconds > 0 ? (int)(seconds * 1000) + 1 : 0);
    free(channels);
}

bool os_worker_read(os_worker *worker, char *bytes, size_t capacity, size_t *size) {
    *size = 0;
    if (worker->channel < 0) return false;
    ssize_t count = read(worker->channel, bytes, capacity);
    if (count > 0) *size = (size_t)count;
    if (count > 0 || (count < 0 && (errno == EAGAIN || errno == EINTR))) return true;
    close(worker->channel);
    worker->channel = -1;
    return false;
}

bool os_worker_has_ended(const os_worker *worker, os_exit *exit) {
    int status;
    if (waitpid(worker->process, &status, WNOHANG) != worker->process) return false;
    *exit = decode_exit(status);
    return true;
}

bool os_worker_is_suspended(const os_worker *worker) {
    siginfo_t state = {0};
    return waitid(P_PID, (id_t)worker->process, &state, WSTOPPED | WNOHANG | WNOWAIT) == 0 &&
           state.si_pid != 0;
}

void os_worker_ask_to_stop(const os_worker *worker) { kill(worker->process, SIGTERM); }
void os_worker_kill(const os_worker *worker) { kill(worker->process, SIGKILL); }

/* The default action is back by now, so a true crash ends the process as it would have. */
static void crash_unless_sent(int signal_number, siginfo_t *cause, void *context UNUSED) {
    bool was_sent =
        cause->si_code == SI_USER || cause->si_code == SI_QUEUE || cause->si_code == SI_TKILL;
    if (was_sent && cause->si_pid != getpid()) exit_as_if_killed(signal_number);
    raise(signal_number);
}

/* A parent learns which signal ended its worker, but not who sent it. */
static void tell_crashes_from_kills(void) {
    struct sigaction before,
        action = {.sa_sigaction = crash_unless_sent, .sa_flags = (int)(SA_SIGINFO | SA_RESETHAND)};
    for (size_t i = 0; i < sizeof crash_signals / sizeof *crash_signals; i++)
        if (sigaction(crash_signals[i], NULL, &before) == 0 && before.sa_handler == SIG_DFL)
            sigaction(crash_signals[i], &action, NULL);
}

FILE *os_worker_begin(void) {
    tell_crashes_from_kills();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    /* If the parent died before that, the first write to the channel ends the worker. */
    signal(SIGPIPE, SIG_DFL);
    int channel = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    return fdopen(channel, "w");
}

static atomic_bool stop_requested;

static void note_stop_request(int signal_number UNUSED) { stop_requested = true; }

void os_catch_stop_requests(void) {
    struct sigaction action = {.sa_handler = note_stop_request, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

bool os_stop_requested(void) { return stop_requested; }
