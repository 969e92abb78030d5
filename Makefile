# A front for the CMake presets. Each target first installs what it lacks (tools/setup.sh).

# release, clang, asan, tsan or aarch64. The others build under build/PRESET.
PRESET ?= release
# Extra arguments for the configure step, such as -DTEST65_WERROR=ON.
CMAKE_FLAGS ?=
# A regular expression for the tests to run.
FILTER ?= .

.PHONY: all demo test test-all bench lint format clean configure-tests build-tests

all:
	@tools/setup.sh build $(filter clang aarch64,$(PRESET))
	@$(if $(filter aarch64,$(PRESET)),tools/sysroot.sh)
	@cmake --preset $(PRESET) --log-level=WARNING $(CMAKE_FLAGS) >/dev/null
	@cmake --build --preset $(PRESET) --target test65

demo: all
	@tools/setup.sh examples
	@$(MAKE) --no-print-directory -C examples/score TEST65=../../build/bin/test65

configure-tests:
	@tools/setup.sh build examples test $(filter clang aarch64,$(PRESET))
	@$(if $(filter aarch64,$(PRESET)),tools/sysroot.sh)
	@cmake --preset $(PRESET) --log-level=WARNING -DTEST65_TESTS=ON $(CMAKE_FLAGS) >/dev/null

build-tests: configure-tests
	@cmake --build --preset $(PRESET)

test: build-tests
	@ctest --preset $(PRESET) -j 4 -R '$(FILTER)' -LE slow

test-all: build-tests
	@ctest --preset $(PRESET) -j 4 -R '$(FILTER)'

bench: all
	@tools/setup.sh examples test
	@$(MAKE) -s -f bench/workloads/Makefile OUT=build/bench
	@python3 bench/run.py build/bin build/bench $(BENCH_FLAGS)

lint: configure-tests
	@tools/setup.sh lint
	@tools/setup.sh script-lint
	@python3 tools/lint.py

format:
	@python3 tools/lint.py --fix

clean:
	rm -rf build examples/*/build
