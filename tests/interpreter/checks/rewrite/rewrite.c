/* Preloaded before the stand-in, this spoils each code object that HIP loads. The instruction whose
 * words $ANYWARP_TEST_ERASE lists, in hexadecimal, becomes s_nop wherever it occurs. */
#include <hsa/hsa.h>

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_WORDS = 3 };
static const uint32_t NOPS[MAX_WORDS] = {0xbf800000, 0xbf800000, 0xbf800000};

hsa_status_t hsa_code_object_reader_create_from_memory(const void *code_object, size_t size,
                                                       hsa_code_object_reader_t *reader) {
    uint32_t erased[MAX_WORDS];
    size_t count = 0;
    for (char *list = getenv("ANYWARP_TEST_ERASE"); list && *list && count < MAX_WORDS;)
        erased[count++] = (uint32_t)strtoul(list, &list, 16);
    size_t bytes = count * sizeof *erased;

    char *copy = malloc(size); /* the reader keeps it */
    if (!copy) return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
    memcpy(copy, code_object, size);
    for (size_t at = 0; at + bytes <= size; at += sizeof *erased)
        if (memcmp(copy + at, erased, bytes) == 0) memcpy(copy + at, NOPS, bytes);

    __typeof__(hsa_code_object_reader_create_from_memory) *create = dlsym(RTLD_NEXT, __func__);
    return create(copy, size, reader);
}
