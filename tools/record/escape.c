#include "record/escape.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

typedef const char *const replacements[128];

static replacements for_terminal = {0};
static replacements for_markup = {
    ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['"'] = "&quot;", ['\''] = "&#39;"};
static replacements for_metric = {['\\'] = "\\\\", ['"'] = "\\\""};

/* The length in UTF-8 of a control character, or of one that XML forbids. Otherwise 0. */
static int unprintable_length(const unsigned char *text) {
    if (text[0] < 0x20 || text[0] == 0x7f) return 1;
    if (text[0] == 0xc2 && text[1] >= 0x80 && text[1] < 0xa0) return 2;
    return text[0] == 0xef && text[1] == 0xbf && text[2] >= 0xbe ? 3 : 0;
}

static void append_escaped(buffer *out, replacements special, const char *text) {
    const char *backslash = special['\\'] ? special['\\'] : "\\";
    for (const unsigned char *byte = (const unsigned char *)text; *byte;) {
        size_t plain = 0;
        while (!unprintable_length(byte + plain) && !(byte[plain] < 128 && special[byte[plain]]))
            plain++;
        buffer_append(out, byte, plain);
        byte += plain;
        if (!*byte) break;
        int length = unprintable_length(byte);
        if (!length) buffer_print(out, "%s", special[*byte++ % 128]);
        while (length--) buffer_print(out, "%sx%02x", backslash, *byte++);
    }
}

static void convert(buffer *out, const char *conversion, char type, va_list *arguments) {
    /* NOLINTBEGIN(bugprone-branch-clone): it does not see that the types differ. */
    if (type == '%')
        buffer_append(out, "%", 1);
    else if (type == 's')
        buffer_print(out, conversion, va_arg(*arguments, const char *));
    else if (type == 'u')
        buffer_print(out, conversion, va_arg(*arguments, size_t));
    else if (type == 'd' && strchr(conversion, 'l'))
        buffer_print(out, conversion, va_arg(*arguments, long long));
    else if (type == 'd')
        buffer_print(out, conversion, va_arg(*arguments, int));
    else
        buffer_print(out, conversion, va_arg(*arguments, double));
    /* NOLINTEND(bugprone-branch-clone) */
}

static void print_escaped(buffer *out, replacements special, const char *format,
                          va_list *arguments) {
    buffer converted = {0};
    for (const char *percent; (percent = strchr(format, '%'));) {
        buffer_append(out, format, (size_t)(percent - format));
        format = percent + strcspn(percent + 1, "%sdufg") + 2;
        if (percent[1] == 's') { /* by far the commonest, and it needs no printf */
            append_escaped(out, special, va_arg(*arguments, const char *));
            continue;
        }
        char conversion[16] = "";
        memcpy(conversion, percent, MIN((size_t)(format - percent), sizeof conversion - 1));
        converted.size = 0;
        convert(&converted, conversion, format[-1], arguments);
        append_escaped(out, special, buffer_text(&converted));
    }
    buffer_append(out, format, strlen(format));
    out->failed |= converted.failed;
    buffer_free(&converted);
}

#define DEFINE_PRINT(name, special)                      \
    void name(buffer *out, const char *format, ...) {    \
        va_list arguments;                               \
        va_start(arguments, format);                     \
        print_escaped(out, special, format, &arguments); \
        va_end(arguments);                               \
    }

DEFINE_PRINT(print_plain, for_terminal)
DEFINE_PRINT(print_markup, for_markup)
DEFINE_PRINT(print_metric, for_metric)
