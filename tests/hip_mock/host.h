/* What the mocks need of the operating system, beyond anywarp's own layer. */
#ifndef TESTS_HIP_MOCK_HOST_H
#define TESTS_HIP_MOCK_HOST_H

#include <stdbool.h>
#include <stddef.h>

/* Addresses that cannot be touched yet. NULL if there are none left. */
char *pages_reserve(size_t bytes);
bool pages_set_open(char *pages, size_t bytes, bool is_open);

/* Drops what they held, and closes them for good. */
bool pages_drop(char *pages, size_t bytes);

/* What a loaded library exports at an address, or NULL. */
const char *exported_name(void *library, const void *address);

#endif
