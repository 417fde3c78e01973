// printf and assert. HIP takes a message of 64-bit words, and prints it on the host:
//
//     stream | the format, with its NUL and padding | a word for each argument
//
// Strings are written into the format, as HIP loses its place after one with a width or precision.
#include "amd.h"

namespace {

enum Stream : u64 { STANDARD_OUTPUT, STANDARD_ERROR };

// It travels seven words at a time, each lot after a descriptor.
class Message {
  public:
    void add_word(u64 word) {
        if (count == 7) send(0);
        request[++count] = word;
    }

    void add_byte(char byte) {
        partial |= u64((unsigned char)byte) << 8 * partial_bytes++;
        if (byte && partial_bytes < 8) return;
        add_word(partial);
        partial = partial_bytes = 0;
    }

    void add_verbatim(char byte) {
        for (int i = byte == '%'; i >= 0; i--) add_byte(byte);
    }

    void finish() { send(IS_LAST); }

  private:
    static constexpr u64 IS_FIRST = 1, IS_LAST = 2, COUNT_SHIFT = 5, IDENTITY = ~u64(255);
    static constexpr unsigned PRINTF_SERVICE = 2;

    void send(u64 flags) {
        request[0] |= flags | count << COUNT_SHIFT;
        request[0] = __aw_amd_call_host(PRINTF_SERVICE, request) & IDENTITY;
        count = 0;
    }

    u64 request[8] = {IS_FIRST}, partial = 0;
    unsigned count = 0, partial_bytes = 0;
};

// As NVPTX packs them, each at its natural alignment.
struct Arguments {
    const char *start;
    unsigned offset = 0;
    int count = 0;

    template <typename T> T take() {
        offset = (offset + unsigned(sizeof(T)) - 1) & -unsigned(sizeof(T));
        T value = *(const T *)(start + offset);
        offset += sizeof(T);
        count++;
        return value;
    }
};

bool is_among(char letter, const char *letters) {
    while (*letters && *letters != letter) letters++;
    return *letters;
}

// One piece of a format: a conversion, or else a single character.
struct Piece {
    const char *end;
    char conversion = 0;
    bool pads_right = false, has_star[2] = {};
    int width = 0, precision = -1;
    u64 value = 0;

    Piece(const char *at, Arguments &arguments) : end(at + 1) {
        if (*at++ != '%') return;
        if (*at == '%') end++;
        for (; is_among(*at, "-+ #0"); at++) pads_right |= *at == '-';
        width = read_number(at, arguments, has_star[0]);
        if (*at == '.') precision = read_number(++at, arguments, has_star[1]);
        bool is_wide = false;
        for (; is_among(*at, "hljzt"); at++) is_wide |= *at != 'h';
        if (is_among(*at, "diouxXc"))
            value = is_wide && *at != 'c' ? arguments.take<u64>() : arguments.take<unsigned>();
        else if (is_among(*at, "fFeEgGaAspn"))
            value = arguments.take<u64>();
        else
            return;
        conversion = *at;
        end = at + 1;
    }

    static int read_number(const char *&at, Arguments &arguments, bool &is_star) {
        if ((is_star = *at == '*')) {
            at++;
            return arguments.take<int>();
        }
        int number = 0;
        for (; *at >= '0' && *at <= '9'; at++) number = 10 * number + (*at - '0');
        return number;
    }
};

void add_string(Message &message, const Piece &piece) {
    const char *text = piece.value ? (const char *)piece.value : "(null)";
    int length = 0;
    while (length != piece.precision && text[length]) length++;
    int width = piece.width < 0 ? -piece.width : piece.width;
    int padding = width > length ? width - length : 0;
    int before = piece.pads_right || piece.width < 0 ? 0 : padding;
    for (int i = -before; i < length + padding - before; i++)
        message.add_verbatim(i >= 0 && i < length ? text[i] : ' ');
}

void add_format(Message &message, const char *at, Arguments arguments) {
    while (*at) {
        Piece piece(at, arguments);
        if (piece.conversion == 's')
            add_string(message, piece);
        else if (piece.conversion)
            while (at < piece.end) message.add_byte(*at++);
        else
            message.add_verbatim(*at);
        at = piece.end;
    }
    message.add_byte(0);
}

int add_numbers(Message &message, const char *at, Arguments arguments) {
    while (*at) {
        Piece piece(at, arguments);
        at = piece.end;
        if (!piece.conversion || piece.conversion == 's') continue;
        if (piece.has_star[0]) message.add_word(u64(piece.width));
        if (piece.has_star[1]) message.add_word(u64(piece.precision));
        message.add_word(piece.value);
    }
    return arguments.count;
}

// As in CUDA, it gives the number of arguments.
__attribute__((noinline)) int print(Stream stream, const char *format, const void *packed) {
    if (!format) return -1;
    Message message;
    message.add_word(stream);
    add_format(message, format, {(const char *)packed});
    int count = add_numbers(message, format, {(const char *)packed});
    message.finish();
    return count;
}

} // namespace

extern "C" int vprintf(const char *format, const void *packed) {
    return print(STANDARD_OUTPUT, format, packed);
}

extern "C" __attribute__((noinline, cold)) void
__assertfail(const char *condition, const char *file, unsigned line, const char *function, u64) {
    struct {
        const char *file;
        unsigned line;
        const char *function;
        unsigned block[3], thread[3];
        const char *condition;
    } packed = {file, line, function, {}, {}, condition};
    for (int axis = 0; axis < 3; axis++) {
        packed.block[axis] = __aw_block_index(axis);
        packed.thread[axis] = __aw_thread_index(axis);
    }
    print(STANDARD_ERROR,
          "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n", &packed);
    __builtin_trap();
}
