/* Addresses and memory, taken separately. Each int is 0 or an error, as in os.h. */
#ifndef BASE_OS_PAGES_H
#define BASE_OS_PAGES_H

#include "base/os/os.h"

#ifndef _WIN32
size_t os_page_size(void);

/* `alignment` is a multiple of the page's size. `wanted` is a hint. */
int os_addresses_reserve(size_t bytes, size_t alignment, void *wanted, void **start);
int os_addresses_free(void *start, size_t bytes);

/* Mappings outlast the descriptor. A new one can be neither read nor written. */
int os_pages_create(size_t bytes, int *descriptor);
int os_pages_map(int descriptor, void *start, size_t bytes);
int os_pages_allow(void *start, size_t bytes, bool can_read, bool can_write);

/* The addresses stay reserved. */
int os_pages_unmap(void *start, size_t bytes);
#endif

#endif
