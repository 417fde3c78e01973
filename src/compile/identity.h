/* Telling one compiler from another by its files' sizes and times, since loading one takes many
 * times as long as a hit in the cache. Each adds nothing to `identity` if it finds no file. */
#ifndef COMPILE_IDENTITY_H
#define COMPILE_IDENTITY_H

#include "base/buffer.h"
#include "base/library.h"

void identify_file(const char *path, buffer *identity);

/* Of each file that library_open might take, and of the `companions` beside it, which may be NULL.
 */
void identify_library(const library_search *search, const char *const *companions,
                      buffer *identity);

#endif
