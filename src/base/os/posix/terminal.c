/* Terminals on POSIX. */
#include "base/os/os.h"

#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

bool os_is_terminal(FILE *stream) { return isatty(fileno(stream)); }

void os_terminal_size(FILE *stream, int *columns, int *rows) {
    struct winsize size = {0};
    ioctl(fileno(stream), TIOCGWINSZ, &size);
    *columns = size.ws_col ? size.ws_col : 80;
    *rows = size.ws_row ? size.ws_row : 24;
}

bool os_is_stalled(FILE *stream) {
    struct pollfd file = {.fd = fileno(stream), .events = POLLOUT};
    return file.fd >= 0 && poll(&file, 1, 0) == 0;
}
