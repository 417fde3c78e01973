#include "solving.h"

#include "base/os/os.h"

#include <math.h>
#include <zlib.h>

const char *command_path(void) {
    const char *path = os_environment("ANYWARP_TEST_COMMAND");
    return path ? path : ANYWARP_PATH;
}

const char *unused_path(void) {
    static const char *folder;
    static int serial;
    if (!folder) folder = temporary_folder();
    return text_of("%s/%d.mtx", folder, serial++);
}

const char *file_of_bytes(const void *bytes, size_t size) {
    const char *path = unused_path();
    assert_int_equal(os_file_replace(path, bytes, size, true), 0);
    return path;
}

const char *file_of(const char *text) { return file_of_bytes(text, strlen(text)); }

const char *gzipped_file_of(const char *text) {
    const char *path = unused_path();
    gzFile file = gzopen(path, "wb1");
    assert_int_equal(gzputs(file, text), strlen(text));
    assert_int_equal(gzclose(file), Z_OK);
    return path;
}

double reported(const process *finished, const char *name) {
    json_t *report = output_json(finished);
    const char *dot = strchr(name, '.');
    json_t *within = dot ? json_object_getn(report, name, (size_t)(dot - name)) : report;
    json_t *field = json_object_get(within, dot ? dot + 1 : name);
    if (!json_is_number(field)) FAIL("%s is not a number in %s", name, finished->out);
    double number = json_number_value(field);
    json_decref(report);
    return number;
}

void check_near(const char *file, int line, const char *what, double got, double wanted,
                double tolerance) {
    if (!(fabs(got - wanted) <= tolerance))
        fail_at(file, line, "%s is %.17g, and not within %g of %.17g", what, got, tolerance,
                wanted);
}
