/* What the tests for Windows share. */
#ifndef TESTS_WINDOWS_TESTS_H
#define TESTS_WINDOWS_TESTS_H

#include "base/os/windows/win32.h"
#include "support/process.h"

#define ANYWARP (BUILD_DIR "/bin/anywarp.exe")
#define MOCKS BUILD_DIR "/tests/hip_mock"

/* No code page of Windows's has all of it. */
#define FOREIGN "Größe данные 数据"

/* What this program does when workers.c starts it as a worker. */
int play_worker(const char *role, char **arguments);

void copy_file(const char *from, const char *to);
int open_handles(void);

#endif
