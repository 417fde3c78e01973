/* All that touches the operating system, for the library and the tools alike.
 * A function that returns int gives 0, or an error for os_error_text: an errno value if one fits.
 * Paths and all other text are UTF-8. */
#ifndef BASE_OS_OS_H
#define BASE_OS_OS_H

#include "base/common.h"

#include <stdatomic.h>
#include <stdio.h>

#ifdef _WIN32
#include "base/os/windows/system.h"
#define OS_CHOOSE(posix, windows) windows
#else
#include "base/os/posix/system.h"
#define OS_CHOOSE(posix, windows) posix
#endif
#define OS_IS_WINDOWS OS_CHOOSE(false, true)

enum { OS_PATH_MAX = 4096 };

const char *os_error_text(int error);

/* Threads. Each system.h has the locks, and os_yield, which lets another thread run. */

/* For loops that wait. It only saves power. */
static inline void os_relax(void) {
#ifdef __x86_64__
    __builtin_ia32_pause();
#else
    __asm__ volatile("yield");
#endif
}

/* For a few instructions on a hot path, where it costs half as much as a mutex. Zero is unlocked.
 */
typedef atomic_bool os_spin_lock;

static inline void os_spin(os_spin_lock *lock) {
    while (atomic_exchange_explicit(lock, true, memory_order_acquire)) os_yield();
}

static inline void os_unspin(os_spin_lock *lock) {
    atomic_store_explicit(lock, false, memory_order_release);
}

/* The thread takes no signal but its own faults. With a NULL `thread` it is never joined. */
int os_thread_start(void *(*run)(void *), void *argument, os_thread *thread);
void os_thread_join(os_thread thread);
void os_on_fork(void (*in_child)(void));

/* Time. */

double os_seconds(void);          /* never goes back, and is the same in every process */
double os_calendar_seconds(void); /* since 1970 */
void os_sleep(double seconds);

/* The machine. */

int os_cpu_count(void); /* that this process may use */
void os_cpu_name(char *name, size_t capacity);
const char *os_cpu_arch(void);
void os_cpu_features(char *text, size_t capacity); /* differs where native code might */
bool os_is_being_debugged(void);
void os_memory(size_t *available, size_t *total); /* within a container's limit */
void os_host_name(char *name, size_t capacity);
unsigned long os_user_number(void);
const char *os_environment(const char *name); /* NULL if unset or empty */
int os_environment_set(const char *name, const char *value);

void *os_alloc_aligned(size_t alignment, size_t bytes);
void os_free_aligned(void *memory);
void os_prefer_huge_pages(void *memory, size_t bytes); /* a hint, before the memory is touched */

/* Shared libraries. */

/* A bare name is looked for on the system's path, never in the current directory. The library is
 * never unloaded. */
void *os_library_open(const char *path);
void *os_library_if_loaded(const char *name);
const char *os_library_error(void);
bool os_library_is_absent(const char *path, const char *error); /* or else it is there, but bad */
void *os_library_symbol(void *library, const char *name); /* in it, or in one that it links to */
bool os_library_path(void *library, char path[OS_PATH_MAX]);

/* Lets the libraries in a folder load each other by name. It affects the whole process. */
void os_library_trust_folder(const char *folder);

typedef struct os_image {
    void *library;
    int file;
} os_image;

/* Loads a private copy of a shared library from memory. NULL, or else why it could not. */
const char *os_image_load(const void *bytes, size_t size, os_image *image);
void os_image_unload(os_image image);

/* Files. */

const char *os_path_name(const char *path); /* what follows the last folder */
bool os_path_is_absolute(const char *path);

typedef struct os_file_status {
    uint64_t size;
    int64_t modified;
    bool is_directory;
    bool is_regular;
    bool is_private; /* this user's, and nobody else can write to it */
} os_file_status;

int os_file_stat(const char *path, os_file_status *status);

/* For reading its bytes as they are, with the C library's read(). */
int os_file_open(const char *path, int *descriptor);

/* The caller frees `bytes`, which has a NUL after its end. EFBIG past `limit`. */
int os_file_read(const char *path, size_t limit, char **bytes, size_t *size);

/* A reader sees the old contents or the new, never a part. A private file is a cache or scratch.
 * Any other is the user's: links lead to it, it keeps its permissions, and a stream is added to.
 * It is overwritten in place where a new file could not stand in for it, as with hard links. */
int os_file_replace(const char *path, const void *bytes, size_t size, bool is_private);

/* Whether os_file_replace could write there now. It leaves the file as it is. */
int os_file_check_writable(const char *path);

/* A device, a pipe, or a descriptor's link such as /dev/stdout, whatever that is open on. */
bool os_file_is_stream(const char *path);

/* Calls `visit` with the name of each entry that is not hidden, in order. */
int os_directory_list(const char *path, void (*visit)(void *context, const char *name),
                      void *context);

int os_directory_create(const char *path); /* and its parents; private */
int os_directory_create_temporary(char path[OS_PATH_MAX]);
void os_directory_remove(const char *path); /* and all that it holds */
bool os_cache_directory(char path[OS_PATH_MAX]);

/* Calls `visit` for each path that matches a pattern with * and ?, in order, until it says stop. */
void os_each_match(const char *pattern, bool (*visit)(void *context, const char *path),
                   void *context);

/* Processes. None is started through a shell. */

/* Called first in main. Then arguments are UTF-8, and standard streams carry plain bytes. No file
 * takes the place of a stream that was closed, and a write to a pipe whose reader has gone just
 * fails. Ctrl-C and a request to stop end the program even if it is a container's first process. */
void os_program_begin(int *argc, char ***argv);

bool os_find_program(const char *name, char path[OS_PATH_MAX]);

typedef struct os_exit {
    int code;   /* if `signal` is 0 */
    int signal; /* or, on Windows, the exception that ended the process */
} os_exit;

void os_describe_exit(os_exit exit, char *text, size_t capacity);

/* Whether it ended as by a fault or abort(), and neither chose to exit nor was killed. */
bool os_exit_is_crash(os_exit exit);

/* Runs a program to its end, with its output and errors going to the file `log`. The program is
 * the `size` bytes at `image` or, if that is NULL, the file arguments[0]. */
int os_run(const void *image, size_t size, const char *const *arguments, const char *log,
           os_exit *exit);

/* For a process that may well crash: it leaves no core dump, and temporary files only here. */
void os_confine_debris(const char *folder);

/* A worker is a fresh copy of this program. It writes to a channel that its parent reads. */
typedef struct os_worker {
    os_handle process;
    os_handle channel; /* negative once it is closed */
} os_worker;

int os_worker_start(const char *const *arguments, os_worker *worker);

/* Returns when one of the workers has written or ended, on a signal, or when the time is up. */
void os_worker_poll(const os_worker *workers, size_t count, double seconds);

/* Never waits. False at the end of the channel, which is then closed. */
bool os_worker_read(os_worker *worker, char *bytes, size_t capacity, size_t *size);
bool os_worker_has_ended(const os_worker *worker, os_exit *exit);
bool os_worker_is_suspended(const os_worker *worker); /* as by SIGSTOP */
void os_worker_ask_to_stop(const os_worker *worker);
void os_worker_kill(const os_worker *worker);

/* Called in the worker. It will now end when its parent does, and whatever a vendor's library
 * prints stays out of the channel, which is returned. A signal such as SIGSEGV that another process
 * sends it is no crash: it exits with 128 plus the signal's number. */
FILE *os_worker_begin(void);

/* After this, Ctrl-C and a request to stop only set a flag. */
void os_catch_stop_requests(void);
bool os_stop_requested(void);

/* Terminals. */

bool os_is_terminal(FILE *stream);
void os_terminal_size(FILE *stream, int *columns, int *rows); /* 80 by 24 if it does not say */
bool os_is_stalled(FILE *stream); /* a write would wait, as after Ctrl-S or into a full pipe */

#endif
