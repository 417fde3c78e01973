#include "compile/identity.h"

#include "base/os/file_stamp.h"

#include <inttypes.h>
#include <string.h>

/* The path is left out, so that a file is the same through every link. */
void identify_file(const char *path, buffer *identity) {
    os_stamp stamp;
    char text[48];
    if (!os_file_stamp(path, &stamp)) return;
    snprintf(text, sizeof text, "(%" PRIu64 " %" PRIu64 ")", stamp.size, stamp.modified);
    if (!strstr(buffer_text(identity), text)) buffer_print(identity, "%s", text);
}

typedef struct copies {
    const char *const *companions;
    buffer found;
} copies;

static void add_copy(void *context, const char *path) {
    copies *self = context;
    if (!os_file_stamp(path, &(os_stamp){0})) return;
    identify_file(path, &self->found);
    for (const char *const *name = self->companions; name && *name; name++) {
        char beside[2 * OS_PATH_MAX];
        snprintf(beside, sizeof beside, "%.*s%s", (int)(os_path_name(path) - path), path, *name);
        identify_file(beside, &self->found);
    }
}

static bool add_copies(void *context, const char *path) {
    os_library_each_place(path, add_copy, context);
    return ((copies *)context)->found.size > 0;
}

void identify_library(const library_search *search, const char *const *companions,
                      buffer *identity) {
    copies on_disk = {.companions = companions}, in_process = {.companions = companions};
    library_visit_paths(search, &(library_visitor){.accepts = add_copies, .context = &on_disk});
    library loaded;
    if (library_search_loaded(search, &loaded)) add_copy(&in_process, loaded.path);
    /* The host program may have brought its own. Our loading one must not change the answer. */
    bool is_the_hosts = !strstr(buffer_text(&on_disk.found), buffer_text(&in_process.found));
    buffer_print(identity, "%s", buffer_text(is_the_hosts ? &in_process.found : &on_disk.found));
    identity->failed |= on_disk.found.failed || in_process.found.failed;
    buffer_free(&on_disk.found);
    buffer_free(&in_process.found);
}
