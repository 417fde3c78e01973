/* Numbers and strings as bytes, for bundles and for talking to the compiler's helper. A number is
 * 8 bytes, low first. A string is its length, its bytes and a NUL. */
#ifndef COMPILE_WIRE_H
#define COMPILE_WIRE_H

#include "base/strings.h"

void wire_put_number(buffer *to, uint64_t number);
void wire_put_bytes(buffer *to, const void *bytes, size_t size);
void wire_put_text(buffer *to, const char *text);
void wire_put_strings(buffer *to, const strings *list);

/* After anything is amiss, `failed` is set and every read gives 0 or "". */
typedef struct wire_reader {
    const char *at;
    size_t left;
    bool failed;
} wire_reader;

uint64_t wire_number(wire_reader *from);
const char *wire_bytes(wire_reader *from, size_t *size); /* in place */
const char *wire_text(wire_reader *from);
void wire_strings(wire_reader *from, strings *list);

#endif
