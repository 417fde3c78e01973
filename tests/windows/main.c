#include "windows/tests.h"

void copy_file(const char *from, const char *to) {
    char *bytes;
    size_t size;
    assert_int_equal(os_file_read(from, SIZE_MAX, &bytes, &size), 0);
    write_file(to, "");
    assert_int_equal(os_file_replace(to, bytes, size, true), 0);
    free(bytes);
}

int main(int argc, char **argv) {
    os_program_begin(&argc, &argv);
    if (argc > 2 && !strcmp(argv[1], "worker")) return play_worker(argv[2], argv + 3);
    /* As in a host program, which has not had os_program_begin's care. */
    SetDllDirectoryW(NULL);
    return run_registered_tests(argv[0], argv[1], NULL, NULL) != 0;
}
