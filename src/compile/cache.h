/* Compiled modules on disk. An entry is a bundle of one image, named after all that went into it
 * and then after its compiler. It is replaced whole, so nothing needs a lock. No trouble with the
 * files is an error: it means compiling. */
#ifndef COMPILE_CACHE_H
#define COMPILE_CACHE_H

#include "base/os/os.h"
#include "compile/compile.h"

typedef struct cache_entry {
    bool is_usable; /* or else reading misses, and writing does nothing */
    uint64_t limit;
    char folder[OS_PATH_MAX], path[OS_PATH_MAX + 128];
} cache_entry;

/* `options` has been through compile_options_read. It fails only for a bad setting. Where there is
 * no compiler, the entry is the one that was used last, of whichever compiler. */
aw_status cache_locate(const compile_target *target, const aw_compile_options *options,
                       cache_entry *entry);
bool cache_read(const cache_entry *entry, image *cached);
void cache_write(const cache_entry *entry, const image *compiled);

#endif
