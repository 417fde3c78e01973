/* File descriptors that the caller brings or, on Windows, handles. */
#ifndef BASE_OS_DESCRIPTOR_H
#define BASE_OS_DESCRIPTOR_H

#include "base/os/os.h"

bool os_descriptor_is_open(os_handle descriptor);

/* The copy is none of the three standard descriptors, and is not passed on to other programs. */
int os_descriptor_copy(os_handle descriptor, os_handle *copy);
void os_descriptor_close(os_handle descriptor);

int os_descriptor_size(os_handle descriptor, uint64_t *bytes);

/* Maps the start of the file for reading and writing, shared with its other users. The mapping
 * outlasts the descriptor. */
int os_descriptor_map(os_handle descriptor, size_t bytes, void **start);
void os_descriptor_unmap(void *start, size_t bytes);

#endif
