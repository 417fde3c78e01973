#include "windows/tests.h"

void copy_file(const char *from, const char *to) {
    char *bytes;
    size_t size;
    assert_int_equal(os_file_read(from, SIZE_MAX, &bytes, &size), 0);
    write_file(to, "");
    assert_int_equal(os_file_replace(to, bytes, size, true), 0);
    free(bytes);
}

/* Wine's GetProcessHandleCount gives 0. Handles are small multiples of four. */
int open_handles(void) {
    int count = 0;
    for (uintptr_t handle = 4; handle < 2048; handle += 4)
        count += GetHandleInformation((HANDLE)handle, &(DWORD){0});
    return count;
}

int main(int argc, char **argv) {
    os_program_begin(&argc, &argv);
    if (argc > 2 && !strcmp(argv[1], "worker")) return play_worker(argv[2], argv + 3);
    /* As in a host program, which has not had os_program_begin's care. */
    SetDllDirectoryW(NULL);
    return run_registered_tests(argv[0], argv[1], NULL, NULL) != 0;
}
