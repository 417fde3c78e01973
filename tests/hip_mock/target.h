/* The GPUs that the mocks can stand for, and how a code object says which it is for. */
#ifndef TESTS_HIP_MOCK_TARGET_H
#define TESTS_HIP_MOCK_TARGET_H

#include <elf.h>
#include <stdbool.h>
#include <string.h>

typedef struct target {
    const char *arch;
    unsigned machine; /* EF_AMDGPU_MACH, the low byte of the ELF flags */
    bool has_images;
} target;

/* NULL if there is none. A name may go on with features, as in "gfx942:sramecc+". */
static inline const target *target_named(const char *name) {
    static const target targets[] = {
        {"gfx90a", 0x3f, true}, {"gfx942", 0x4c, false}, {"gfx1100", 0x41, true}, {0}};
    size_t length = strcspn(name, ":,");
    for (const target *known = targets; known->arch; known++)
        if (length == strlen(known->arch) && !strncmp(name, known->arch, length)) return known;
    return NULL;
}

enum {
    ELF_ABI_AMDGPU_HSA = 64,
    /* The padding of the header's first field keeps what the disguise replaced. */
    KEPT_ABI = EI_PAD,
    KEPT_MACHINE,
    KEPT_HIP_MAJOR,
};

static inline void disguise_code_object(Elf64_Ehdr *header, const target *gpu, int major) {
    header->e_ident[KEPT_ABI] = header->e_ident[EI_OSABI];
    header->e_ident[KEPT_MACHINE] = (unsigned char)header->e_machine;
    header->e_ident[KEPT_HIP_MAJOR] = (unsigned char)major;
    header->e_ident[EI_OSABI] = ELF_ABI_AMDGPU_HSA;
    header->e_machine = EM_AMDGPU;
    header->e_flags = gpu->machine;
}

static inline void reveal_code_object(Elf64_Ehdr *header) {
    header->e_ident[EI_OSABI] = header->e_ident[KEPT_ABI];
    header->e_machine = header->e_ident[KEPT_MACHINE];
    header->e_flags = 0;
    memset(header->e_ident + EI_PAD, 0, EI_NIDENT - EI_PAD);
}

#endif
