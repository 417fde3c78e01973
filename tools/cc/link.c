#include "cc/link.h"

#include "cc/compile.h"
#include "cc/languages.h"
#include "cc/libraries.h"
#include "cc/toolkit.h"
#include "cli.h"

#include <stdlib.h>
#include <string.h>

static bool is_flag(const build *self, size_t index) {
    return self->asked->languages.bytes[index] == LANGUAGE_LINKER_FLAG;
}

static bool is_file(const char *path) {
    os_file_status status;
    return !os_file_stat(path, &status) && status.is_regular;
}

/* The archive that the linker will take for -lNAME from the folders of -L, or NULL. */
static const char *find_archive(build *self, const char *name) {
    const strings *folders = &self->asked->library_folders;
    for (size_t i = 0; i < folders->count; i++) {
        const char *folder = folders->items[i];
        const char *path = *name == ':' ? build_text(self, "%s/%s", folder, name + 1)
                                        : build_text(self, "%s/lib%s.a", folder, name);
        if (is_file(path)) return path;
    }
    return NULL;
}

/* The user's objects and archives. */
static void list_binaries(build *self, const strings *inputs, strings *binaries) {
    for (size_t i = 0; i < inputs->count; i++) {
        const char *path = inputs->items[i];
        if (library_kind_of(path) != LIBRARY_OF_USER) continue;
        if (is_flag(self, i)) path = has_prefix(path, "-l") ? find_archive(self, path + 2) : NULL;
        if (path && !strstr(os_path_name(path), ".so")) add_once(binaries, path);
    }
}

static bool link_device_code(build *self, const strings *inputs, const char *object) {
    strings command = {0};
    begin_lowering(self, "link", &command);
    for (size_t i = 0; i < self->targets.count; i++)
        strings_add(&command, "--target=%s", self->targets.items[i]);
    list_binaries(self, inputs, &command);
    ADD(&command, "-o", object);
    return build_run(self, &command, 1);
}

/* Only anywarp-lower can tell what an earlier build left in an object or an archive. It writes an
 * empty object if none has relocatable code, or if one has the result of a device link. */
static bool may_need_device_link(build *self) {
    const request *asked = self->asked;
    if (asked->skips_device_link || asked->is_partial_link) return false;
    for (size_t i = 0; i < asked->inputs.count; i++) {
        const char *word = asked->inputs.items[i];
        if (is_flag(self, i) ? has_prefix(word, "-l") && find_archive(self, word + 2)
                             : language_of_input(self, i) == LANGUAGE_BINARY)
            return true;
    }
    return asked->is_relocatable;
}

/* A program holds the runtime, so that it can be shipped alone, and offers it to the libraries that
 * it loads. Those share one runtime in any case, since they link the shared one. */
static void add_runtime(build *self, strings *command) {
    const request *asked = self->asked;
    const char *kind = asked->runtime ? asked->runtime : asked->is_shared ? "shared" : "static";
    const char *folder = build_text(self, "%s/lib64", self->toolkit);
    if (!strcmp(kind, "static")) {
        strings_add(command, "%s/libanywarp-compat.a", folder);
        strings_add(command, "%s/libanywarp.a", folder);
        ADD(command, "-Wl,--export-dynamic-symbol=aw_*");
        /* Clang ends a dynamic schedule with a call that does nothing, and that an older OpenMP
         * library lacks. Any harmless function will do in its place. */
        if (asked->has_openmp) ADD(command, "-Wl,--defsym=__kmpc_dispatch_deinit=aw_version");
    } else {
        ADD(command, "-L", folder, "-lanywarp-compat", "-lanywarp", "-Xlinker", "-rpath",
            "-Xlinker", folder);
    }
    ADD(command, "-pthread", "-ldl", "-lm");
}

static void begin_link(build *self, strings *command) {
    const request *asked = self->asked;
    /* OpenMP's library must be that of the Clang which compiled the code. It serves g++'s too. */
    const char *compiler = asked->has_openmp ? NULL : chosen_host_compiler(self);
    if (compiler)
        ADD(command, compiler);
    else
        ADD(command, self->clang, "-fuse-ld=lld", "-w", "-Qunused-arguments");
    if (asked->is_shared) ADD(command, "-shared");
    if (asked->is_partial_link) ADD(command, "-r");
    if (asked->has_openmp && !asked->is_partial_link)
        ADD(command, "-fopenmp", "-L", build_text(self, "%s../../..", self->openmp_headers));
    add_all(command, &asked->common);
    add_all(command, &asked->host);
    add_all(command, &asked->link);
    for (size_t i = 0; i < asked->library_folders.count; i++)
        ADD(command, "-L", asked->library_folders.items[i]);
}

/* Builds often name a library that they never call, so one that we lack is no error by itself. */
static bool link_program(build *self, const strings *inputs, const char *program) {
    const request *asked = self->asked;
    strings command = {0};
    begin_link(self, &command);
    for (size_t i = 0; i < inputs->count; i++) {
        const char *word = inputs->items[i];
        bool is_other_openmp = asked->has_openmp && !strcmp(word, "-lgomp");
        if (library_kind_of(word) == LIBRARY_OF_USER && !is_other_openmp) ADD(&command, word);
    }
    if (may_need_device_link(self)) {
        const char *object = build_file(self, program, "device.o");
        if (!link_device_code(self, inputs, object)) {
            strings_free(&command);
            return false;
        }
        ADD(&command, object);
    }
    if (!asked->is_partial_link) {
        add_runtime(self, &command);
        ADD(&command, "-lstdc++");
    }
    ADD(&command, "-o", program);
    if (build_run(self, &command, 1)) return true;
    for (size_t i = 0; i < inputs->count; i++)
        if (library_kind_of(inputs->items[i]) == LIBRARY_LACKED)
            complain(0, "%s was left out of the link: anywarp lacks that library",
                     inputs->items[i]);
    return false;
}

static bool make_archive(build *self, const strings *inputs, const char *archive) {
    strings command = {0};
    remove(archive); /* one that --keep left would be added to */
    ADD(&command, "ar", "qcsD", archive);
    for (size_t i = 0; i < inputs->count; i++)
        if (!is_flag(self, i)) ADD(&command, inputs->items[i]);
    return build_run(self, &command, 1);
}

bool link_inputs(build *self, const strings *inputs, const char *output) {
    self->file_count = 0;
    const char *file = build_file(self, output, "linked");
    goal aim = self->asked->goal;
    bool is_made = aim == GOAL_ARCHIVE       ? make_archive(self, inputs, file)
                   : aim == GOAL_DEVICE_LINK ? link_device_code(self, inputs, file)
                                             : link_program(self, inputs, file);
    return is_made && build_deliver(self, file, output);
}
