/* Keeping the cache within its size. */
#ifndef COMPILE_EVICTION_H
#define COMPILE_EVICTION_H

#include "base/status.h"

enum { CACHE_KEY_DIGITS = 32 }; /* in hexadecimal, with which the name of each file starts */

/* In bytes, from ANYWARP_CACHE_SIZE. */
aw_status cache_limit(uint64_t *limit);

/* Removes the files that were touched longest ago, until the rest fit. */
void cache_evict(const char *folder, uint64_t limit);

/* The file that was touched last of those whose names start with `prefix`. False if there is none.
 */
bool cache_latest(const char *folder, const char *prefix, char *path, size_t capacity);

#endif
