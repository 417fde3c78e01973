/* Addresses and device memory, taken separately, so that an array can grow where it is.
 * Needs AW_FEATURE_VIRTUAL_MEMORY. Sizes and addresses are multiples of the page's size.
 *
 * Such memory counts as memory from elsewhere: no use of it is checked for its length. Free and
 * unmap it before the device is closed. */
#ifndef ANYWARP_VIRTUAL_H
#define ANYWARP_VIRTUAL_H

#include <anywarp/device.h>

typedef struct aw_pages aw_pages;

AW_API aw_status aw_page_size(aw_device *device, size_t *bytes);

/* Takes addresses with no memory behind them, from `wanted` on if it is not NULL and they are
 * free. `alignment` is 0 or a power of two. `pointer` is the address of a pointer of any type. */
AW_API aw_status aw_addresses_reserve(aw_device *device, size_t bytes, size_t alignment,
                                      void *wanted, void *pointer);

/* Takes a whole reservation, in which nothing is mapped. */
AW_API aw_status aw_addresses_free(aw_device *device, void *start, size_t bytes);

/* Device memory with no address. What is mapped of it lasts until it is unmapped. */
AW_API aw_status aw_pages_create(aw_device *device, size_t bytes, aw_pages **pages);
AW_API void aw_pages_destroy(aw_pages *pages);

/* Puts the first `bytes` of the pages at reserved addresses. No device can use them yet. */
AW_API aw_status aw_pages_map(aw_pages *pages, void *start, size_t bytes);

typedef enum aw_access { AW_ACCESS_NONE = 0, AW_ACCESS_READ = 1, AW_ACCESS_ALL = 3 } aw_access;

/* These two take any run of whole mappings. The second waits for the device. */
AW_API aw_status aw_addresses_allow(aw_device *device, void *start, size_t bytes, aw_access access);
AW_API aw_status aw_addresses_unmap(aw_device *device, void *start, size_t bytes);

#endif
