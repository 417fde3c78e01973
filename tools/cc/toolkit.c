#include "cc/toolkit.h"

#include "base/os/file_id.h"
#include "cli.h"

#include <stdlib.h>
#include <string.h>

static bool exists(build *self, const char *folder, const char *name) {
    os_file_status status;
    return os_file_stat(build_text(self, "%s/%s", folder, name), &status) == 0;
}

/* This program is the toolkit's bin/nvcc, or the bin/anywarp of the prefix that holds it. */
bool toolkit_find(build *self) {
    char program[OS_PATH_MAX] = "";
    bool is_found = realpath("/proc/self/exe", program);
    int length = (int)(os_path_name(program) - program);
    const char *way = self->asked->persona == AS_ANYWARP ? "../lib/anywarp/toolkit" : "..";
    const char *path = build_text(self, "%.*s%s", length, program, way);
    if (is_found && realpath(path, self->toolkit) && exists(self, self->toolkit, "include"))
        return true;
    return complain(0, "the compiler's toolkit is not at %s. Install the whole of anywarp", path);
}

const char *toolkit_llvm_program(build *self, const char *name) {
    const char *folder = os_environment("ANYWARP_LLVM_BIN");
    return build_text(self, "%s/%s", folder ? folder : LLVM_BIN, name);
}

static bool note_openmp(void *context, const char *header) {
    build *self = context;
    self->openmp_headers = build_text(self, "%.*s", (int)(os_path_name(header) - header), header);
    return true;
}

/* Debian lets only one release of LLVM's OpenMP be installed, so it may not be Clang's own. */
static bool find_openmp(build *self) {
    os_each_match(toolkit_llvm_program(self, "../lib/clang/*/include/omp.h"), note_openmp, self);
    if (!self->openmp_headers)
        os_each_match("/usr/lib/llvm-*/lib/clang/*/include/omp.h", note_openmp, self);
    return self->openmp_headers || !self->asked->has_openmp ||
           complain(0, "-fopenmp needs LLVM's OpenMP. Install libomp-22-dev");
}

bool toolkit_find_tools(build *self) {
    char path[OS_PATH_MAX];
    self->lower = build_text(self, "%s/bin/anywarp-lower", self->toolkit);
    if (!os_find_program(self->lower, path))
        return complain(0, "anywarp was built without LLVM 22, so it cannot compile programs. "
                           "Install clang-22, lld-22 and llvm-22-dev, and build it again");
    self->clang = toolkit_llvm_program(self, "clang++");
    if (os_find_program(self->clang, path) &&
        os_find_program(toolkit_llvm_program(self, "ld.lld"), path))
        return find_openmp(self);
    return complain(0,
                    "cc needs Clang 22 and its linker, but there is no %s. Install clang-22 and "
                    "lld-22, or set ANYWARP_LLVM_BIN to their folder",
                    path);
}

static bool is_same_folder(const char *a, const char *b) {
    os_file_id first, second;
    return os_folder_identify(a, &first) && os_folder_identify(b, &second) &&
           os_is_same_file(first, second);
}

static bool holds_sdk(build *self, const char *folder) {
    static const char *const marks[] = {"cuda_runtime_api.h", "hip/hip_runtime_api.h",
                                        "hip_runtime_api.h", "hipblas/hipblas.h"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (exists(self, folder, marks[i])) return true;
    return false;
}

/* The compiler searches these anyway, and their place in its order matters. */
static bool is_searched_anyway(const char *folder, const char *ours) {
    return is_same_folder(folder, ours) || is_same_folder(folder, "/usr/include") ||
           is_same_folder(folder, "/usr/local/include");
}

/* The user's folders come first, as with nvcc, and then ours. One with a vendor's SDK comes after
 * ours, which has a header for each of the vendor's names, and so gives only what else it holds. */
void toolkit_order_headers(build *self) {
    const char *ours = build_text(self, "%s/include", self->toolkit);
    const char *variable = os_environment("CPATH");
    strings folders = {0}, later = {0};
    add_all(&folders, &self->asked->folders);
    if (variable) split_plain(variable, ":", &folders);
    size_t plain_count = folders.count;
    add_all(&folders, &self->asked->system_folders);

    for (size_t i = 0; i < folders.count; i++) {
        const char *folder = folders.items[i];
        if (is_searched_anyway(folder, ours)) continue;
        if (holds_sdk(self, folder)) {
            ADD(&later, "-isystem", folder);
            continue;
        }
        ADD(&self->header_flags, i < plain_count ? "-I" : "-isystem", folder);
        if (i < plain_count) ADD(&self->users_folders, folder);
    }
    ADD(&self->header_flags, "-isystem", ours, "-isystem", build_text(self, "%s/cccl", ours));
    add_all(&self->header_flags, &later);
    self->header_flags.failed |= folders.failed;
    strings_free(&folders);
    strings_free(&later);
}
