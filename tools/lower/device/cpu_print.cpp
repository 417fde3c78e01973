// A kernel's printf on the CPU. Its arguments come packed as for NVIDIA: in order, each aligned to
// its size, which is 4 or 8.
using size_t = __SIZE_TYPE__;

extern "C" {
extern struct file *stdout;
int fprintf(file *to, const char *format, ...);
size_t fwrite(const void *items, size_t size, size_t count, file *to);
void flockfile(file *locked);
void funlockfile(file *locked);
int snprintf(char *to, size_t capacity, const char *format, ...);
size_t strspn(const char *text, const char *accepted);
size_t strcspn(const char *text, const char *rejected);
char *strchr(const char *text, int wanted);
}

namespace {

struct Arguments {
    const char *packed;
    size_t offset = 0;
    int count = 0;

    template <class T> T take() {
        T value;
        offset = (offset + sizeof value - 1) / sizeof value * sizeof value;
        __builtin_memcpy(&value, packed + offset, sizeof value);
        offset += sizeof value;
        count++;
        return value;
    }
};

// Prints the conversion that starts at a %, and gives what follows it.
const char *print_conversion(const char *start, Arguments &arguments) {
    const char *lengths = start + 1 + strspn(start + 1, "-+ #0123456789.*");
    const char *letter = lengths + strspn(lengths, "hljztL");
    enum { MOST = 24, DIGITS = 11 };
    if (!*letter || !strchr("diouxXcfFeEgGaAsp", *letter) || letter - start > MOST) {
        const char *end = letter + (*letter != 0);
        const bool is_percent = *letter == '%';
        fwrite(is_percent ? letter : start, 1, is_percent ? 1 : size_t(end - start), stdout);
        return end;
    }
    char format[(MOST + 1) * DIGITS + 1], *to = format;
    for (const char *from = start; from <= letter; from++) {
        if (*from == '*') {
            const int number = arguments.take<int>();
            if (number < 0 && from[-1] == '.')
                to--; // a negative precision is none
            else
                to += snprintf(to, DIGITS + 1, "%d", number);
        } else if (from < lengths || from == letter || strchr("diouxX", *letter)) {
            *to++ = *from;
        }
    }
    *to = 0;
    if (strchr("fFeEgGaA", *letter))
        fprintf(stdout, format, arguments.take<double>());
    else if (strchr("sp", *letter))
        fprintf(stdout, format, arguments.take<const void *>());
    else if (lengths < letter && *lengths != 'h' && *letter != 'c')
        fprintf(stdout, format, arguments.take<long long>());
    else
        fprintf(stdout, format, arguments.take<int>());
    return letter + 1;
}

} // namespace

// As CUDA's, it gives the number of arguments.
extern "C" int __aw_print(const char *format, const char *packed) {
    if (!format) return -1;
    Arguments arguments = {packed};
    flockfile(stdout);
    while (*format) {
        const size_t plain = strcspn(format, "%");
        fwrite(format, 1, plain, stdout);
        format += plain;
        if (*format) format = print_conversion(format, arguments);
    }
    funlockfile(stdout);
    return arguments.count;
}
