#include "cc/languages.h"

#include "base/sources.h"

#include <stdlib.h>
#include <string.h>

typedef struct signs {
    bool of_hip, of_cuda, of_kernels;
} signs;

static void find_signs_in(const char *text, signs *found) {
    for (token at = token_from(text), name; at.start != at.end; at = token_from(at.end)) {
        found->of_kernels |= token_is(at, "__global__");
        if (!find_included_name(at, &name)) continue;
        found->of_hip |= has_prefix(name.start + 1, "hip/");
        found->of_cuda |= has_prefix(name.start + 1, "cuda");
        found->of_kernels |= has_prefix(name.start + 1, "hip/hip_runtime.h");
    }
}

/* In the source and the user's headers. If one cannot be read, the compiler will say so. */
static signs find_signs(const build *self, const char *path) {
    signs found = {0};
    sources *files = calloc(1, sizeof *files);
    if (!files) return found;
    add_all(&files->folders, &self->users_folders);
    if (sources_add_main(files, path)) sources_read(files);
    for (size_t i = 0; i < files->texts.count; i++) find_signs_in(files->texts.items[i], &found);
    sources_free(files);
    free(files);
    return found;
}

static language language_by_name(const char *path) {
    const char *extension = extension_of(path);
    size_t length = strlen(extension);
    if (is_among(extension, length, "cu")) return LANGUAGE_CUDA;
    if (is_among(extension, length, "hip")) return LANGUAGE_HIP;
    if (is_among(extension, length, "c")) return LANGUAGE_C;
    if (is_among(extension, length, "cpp cc cxx c++ C")) return LANGUAGE_CXX;
    if (is_among(extension, length, "o obj a so lo") || strstr(os_path_name(path), ".so."))
        return LANGUAGE_BINARY;
    return LANGUAGE_BY_NAME;
}

/* nvcc takes C++ as plain C++, and hipcc takes it as HIP. Under our own name, we look. */
static language guess(const build *self, const char *path, language named) {
    const request *asked = self->asked;
    if (asked->persona == AS_NVCC) return named;
    if (asked->persona != AS_ANYWARP) return LANGUAGE_HIP;
    signs found = find_signs(self, path);
    bool is_hip = (asked->shows_hip && !found.of_cuda) || (found.of_hip && !found.of_cuda) ||
                  (asked->shows_hip && found.of_hip);
    if (named == LANGUAGE_CXX && !found.of_kernels && !asked->shows_hip) return named;
    return is_hip ? LANGUAGE_HIP : LANGUAGE_CUDA;
}

language language_of_input(const build *self, size_t index) {
    const request *asked = self->asked;
    const char *path = asked->inputs.items[index];
    language given = (language)asked->languages.bytes[index], named = language_by_name(path);
    if (given == LANGUAGE_LINKER_FLAG) return given;
    if (named == LANGUAGE_BINARY) return named;
    /* nvcc's -x holds for the files before it too. */
    if (!given && asked->persona <= AS_NVCC) given = asked->language;
    if (given) return given;
    if (named == LANGUAGE_CXX || named == LANGUAGE_CUDA) return guess(self, path, named);
    return named ? named : LANGUAGE_BINARY;
}
