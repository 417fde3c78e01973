#include "solve/solution.h"

#include "base/os/file_id.h"
#include "base/os/os.h"
#include "base/status.h"
#include "cli.h"
#include "solve/progress.h"

#include <strings.h>
#include <zlib.h>

static void gzip(buffer *text) {
    enum { PIECE_BYTES = 1 << 16, GZIP_WINDOW_BITS = MAX_WBITS + 16, MEMORY_LEVEL = 8 };
    z_stream stream = {.next_in = (Bytef *)text->bytes};
    int state = deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW_BITS, MEMORY_LEVEL,
                             Z_DEFAULT_STRATEGY);
    buffer packed = {0};
    while (state == Z_OK) {
        Bytef piece[PIECE_BYTES];
        size_t left = (size_t)(text->bytes + text->size - (char *)stream.next_in);
        stream.avail_in = (uInt)MIN(left, PIECE_BYTES);
        stream.next_out = piece;
        stream.avail_out = sizeof piece;
        state = deflate(&stream, left == stream.avail_in ? Z_FINISH : Z_NO_FLUSH);
        buffer_append(&packed, piece, sizeof piece - stream.avail_out);
    }
    deflateEnd(&stream);
    packed.failed |= state != Z_STREAM_END;
    buffer_free(text);
    *text = packed;
}

static bool asks_for_gzip(const char *path) {
    const char *extension = strrchr(path, '.');
    return extension && !strcasecmp(extension, ".gz");
}

/* Only a regular file counts: a terminal or a socket may well be both read and written. */
static bool identify(const char *path, FILE *standard, os_file_id *id) {
    if (is_standard_stream(path)) return os_stream_identify(standard, id);
    os_file_status status;
    return path && os_file_stat(path, &status) == 0 && status.is_regular &&
           os_file_identify(path, id);
}

static bool is_same_file(const char *output, const char *input) {
    os_file_id written, read;
    return identify(output, stdout, &written) && identify(input, stdin, &read) &&
           os_is_same_file(written, read);
}

int solution_check_path(const solve_options *options) {
    const char *path = options->x_path;
    if (!path) return 0;
    if (is_same_file(path, options->a_path) || is_same_file(path, options->b_path))
        return complain(EXIT_USAGE, "%s is an input, and the solution would replace it",
                        is_standard_stream(path) ? "standard output" : path);
    return is_standard_stream(path) ? 0 : check_outputs(&path, 1);
}

aw_status solution_write(const char *path, const linear_system *system, const double *x) {
    progress_set("writing %s", path);
    buffer text = {0};
    market_print(&text, x, system->a.rows, system->sides);
    if (!text.failed && asks_for_gzip(path)) gzip(&text);
    if (text.failed) {
        buffer_free(&text);
        return out_of_host_memory();
    }
    int error = 0;
    if (is_standard_stream(path))
        fwrite(text.bytes, 1, text.size, stdout); /* which is checked at exit */
    else
        error = os_file_replace(path, text.bytes, text.size, false);
    buffer_free(&text);
    return error ? invalid("cannot write \"%s\": %s", path, os_error_text(error)) : AW_OK;
}
