#include "record/style.h"

#include "base/os/os.h"
#include "record/escape.h"

#include <math.h>
#include <string.h>

bool is_screen(FILE *stream) {
    const char *terminal = os_environment("TERM");
    return os_is_terminal(stream) && !(terminal && !strcmp(terminal, "dumb"));
}

void append_coloured(buffer *out, FILE *stream, burn_verdict verdict, const char *text) {
    static const char *const colours[] = {[BURN_PASS] = "32",
                                          [BURN_INCOMPLETE] = "36",
                                          [BURN_DEGRADED] = "33",
                                          [BURN_FAULTY] = "1;31"};
    if (is_screen(stream) && !os_environment("NO_COLOR"))
        buffer_print(out, "\033[%sm%s\033[0m", colours[verdict], text);
    else
        buffer_print(out, "%s", text);
}

void append_verdict(buffer *out, burn_verdict verdict, const char *injected, const char *reason) {
    append_coloured(out, stdout, verdict, burn_verdict_name(verdict));
    if (*injected) print_plain(out, " [injected: %s]", injected);
    print_plain(out, " (%s)\n", reason);
}

static number_text with_decimals(double number, int decimals) {
    number_text result = {"-"};
    if (isfinite(number)) snprintf(result.text, sizeof result.text, "%.*f", decimals, number);
    return result;
}

number_text whole_text(double number) { return with_decimals(number, 0); }

number_text rate_text(double rate) {
    return with_decimals(rate, rate >= 1000  ? 0
                               : rate >= 10  ? 1
                               : rate >= 1   ? 2
                               : rate >= 0.1 ? 3
                                             : 4);
}

number_text duration_text(double seconds) {
    number_text result = {"-"};
    if (!(seconds >= 0 && seconds < 1e9)) return result;
    int whole = (int)seconds;
    if (whole < 3600)
        snprintf(result.text, sizeof result.text, "%d:%02d", whole / 60, whole % 60);
    else
        snprintf(result.text, sizeof result.text, "%d:%02d:%02d", whole / 3600, whole / 60 % 60,
                 whole % 60);
    return result;
}
