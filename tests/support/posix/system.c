#include "support/system.h"

#include "base/os/os.h"
#include "support/process.h"

#include <fnmatch.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static const int crash_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGSYS};
static struct sigaction crash_actions[COUNT_OF(crash_signals)]; /* a sanitizer may have set them */

void let_crashes_end_the_program(void) {
    for (size_t i = 0; i < COUNT_OF(crash_signals); i++)
        sigaction(crash_signals[i], &crash_actions[i], NULL);
}

void remember_crash_handlers(void) {
    for (size_t i = 0; i < COUNT_OF(crash_signals); i++)
        sigaction(crash_signals[i], NULL, &crash_actions[i]);
}

bool test_is_chosen(const char *pattern, const char *name) {
    return fnmatch(pattern, name, FNM_EXTMATCH) == 0;
}

process process_start(const char *const *arguments, const char *const *environment) {
    process started = {.out_file = tmpfile(), .err_file = tmpfile()};
    if (!started.out_file || !started.err_file) FAIL("cannot make a temporary file");
    started.id = fork();
    if (started.id < 0) FAIL("cannot fork");
    if (started.id > 0) return started;
    dup2(fileno(started.out_file), STDOUT_FILENO);
    dup2(fileno(started.err_file), STDERR_FILENO);
    for (; environment && *environment; environment++) putenv((char *)*environment);
    execvp(arguments[0], (char *const *)arguments);
    perror(arguments[0]);
    _exit(127);
}

static const char *read_and_close(FILE *file) {
    const char *text = contents_of(text_of("/proc/self/fd/%d", fileno(file)));
    fclose(file);
    return text;
}

void process_finish(process *started) {
    int status = 0;
    assert_int_equal(waitpid(started->id, &status, 0), started->id);
    started->exit_status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    started->out = read_and_close(started->out_file);
    started->err = read_and_close(started->err_file);
}
