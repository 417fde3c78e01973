/* For the readers of the vendors' files, none of whose offsets can be trusted. */
#ifndef COMPILE_FOREIGN_LAYOUT_H
#define COMPILE_FOREIGN_LAYOUT_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define FATBIN_MAGIC "\x50\xed\x55\xba"

typedef struct span {
    const char *bytes;
    size_t size;
} span;

typedef struct fatbin_header {
    uint32_t magic;
    uint16_t version, header_size;
    uint64_t size;
} fatbin_header;

typedef struct fatbin_entry {
    uint16_t kind, version;
    uint32_t header_size;
    uint64_t size;
} fatbin_entry;

static inline bool holds(span file, uint64_t offset, uint64_t size) {
    return offset <= file.size && size <= file.size - offset;
}

/* These formats are little-endian, as every supported host is. */
static inline bool copy_out(span file, uint64_t offset, void *to, size_t size) {
    return holds(file, offset, size) && memcpy(to, file.bytes + offset, size);
}

static inline bool starts_with(span file, const char *magic) {
    return holds(file, 0, strlen(magic)) && !memcmp(file.bytes, magic, strlen(magic));
}

#endif
