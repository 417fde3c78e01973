#include "report/inputs.h"

#include "base/os/os.h"
#include "base/parallel.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_READERS = 8 }; /* each may hold the largest record, parsed */

static input *items(const inputs *self) { return (input *)self->list.bytes; }
static size_t size(const inputs *self) { return self->list.size / sizeof(input); }

static void add_file(inputs *self, const char *path) {
    input file = {.path = strdup(path)};
    file.exists = os_file_identify(path, &file.id);
    self->list.failed |= !file.path;
    buffer_append(&self->list, &file, sizeof file);
    if (self->list.failed) free(file.path);
}

/* Links can lead to a folder twice, or in a circle. */
static bool is_first_visit(inputs *self, os_file_id folder) {
    const os_file_id *seen = (const os_file_id *)self->folders.bytes;
    for (size_t i = 0; i < self->folders.size / sizeof folder; i++)
        if (os_is_same_file(seen[i], folder)) return false;
    buffer_append(&self->folders, &folder, sizeof folder);
    self->list.failed |= self->folders.failed;
    return !self->folders.failed;
}

typedef struct listing {
    inputs *inputs;
    const char *folder;
} listing;

/* What we cannot look into may hold a faulty record. It is added, so that reading it says why. */
static void add_entry(void *context, const char *name) {
    const listing *within = context;
    inputs *self = within->inputs;
    buffer joined = {0};
    bool needs_slash = within->folder[strlen(within->folder) - 1] != '/';
    buffer_print(&joined, "%s%s%s", within->folder, needs_slash ? "/" : "", name);
    self->list.failed |= joined.failed;
    const char *path = buffer_text(&joined), *extension = strrchr(name, '.');
    os_file_id folder;
    os_file_status status;
    int error = os_file_stat(path, &status);
    if (!error && status.is_directory && os_folder_identify(path, &folder)) {
        if (is_first_visit(self, folder) &&
            os_directory_list(path, add_entry, &(listing){self, path}))
            add_file(self, path);
    } else if ((extension && !strcasecmp(extension, ".json")) || (error && error != ENOENT)) {
        add_file(self, path);
    } else {
        self->ignored_count++;
    }
    buffer_free(&joined);
}

void inputs_add(inputs *self, const char *path) {
    size_t before = size(self);
    os_file_id folder;
    if (os_folder_identify(path, &folder) && is_first_visit(self, folder))
        os_directory_list(path, add_entry, &(listing){self, path});
    buffer_free(&self->folders);
    /* If it is a folder that is empty or closed to us, reading it will say so. */
    if (size(self) == before) add_file(self, path);
}

bool inputs_include(const inputs *self, const char *path) {
    os_file_id id;
    bool exists = os_file_identify(path, &id);
    for (const input *each = items(self); each < items(self) + size(self); each++)
        if (!strcmp(each->path, path) || (exists && each->exists && os_is_same_file(each->id, id)))
            return true;
    return false;
}

static int compare_files(const input *a, const input *b) {
    if (a->exists != b->exists) return a->exists - b->exists;
    if (!a->exists) return strcmp(a->path, b->path);
    if (a->id.volume != b->id.volume) return a->id.volume < b->id.volume ? -1 : 1;
    return (a->id.number > b->id.number) - (a->id.number < b->id.number);
}

static int by_file_and_name(const void *left, const void *right) {
    const input *a = left, *b = right;
    int order = compare_files(a, b);
    return order ? order : strcmp(a->path, b->path);
}

static void drop_repeats(inputs *self) {
    input *files = items(self);
    qsort(files, size(self), sizeof *files, by_file_and_name);
    size_t kept = 0;
    for (size_t i = 0; i < size(self); i++)
        if (kept && !compare_files(&files[kept - 1], &files[i]))
            free(files[i].path);
        else
            files[kept++] = files[i];
    self->list.size = kept * sizeof *files;
}

typedef struct job {
    const input *files;
    fleet_record *records;
} job;

static void read_some(void *context, size_t begin, size_t end) {
    job *self = context;
    for (size_t i = begin; i < end; i++) fleet_record_read(&self->records[i], self->files[i].path);
}

bool inputs_read(inputs *self, fleet *into) {
    if (self->list.failed) return false;
    drop_repeats(self);
    into->records = calloc(size(self) + 1, sizeof *into->records);
    if (!into->records) return false;
    into->record_count = size(self);
    into->ignored_count = self->ignored_count;
    json_object_seed(0); /* before there are threads */
    parallel_for(size(self), (size_t)MIN(os_cpu_count(), MAX_READERS), read_some,
                 &(job){items(self), into->records});
    return true;
}

void inputs_free(inputs *self) {
    for (size_t i = 0; i < size(self); i++) free(items(self)[i].path);
    buffer_free(&self->list);
}
