# Cross-compiles for AArch64 Linux with Debian's g++-aarch64-linux-gnu. docs/start/install.md has
# the commands.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
set(ENV{FC} aarch64-linux-gnu-gfortran) # only the tests look for it, and they can do without
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64)

# Libraries and headers come from here and from CMAKE_FIND_ROOT_PATH, never from the host's.
list(APPEND CMAKE_FIND_ROOT_PATH /usr/aarch64-linux-gnu)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
