#include "compile/msgpack.h"

static span after(span from, size_t size) { return (span){from.bytes + size, from.size - size}; }

/* The number takes `width` bytes, high first. */
static msgpack read_wide(msgpack_kind kind, size_t width, span from) {
    if (width > from.size) return (msgpack){0};
    uint64_t number = 0;
    for (size_t i = 0; i < width; i++) number = number << 8 | (uint8_t)from.bytes[i];
    return (msgpack){kind, number, after(from, width)};
}

static msgpack read_head(uint8_t tag, span rest) {
    if (tag < 0x80) return (msgpack){MSGPACK_NUMBER, tag, rest};
    if (tag < 0xa0) return (msgpack){tag < 0x90 ? MSGPACK_MAP : MSGPACK_ARRAY, tag & 15u, rest};
    if (tag < 0xc0) return (msgpack){MSGPACK_STRING, tag & 31u, rest};
    if (tag <= 0xc3 || tag >= 0xe0) return (msgpack){MSGPACK_OTHER, 0, rest};
    if (tag < 0xcc) return (msgpack){0}; /* the metadata has no blobs, floats or extensions */
    if (tag <= 0xcf) return read_wide(MSGPACK_NUMBER, 1u << (tag - 0xcc), rest);
    if (tag <= 0xd3) return read_wide(MSGPACK_OTHER, 1u << (tag - 0xd0), rest);
    if (tag < 0xd9) return (msgpack){0};
    if (tag <= 0xdb) return read_wide(MSGPACK_STRING, 1u << (tag - 0xd9), rest);
    return read_wide(tag <= 0xdd ? MSGPACK_ARRAY : MSGPACK_MAP, tag % 2 ? 4 : 2, rest);
}

msgpack msgpack_read(span from) {
    if (from.size == 0) return (msgpack){0};
    msgpack value = read_head((uint8_t)from.bytes[0], after(from, 1));
    bool is_counted = value.kind != MSGPACK_NUMBER && value.kind != MSGPACK_OTHER;
    return is_counted && value.number > value.rest.size ? (msgpack){0} : value;
}

msgpack msgpack_next(msgpack value) {
    for (uint64_t left = 1; left > 0 && value.kind != MSGPACK_NONE; left--) {
        if (value.kind == MSGPACK_ARRAY) left += value.number;
        if (value.kind == MSGPACK_MAP) left += 2 * value.number;
        value = msgpack_read(after(value.rest, value.kind == MSGPACK_STRING ? value.number : 0));
    }
    return value;
}

msgpack msgpack_field(msgpack map, const char *key) {
    if (map.kind != MSGPACK_MAP) return (msgpack){0};
    msgpack name = msgpack_read(map.rest);
    for (uint64_t i = 0; i < map.number; i++, name = msgpack_next(msgpack_next(name)))
        if (msgpack_is(name, key)) return msgpack_next(name);
    return (msgpack){0};
}

bool msgpack_starts_with(msgpack string, const char *prefix) {
    return string.kind == MSGPACK_STRING &&
           starts_with((span){string.rest.bytes, string.number}, prefix);
}
