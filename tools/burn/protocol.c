#include "burn/protocol.h"

#include "burn/clock.h"

#include <stdarg.h>
#include <string.h>

void burn_send(FILE *channel, const char *type, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    json_t *message = json_vpack_ex(NULL, 0, format, arguments);
    va_end(arguments);
    json_object_set_new(message, "type", json_string(type));
    /* The channel fills up while the supervisor is suspended, and the load then stops too. */
    burn_clock_hold();
    /* If that failed the line is empty, which the supervisor takes as a broken worker. */
    json_dumpf(message, channel, JSON_COMPACT);
    fputc('\n', channel);
    fflush(channel);
    burn_clock_release();
    json_decref(message);
}

json_t *burn_take_message(buffer *received) {
    const char *end = memchr(buffer_text(received), '\n', received->size);
    if (!end) return NULL;
    size_t length = (size_t)(end - received->bytes);
    json_t *message = json_loadb(received->bytes, length, 0, NULL);
    received->size -= length + 1;
    memmove(received->bytes, end + 1, received->size + 1);
    return message ? message : json_null();
}

bool burn_message_is(const json_t *message, const char *type) {
    return !strcmp(burn_text_at(message, "type"), type);
}

#define TALLY_LAYOUT "{s:I, s:I, s:I, s:f, s:f, s:f, s:f}"

json_t *burn_tally_encode(const burn_tally *tally) {
    return json_pack(TALLY_LAYOUT, "passes", (json_int_t)tally->passes, "checked",
                     (json_int_t)tally->checked, "errors", (json_int_t)tally->errors, "flops",
                     tally->flops, "bytes", tally->bytes, "seconds", tally->seconds, "busy_seconds",
                     tally->busy_seconds);
}

bool burn_tally_decode(json_t *object, burn_tally *tally) {
    json_int_t passes, checked, errors;
    if (json_unpack(object, TALLY_LAYOUT, "passes", &passes, "checked", &checked, "errors", &errors,
                    "flops", &tally->flops, "bytes", &tally->bytes, "seconds", &tally->seconds,
                    "busy_seconds", &tally->busy_seconds) != 0)
        return false;
    tally->passes = (uint64_t)passes;
    tally->checked = (uint64_t)checked;
    tally->errors = (uint64_t)errors;
    return true;
}
