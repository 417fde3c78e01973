/* Public matrices, which are in shared/data beside the checkout or in $ANYWARP_TEST_SHARED/data. */
#include "trial.h"

#include "base/os/os.h"
#include "solve/system.h"
#include "support/process.h"

#include <unistd.h>

static const char *unpacked(const char *name) {
    const char *named = os_environment("ANYWARP_TEST_SHARED");
    const char *packed =
        text_of("%s/data/spd/%s.mtx.xz", named ? named : SOURCE_DIR "/../shared", name);
    if (access(packed, R_OK) != 0) skip_because("there is no %s", packed);
    process xz = process_run(AW_NAMES("xz", "-dc", packed), NULL);
    if (xz.exit_status == 127) skip_for_lack_of("xz");
    EXITS(xz, 0);
    const char *path = text_of("%s/%s.mtx", temporary_folder(), name);
    write_file(path, xz.out);
    return path;
}

static int32_t *copy_indices(const int32_t *from, int64_t count) {
    return memcpy(fixture_memory(count, sizeof *from), from, (size_t)count * sizeof *from);
}

sparse_problem collected_problem(const char *name) {
    linear_system file;
    buffer warnings = {0};
    OK(system_read(unpacked(name), NULL, AW_MATRIX_POSITIVE_DEFINITE, &file, &warnings));
    int32_t rows = file.a.rows, count = file.a.starts[rows];
    sparse_problem self = {.recipe = {.is_plain = true},
                           .rows = rows,
                           .members = 1,
                           .first_rows = fixture_memory(rows + 1, sizeof(int64_t)),
                           .value_count = count,
                           .stride = count,
                           .values = copy_reals(file.a.values, count),
                           .value_rows = fixture_memory(count, sizeof(int32_t)),
                           .value_columns = copy_indices(file.a.columns, count)};
    self.pattern = *AW_PATTERN(.size = rows, .starts = copy_indices(file.a.starts, rows + 1),
                               .indices = self.value_columns);
    for (int32_t row = 0; row < rows; row++) {
        self.first_rows[row + 1] = row + 1;
        for (int32_t k = file.a.starts[row]; k < file.a.starts[row + 1]; k++)
            self.value_rows[k] = row;
    }
    system_free(&file);
    buffer_free(&warnings);
    return self;
}
