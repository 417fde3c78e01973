# Short cuts over plain CMake. Each first installs, or lists, the packages that it lacks.
#
#   make          build the libraries and the command in build/
#   make run      list the devices, and burn the best one for a few seconds
#   make test     run the tests
#   make package  make a .deb and a tarball in build/
#   make lint     check the layout with clang-format, and the code with clang-tidy
#   make format   put the layout right
#   make clean    remove build/

BUILD ?= build
JOBS ?= $(shell nproc 2>/dev/null || echo 2)
CMAKE_FLAGS ?=
CTEST_FLAGS ?=
# How far clang-tidy's analyzer explores each function. Its own default, 225000, takes thrice as long.
ANALYZER_NODES ?= 25000
MAKEFLAGS += --no-print-directory

build_packages := cmake gcc g++ libc6-dev libjansson-dev libxxhash-dev libopenblas0-pthread \
                  libsuitesparse-dev libmetis5 zlib1g-dev
test_packages := $(build_packages) libcmocka-dev pkg-config gfortran

sources = $(sort $(shell find include src compat tools tests examples -name '*.[ch]' \
                              -o -name '*.[ch]pp' -o -name '*.cu' -o -name '*.cuh'))

# .ci/windows lints these.
for_windows = src/base/os/windows/% tests/windows/% tests/support/windows/% %/windows.c

# tests/hsa needs the headers in a ROCm install, which .ci/run provides.
linted = $(filter-out $(if $(ANYWARP_TEST_HIP_ROOT),,tests/hsa/%) $(for_windows),$(filter %.c,$(sources)))

.PHONY: all run test package lint format clean
.NOTPARALLEL:

all:
	@sh scripts/need-packages $(build_packages)
	cmake -S . -B $(BUILD) $(CMAKE_FLAGS)
	cmake --build $(BUILD) --parallel $(JOBS)

run: all
	$(BUILD)/bin/anywarp devices
	$(BUILD)/bin/anywarp burn 5 --device "$${ANYWARP_DEVICE:-best}"

test:
	@sh scripts/need-packages $(test_packages)
	cmake -S . -B $(BUILD) -DANYWARP_TESTS=ON $(CMAKE_FLAGS)
	cmake --build $(BUILD) --parallel $(JOBS)
	cd $(BUILD) && ctest --output-on-failure --no-tests=error --parallel $(JOBS) $(CTEST_FLAGS)

package:
	@sh scripts/need-packages help2man dpkg-dev file
	$(MAKE) all
	cd $(BUILD) && cpack

lint:
	@sh scripts/need-packages $(test_packages) clang-format clang-tidy
	cmake -S . -B $(BUILD) -DANYWARP_TESTS=ON $(CMAKE_FLAGS)
	@echo clang-format; clang-format --dry-run --Werror $(sources)
	@echo clang-tidy; printf '%s\n' $(linted) | \
	    xargs -P $(JOBS) -n 4 clang-tidy -p $(BUILD) --quiet --extra-arg=-fno-caret-diagnostics \
	        $(addprefix --extra-arg=,-Xclang -analyzer-config -Xclang max-nodes=$(ANALYZER_NODES))

format:
	@sh scripts/need-packages clang-format
	@clang-format -i $(sources)

clean:
	rm -rf $(BUILD)
