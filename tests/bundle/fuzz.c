/* All that looks at a module's bytes before a driver does. reading.c feeds it mutations, and
 * docs/internals/testing.md says how to run it under libFuzzer. */
#include "compile/foreign.h"
#include "compile/target.h"

#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* Without this, next to nothing would get past the header. */
static void repair_size_and_checksum(char *bytes, size_t size) {
    enum { SIZE_AT = 16, BODY_AT = 32 };
    if (size < BODY_AT) return;
    uint64_t fields[] = {size - BODY_AT, XXH3_64bits(bytes + BODY_AT, size - BODY_AT)};
    memcpy(bytes + SIZE_AT, fields, sizeof fields);
}

static void use(const bundle *opened) {
    for (size_t i = 0; i < opened->count && opened->images[i].is_foreign; i++)
        foreign_parameters(&opened->images[i], "_Z3sumIiEvPT_s", &(parameter_list){0});
    static const compile_target devices[] = {{.backend = AW_BACKEND_CUDA, .arch = "sm_86"},
                                             {.backend = AW_BACKEND_HIP, .arch = "gfx942"}};
    for (size_t i = 0; i < COUNT_OF(devices); i++) {
        size_t order[BUNDLE_MAX_IMAGES];
        size_t count = target_candidates(&devices[i], opened, order);
        const image_symbol *symbol;
        if (count) image_find(&opened->images[order[0]], SYMBOL_KERNEL, "sum<int>", &symbol);
        buffer text = {0};
        target_describe_mismatch(&devices[i], opened, &text);
        buffer_free(&text);
    }
}

aw_status read_as_a_module(const void *bytes, size_t size, bool repairs) {
    /* A copy of the exact size shows the sanitizer any read past the end. */
    char *copy = malloc(size + !size);
    if (!copy) abort();
    memcpy(copy, bytes, size);
    if (repairs && is_bundle(copy, size)) repair_size_and_checksum(copy, size);
    bundle opened;
    aw_status status = (is_bundle(copy, size) ? bundle_read : foreign_read)(copy, size, &opened);
    free(copy);
    if ((status == AW_OK) != (opened.count > 0)) abort();
    use(&opened);
    bundle_free(&opened);
    return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    read_as_a_module(bytes, size, false);
    read_as_a_module(bytes, size, true);
    return 0;
}
