# Short cuts over plain CMake. Each first installs, or lists, the packages that it lacks.
#
#   make          build the libraries and the command in build/
#   make run      list the devices, and burn the best one for a few seconds
#   make test     run the tests, or with LABEL=memory or LABEL=threads only those
#   make package  make a .deb and a tarball in build/
#   make lint     make style, which is quick, and make tidy, which runs clang-tidy
#   make format   put the layout right
#   make clean    remove build/

BUILD ?= build
JOBS ?= $(shell nproc 2>/dev/null || echo 2)
CMAKE_FLAGS ?=
CTEST_FLAGS ?=
LABEL =
MAKEFLAGS += --no-print-directory

build_packages := cmake gcc g++ libc6-dev libjansson-dev libxxhash-dev libopenblas0-pthread \
                  zlib1g-dev
# For `anywarp cc`. All else builds without them, as with `make COMPILER_PACKAGES=`.
COMPILER_PACKAGES ?= clang-22 lld-22 llvm-22-dev libclang-rt-22-dev libomp-22-dev libthrust-dev \
                     libcub-dev libcu++-dev
test_packages := $(build_packages) libcmocka-dev pkg-config gfortran

sources = $(sort $(shell find include src compat tools tests examples bench -name '*.[ch]' \
                              -o -name '*.[ch]pp' -o -name '*.cu' -o -name '*.cuh'))

# .ci/windows lints these.
for_windows = src/base/os/windows/% tests/windows/% tests/support/windows/% %/windows.c

# These need another solver's headers, and are not built.
for_peers = $(filter-out %/anywarp.c,$(wildcard bench/solvers/*.c))

# tests/hsa needs the headers in a ROCm install, which .ci/run provides.
linted = $(filter-out $(if $(ANYWARP_TEST_HIP_ROOT),,tests/hsa/%) $(for_windows) $(for_peers), \
                      $(filter %.c,$(sources)))

# The device libraries are not compiled for the host, so only Clang's own warnings check them.
linted_lowering = $(filter-out tools/lower/device/%,$(filter tools/lower/%.cpp,$(sources)))

.PHONY: all run test-packages test-programs test package lint style tidy format clean
.NOTPARALLEL:

all:
	@sh scripts/need-packages $(build_packages)
	@sh scripts/need-packages --if-possible $(COMPILER_PACKAGES)
	cmake -S . -B $(BUILD) $(CMAKE_FLAGS)
	cmake --build $(BUILD) --parallel $(JOBS)

run: all
	$(BUILD)/bin/anywarp devices
	$(BUILD)/bin/anywarp burn 5 --device "$${ANYWARP_DEVICE:-best}"

test-packages:
	@sh scripts/need-packages $(test_packages)
	@sh scripts/need-packages --if-possible $(COMPILER_PACKAGES)

test-programs: test-packages
	cmake -S . -B $(BUILD) -DANYWARP_TESTS=ON $(CMAKE_FLAGS)
	cmake --build $(BUILD) --parallel $(JOBS) $(LABEL:%=--target labelled_%)

test: test-programs
	cd $(BUILD) && ctest --output-on-failure --no-tests=error --parallel $(JOBS) \
	    $(LABEL:%=-L %) $(CTEST_FLAGS)

package:
	@sh scripts/need-packages help2man dpkg-dev file
	$(MAKE) all
	cd $(BUILD) && cpack

lint: style tidy

style:
	@sh scripts/need-packages clang-format
	@echo clang-format; clang-format --dry-run --Werror $(sources)
	@echo layers; scripts/check-layers
	@echo returns; scripts/check-returns $(sources)

tidy: test-packages
	@sh scripts/need-packages clang-tidy python3
	@sh scripts/need-packages --if-possible clang-tidy-22
	cmake -S . -B $(BUILD) -DANYWARP_TESTS=ON $(CMAKE_FLAGS)
	@echo clang-tidy; scripts/tidy $(BUILD) $(JOBS) $(linted) \
	    $$(grep -q tools/lower/main $(BUILD)/compile_commands.json && echo $(linted_lowering))

format:
	@sh scripts/need-packages clang-format
	@clang-format -i $(sources)

clean:
	rm -rf $(BUILD)
