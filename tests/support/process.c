#include "support/process.h"

#include "base/os/os.h"
#include "support/system.h"

typedef struct kept {
    struct kept *next;
    char *text;
    bool is_folder;
} kept;

static kept *all_kept;

static void release_all(void) {
    while (all_kept) {
        kept *item = all_kept;
        all_kept = item->next;
        if (item->is_folder) os_directory_remove(item->text);
        free(item->text);
        free(item);
    }
}

static const char *keep(char *text, bool is_folder) {
    kept *item = malloc(sizeof *item);
    if (!item || !text) abort();
    if (!all_kept) atexit(release_all);
    *item = (kept){all_kept, text, is_folder};
    all_kept = item;
    return text;
}

const char *keep_text(char *text) { return keep(text, false); }

const char *text_of(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = NULL;
    if (vasprintf(&text, format, arguments) < 0) abort();
    va_end(arguments);
    return keep(text, false);
}

const char *temporary_folder(void) {
    char path[OS_PATH_MAX];
    assert_int_equal(os_directory_create_temporary(path), 0);
    return keep(strdup(path), true);
}

void write_file(const char *path, const char *text) {
    assert_int_equal(os_directory_create(text_of("%.*s", (int)(strrchr(path, '/') - path), path)),
                     0);
    assert_int_equal(os_file_replace(path, text, strlen(text), true), 0);
}

const char *contents_of(const char *path) {
    char *text;
    size_t size;
    assert_int_equal(os_file_read(path, SIZE_MAX, &text, &size), 0);
    return keep_text(text);
}

process process_run(const char *const *arguments, const char *const *environment) {
    process started = process_start(arguments, environment);
    process_finish(&started);
    return started;
}

void check_exit(const char *file, int line, const process *finished, int status) {
    if (finished->exit_status != status)
        fail_at(file, line, "expected exit status %d, got %d\n%s%s", status, finished->exit_status,
                finished->out, finished->err);
}
