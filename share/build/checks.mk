# Tests, fuzzers and benchmarks.

CLANG := clang-$(MIN_VERSION_Clang)
CLANGXX := clang++-$(MIN_VERSION_Clang)
UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/unit/%,$(wildcard tests/unit/*.c))
SANITIZER_FLAGS := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all \
                   -fno-omit-frame-pointer
BUILD_ENVIRONMENT := BUILD='$(abspath $(BUILD))'

.PHONY: unit-tests sanitized cross check check-large bench fuzz

$(BUILD)/unit/%_mpi: $(BUILD)/obj/tests/unit/%_mpi.c.o $(MPI_LIB)
	@mkdir -p $(@D)
	$(MPI_COMPILER) $(LINK_ARGUMENTS) -lcmocka

# The product's test is also cross-compiled, so it does without cmocka.
$(BUILD)/unit/%: $(BUILD)/obj/tests/unit/%.c.o $(SERIAL_LIB)
	@mkdir -p $(@D)
	$(CC) $(LINK_ARGUMENTS) $(if $(filter product,$*),,-lcmocka)

$(BUILD)/bench/in_memory: $(BUILD)/obj/tests/bench/in_memory.c.o $(SERIAL_LIB)
	@mkdir -p $(@D)
	$(CC) $(LINK_ARGUMENTS)

unit-tests: $(UNIT_TESTS)

ifneq ($(findstring -fsanitize=address,$(CFLAGS)),)
$(MPI_EXECUTABLES) $(filter %_mpi,$(UNIT_TESTS)): $(call get_objects,tests/suppressions_mpi.c)
endif

# A static run-time library, which is Clang's default, starts faster and allows LD_PRELOAD.
sanitized:
	$(MAKE) BUILD=$(BUILD)/sanitized CFLAGS='$(SANITIZER_FLAGS)' LDFLAGS='$(LDFLAGS) \
	    $(if $(filter GCC,$(call identify_compiler,$(CC))),-static-libasan -static-libubsan)' \
	    all unit-tests

# The NEON micro-kernel, for QEMU to run. Sources that the product does not use are left out.
CROSS_CC := $(CLANG) --target=aarch64-linux-gnu
CROSS_CXX := $(CLANGXX) --target=aarch64-linux-gnu
CROSS_SOURCES := $(filter-out lib/text/import% lib/plot/% lib/collective/%,$(LIB_SOURCES))
CAN_CROSS_COMPILE = $(and $(filter-out aarch64,$(ARCH)),$(call find_archive,$(CROSS_CXX),libstdc++.a))
cross:
	$(if $(CAN_CROSS_COMPILE),$(MAKE) BUILD=$(BUILD)/aarch64 CC='$(CROSS_CC)' CXX='$(CROSS_CXX)' \
	    AR=aarch64-linux-gnu-ar CFLAGS='-O2 -Wno-pass-failed' CXXFLAGS=-O2 CPPFLAGS= LDFLAGS= \
	    LIB_SOURCES='$(CROSS_SOURCES)' $(BUILD)/aarch64/unit/product $(BUILD)/aarch64/bin/prr)

check: all unit-tests sanitized cross
	$(BUILD_ENVIRONMENT) tests/run

check-large: all
	$(BUILD_ENVIRONMENT) bats --timing tests/large

bench: all $(BUILD)/bench/in_memory
	$(BUILD_ENVIRONMENT) tests/bench/run $(ONLY)

# The fuzzers have their own build, in which text is read in chunks short enough to fuzz.
FUZZ_SECONDS ?= 600
FUZZERS := $(filter-out fuzz,$(basename $(notdir $(wildcard tests/fuzz/*.c))))

$(BUILD)/fuzzers/%: $(call get_objects,tests/fuzz/%.c tests/fuzz/fuzz.c) $(SERIAL_LIB)
	@mkdir -p $(@D)
	$(CXX) -fsanitize=fuzzer -Wl,--wrap=check_memory_available $(LINK_ARGUMENTS) $(LIBS_putMatrix)

fuzz:
	$(MAKE) BUILD=$(BUILD)/fuzz CC=$(CLANG) CXX=$(CLANGXX) CXX_LIBRARY= CPPFLAGS=-DTEXT_CHUNK_BYTES=96 \
	    CFLAGS='$(SANITIZER_FLAGS) -fsanitize=fuzzer-no-link -Wno-pass-failed' \
	    $(FUZZERS:%=$(BUILD)/fuzz/fuzzers/%)
	BUILD='$(abspath $(BUILD))/fuzz' tests/fuzz/run $(FUZZ_SECONDS) $(or $(ONLY),$(FUZZERS))
