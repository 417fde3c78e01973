/* Between the mocks of hipRTC and of the runtime. A code object is a shared library for the CPU,
 * under the ELF header of one for AMD. Kernels include this too, so it uses built-in types only. */
#ifndef TESTS_HIP_MOCK_CODE_OBJECT_H
#define TESTS_HIP_MOCK_CODE_OBJECT_H

/* What a name expression stands for. */
typedef struct code_entry {
    const volatile void *address;       /* NULL ends the list */
    const struct aw_cpu_kernel *kernel; /* NULL for a variable */
    unsigned long long bytes;           /* of a variable */
} code_entry;

#define CODE_ENTRIES_SYMBOL "code_entries"

/* As long as AMD's, of an image and a sampler. What counts comes last, so that a copy of too little
 * is of no use. */
typedef struct texture_descriptors {
    unsigned unused[12 + 8 - 2];
    const struct aw_cpu_texture *texture;
} texture_descriptors;

#endif
