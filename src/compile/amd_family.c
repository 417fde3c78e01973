#include "compile/amd_family.h"

#include <string.h>

/* From "AMDGPU Generic Processors" and "EF_AMDGPU_MACH Values" in LLVM's AMDGPUUsage. Each of these
 * chips runs the first version of its family's code, and so every later one. */
static const struct member {
    const char *family, *chip;
    unsigned char machine;
} members[] = {
    {"gfx9-generic", "gfx900", 0x2c},     {"gfx9-generic", "gfx902", 0x2d},
    {"gfx9-generic", "gfx904", 0x2e},     {"gfx9-generic", "gfx906", 0x2f},
    {"gfx9-generic", "gfx909", 0x31},     {"gfx9-generic", "gfx90c", 0x32},
    {"gfx9-4-generic", "gfx942", 0x4c},   {"gfx9-4-generic", "gfx950", 0x4f},
    {"gfx10-1-generic", "gfx1010", 0x33}, {"gfx10-1-generic", "gfx1011", 0x34},
    {"gfx10-1-generic", "gfx1012", 0x35}, {"gfx10-1-generic", "gfx1013", 0x42},
    {"gfx10-3-generic", "gfx1030", 0x36}, {"gfx10-3-generic", "gfx1031", 0x37},
    {"gfx10-3-generic", "gfx1032", 0x38}, {"gfx10-3-generic", "gfx1033", 0x39},
    {"gfx10-3-generic", "gfx1034", 0x3e}, {"gfx10-3-generic", "gfx1035", 0x3d},
    {"gfx10-3-generic", "gfx1036", 0x45}, {"gfx11-generic", "gfx1100", 0x41},
    {"gfx11-generic", "gfx1101", 0x46},   {"gfx11-generic", "gfx1102", 0x47},
    {"gfx11-generic", "gfx1103", 0x44},   {"gfx11-generic", "gfx1150", 0x43},
    {"gfx11-generic", "gfx1151", 0x4a},   {"gfx11-generic", "gfx1152", 0x55},
    {"gfx11-generic", "gfx1153", 0x58},   {"gfx12-generic", "gfx1200", 0x48},
    {"gfx12-generic", "gfx1201", 0x4e},
};

static const struct member *find_chip(const char *chip) {
    for (size_t i = 0; i < COUNT_OF(members); i++)
        if (!strcmp(members[i].chip, chip)) return &members[i];
    return NULL;
}

const char *amd_family_of(const char *chip) {
    const struct member *found = find_chip(chip);
    return found ? found->family : NULL;
}

const char *amd_first_of_family(const char *name) {
    for (size_t i = 0; i < COUNT_OF(members); i++)
        if (!strcmp(members[i].family, name)) return members[i].chip;
    return NULL;
}

/* Bytes of the ELF header. The last two are the lowest and the highest of its flags. */
enum { ABI_VERSION_AT = 8, MACHINE_AT = 48, GENERIC_VERSION_AT = 51 };
enum { CODE_OBJECT_5 = 3, CODE_OBJECT_6 = 4 };

/* HIP 6.3 and older refuse a generic target, and later ones know only some. But version 6 of the
 * code object adds to version 5 nothing but that label. */
void amd_specialize(image *code, const char *chip) {
    const struct member *found = find_chip(chip);
    if (!found || strcmp(code->target, found->family) != 0) return;
    if (code->code_size <= GENERIC_VERSION_AT || code->code[ABI_VERSION_AT] != CODE_OBJECT_6)
        return;
    code->code[ABI_VERSION_AT] = CODE_OBJECT_5;
    code->code[MACHINE_AT] = (char)found->machine;
    code->code[GENERIC_VERSION_AT] = 0;
}
