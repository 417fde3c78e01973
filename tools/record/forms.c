#include "record/forms.h"

#include "base/os/os.h"

#include <string.h>
#include <time.h>

date_text date_from_seconds(double since_1970, char separator) {
    date_text date = {""};
    struct tm parts;
    if (gmtime_r(&(time_t){(time_t)since_1970}, &parts))
        strftime(date.text, sizeof date.text, "%Y-%m-%dT%H:%M:%S", &parts);
    char *between = strchr(date.text, 'T');
    if (between) *between = separator;
    return date;
}

static int append_piece(const char *bytes, size_t size, void *out) {
    buffer_append(out, bytes, size);
    return 0;
}

void append_json(buffer *out, json_t *value) {
    const size_t flags = JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(10);
    if (json_dump_callback(value, append_piece, out, flags) != 0) out->failed = true;
    json_decref(value);
}
