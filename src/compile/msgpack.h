/* Just enough of MessagePack to look things up in an AMD code object's metadata. */
#ifndef COMPILE_MSGPACK_H
#define COMPILE_MSGPACK_H

#include "compile/foreign_layout.h"

typedef enum msgpack_kind {
    MSGPACK_NONE, /* absent or damaged */
    MSGPACK_NUMBER,
    MSGPACK_STRING,
    MSGPACK_ARRAY,
    MSGPACK_MAP,
    MSGPACK_OTHER,
} msgpack_kind;

typedef struct msgpack {
    msgpack_kind kind;
    uint64_t number; /* the value, or how many bytes, items or pairs it has */
    span rest;       /* from the first of those to the end of the document */
} msgpack;

msgpack msgpack_read(span from);

/* What follows the value and all that it holds. */
msgpack msgpack_next(msgpack value);
msgpack msgpack_field(msgpack map, const char *key);
bool msgpack_starts_with(msgpack string, const char *prefix);

static inline bool msgpack_is(msgpack string, const char *text) {
    return string.number == strlen(text) && msgpack_starts_with(string, text);
}

#endif
