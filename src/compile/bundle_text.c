#include "compile/bundle_text.h"

#include <string.h>

static const char first_line[] = "// anywarp bundle", line_start[] = "//=";
static const char digits[] = "0123456789abcdef";
enum { BYTES_PER_LINE = 48 };

aw_status bundle_text_write(const void *bytes, size_t size, buffer *text) {
    bundle opened;
    TRY(bundle_read(bytes, size, &opened));
    buffer_print(text, "%s: the comments at the end hold the code for every device.\n", first_line);
    for (size_t i = 0; i < opened.count; i++) {
        if (strncmp(opened.images[i].target, "compute_", strlen("compute_")) != 0) continue;
        buffer_print(text, "%s", opened.images[i].code);
        break;
    }
    bundle_free(&opened);
    for (size_t i = 0; i < size; i++) {
        unsigned char byte = ((const unsigned char *)bytes)[i];
        if (i % BYTES_PER_LINE == 0) buffer_print(text, "\n%s", line_start);
        buffer_append(text, (char[]){digits[byte >> 4], digits[byte & 15]}, 2);
    }
    buffer_print(text, "\n");
    return text->failed ? out_of_host_memory() : AW_OK;
}

static int value_of(char digit) {
    const char *found = digit ? strchr(digits, digit) : NULL;
    return found ? (int)(found - digits) : -1;
}

static bool starts_with(const char *at, const char *end, const char *prefix) {
    return (size_t)(end - at) >= strlen(prefix) && !memcmp(at, prefix, strlen(prefix));
}

bool is_bundle_text(const void *text, size_t size) {
    return size && starts_with(text, (const char *)text + size, first_line);
}

/* The bundle's own hash finds any damage. */
aw_status bundle_text_read(const void *text, size_t size, bundle *opened) {
    *opened = (bundle){0};
    buffer bytes = {0};
    const char *end = (const char *)text + size;
    for (const char *at = text; (at = memchr(at, '\n', (size_t)(end - at)));) {
        if (!starts_with(++at, end, line_start)) continue;
        for (at += strlen(line_start); end - at >= 2; at += 2) {
            int high = value_of(at[0]), low = value_of(at[1]);
            if (high < 0 || low < 0) break;
            buffer_append(&bytes, &(uint8_t){(uint8_t)(high << 4 | low)}, 1);
        }
    }
    aw_status status = bytes.failed ? out_of_host_memory()
                       : is_bundle(bytes.bytes, bytes.size)
                           ? bundle_read(bytes.bytes, bytes.size, opened)
                           : fail(AW_ERROR_BAD_IMAGE, "the bundle in its comments is missing");
    buffer_free(&bytes);
    return status;
}
