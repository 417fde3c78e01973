/* Running programs, for tests of the command and of what happens once in a process. */
#ifndef TESTS_SUPPORT_PROCESS_H
#define TESTS_SUPPORT_PROCESS_H

#include "support/check.h"

#include <sys/types.h>

typedef struct process {
    pid_t id;
    FILE *out_file, *err_file;
    /* Set by process_finish, and valid until the test program ends. */
    int exit_status; /* 128 + the signal, if one ended it */
    const char *out, *err;
} process;

/* Both are AW_NAMES lists, and `environment` may be NULL. It holds "NAME=value" to set and "NAME"
 * to unset. On Linux the program is looked for on PATH. */
process process_start(const char *const *arguments, const char *const *environment);
void process_finish(process *started);
process process_run(const char *const *arguments, const char *const *environment);

#define EXITS(finished, status) check_exit(__FILE__, __LINE__, &(finished), status)
void check_exit(const char *file, int line, const process *finished, int status);

/* A new empty folder, which is removed when the test program ends. */
const char *temporary_folder(void);

/* Formatted text that is valid until the test program ends. */
const char *text_of(const char *format, ...) PRINTF_LIKE(1);

/* A file's text, which is valid until the test program ends. */
const char *contents_of(const char *path);

/* Makes the folders on the way too. */
void write_file(const char *path, const char *text);

#endif
