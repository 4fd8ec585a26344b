# Formatters and linters for all code, tests included; stricter checks for lib/ and cmd/.

C_FILES = $(shell find cmd lib tests -name '*.[ch]' -o -name '*.cc')
SHELL_FILES = $(shell grep -rlE '^.!.*(/|env )(ba)?sh$$' .ci share tests) \
              $(shell find share tests -name '*.bats' -o -name '*.bash')
LINT_STEPS := $(addprefix lint-,format shell python manual layers gcc clang tidy)

.PHONY: lint $(LINT_STEPS)
lint: $(LINT_STEPS)

lint-format:
	clang-format-$(MIN_VERSION_Clang) --dry-run --Werror $(C_FILES)
lint-shell:
	shellcheck -x $(sort $(SHELL_FILES))
lint-python:
	flake8 tests share
lint-manual:
	mandoc -T lint -W warning man/*
lint-layers:
	share/build/check-layers lib

# The frame limit keeps every tool within `ulimit -s 128`.
STRICT_FLAGS := -Werror -Wframe-larger-than=16384

# Some of GCC's warnings come only from its optimiser, so this is a full build. The linker would
# silently pick either of two functions of one name in an archive, so duplicates are an error.
lint-gcc:
	$(MAKE) BUILD=$(BUILD)/gcc CC=gcc CXX=g++ CFLAGS='-O3 $(STRICT_FLAGS)' all
	for archive in $(BUILD)/gcc/*.a; do \
	    ! nm -g --defined-only $$archive | awk '$$2 == "T" { print "duplicate symbol: " $$3 }' | \
	        sort | uniq -d | grep . || exit; \
	done
# Without optimisation, inlined functions would not share their stack space.
lint-clang:
	$(MAKE) BUILD=$(BUILD)/clang CC=$(CLANG) CXX=$(CLANGXX) CFLAGS='-O1 -Wno-pass-failed $(STRICT_FLAGS)' all

# `make tidy/FILE` checks one file.
TIDY := clang-tidy-$(MIN_VERSION_Clang) --quiet
TIDY_FLAGS = -w -fno-caret-diagnostics \
    $(patsubst -I%,-isystem %,$(filter -I%,$(shell $(MPICC) -show; pkg-config --cflags eigen3)))
lint-tidy: $$(addprefix tidy/,$$(filter-out %.h,$$(C_FILES)))
tidy/%.c:
	$(TIDY) $*.c -- $(PROJECT_CFLAGS) $(TIDY_FLAGS)
tidy/%.cc:
	$(TIDY) $*.cc -- $(PROJECT_CXXFLAGS) $(TIDY_FLAGS)
