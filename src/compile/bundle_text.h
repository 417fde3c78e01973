/* A bundle as text, for programs that expect a file of PTX. docs/internals/formats.md gives the
 * format, which cannot change. */
#ifndef COMPILE_BUNDLE_TEXT_H
#define COMPILE_BUNDLE_TEXT_H

#include "compile/bundle.h"

aw_status bundle_text_write(const void *bytes, size_t size, buffer *text);

/* Whether it starts like one. */
bool is_bundle_text(const void *text, size_t size);

/* `opened` is empty after a failure. */
aw_status bundle_text_read(const void *text, size_t size, bundle *opened);

#endif
