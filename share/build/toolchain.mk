# Compiler flags, and the checks that the compilers and libraries exist.

MIN_VERSION_GCC := 16
MIN_VERSION_Clang := 22

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wundef -Wvla -Wwrite-strings
C_WARNINGS := $(WARNINGS) -Wstrict-prototypes -Wmissing-prototypes
DEFINES := -D_GNU_SOURCE -DRINGMAT_VERSION='"$(VERSION)"' -DRINGMAT_BLAS='"$(BLAS)"'
PROJECT_CFLAGS := -std=c23 -pthread -fopenmp-simd -ffp-contract=off -fno-math-errno -fno-trapping-math \
                  -Ilib $(DEFINES) $(C_WARNINGS)
PROJECT_CXXFLAGS := -std=c++23 -fno-exceptions -Ilib $(WARNINGS)

# The compiler's run-time libraries are linked statically, so that an installed program needs
# nothing from the compiler's directory. Loading libstdc++ would also double a short run's time.
find_archive = $(wildcard $(shell $(1) -print-file-name=$(2) 2>/dev/null))
CXX_LIBRARY := $(or $(call find_archive,$(CXX),libstdc++.a),-lstdc++)
PROJECT_LDFLAGS := -pthread -static-libgcc -Wl,--as-needed
PROJECT_LIBS := $(CXX_LIBRARY) -lm -ldl

# The MPI wrapper would otherwise run the compiler that built the MPI library.
MPI_COMPILER = OMPI_CC='$(CC)' MPICH_CC='$(CC)' $(MPICC)

ARCH := $(firstword $(subst -, ,$(shell $(CC) -dumpmachine 2>/dev/null)))

# $(call identify_compiler,COMPILER) is "GCC 16" or "Clang 22", for example; empty if it cannot run.
identify_compiler = $(shell echo __clang_major__ __GNUC__ | $(1) -E -P -x c - 2>/dev/null | \
                            awk 'NF { print $$1 + 0 ? "Clang " $$1 : "GCC " $$2 + 0 }')
is_supported = $(shell [ $(lastword $(1)) -ge $(MIN_VERSION_$(firstword $(1))) ] && echo yes)

# $(call require_compiler,VARIABLE)
require_compiler = $(call check_version,$(1),$(call identify_compiler,$($(1))))
check_version = $(if $(and $(2),$(call is_supported,$(2))),, \
    $(error ringmat needs GCC $(MIN_VERSION_GCC) or Clang $(MIN_VERSION_Clang) or later, \
            but $(1)=$($(1)) $(if $(2),is $(2),does not run)))

# $(call lacks_header,COMPILER,HEADER) is not empty if the compiler or the header is missing.
lacks_header = $(shell $(1) $(CPPFLAGS) $(CFLAGS) -E -include $(2) -x c /dev/null \
                       >/dev/null 2>&1 || echo missing)

# $(call require_header,COMPILER,HEADER,NAME,DEBIAN PACKAGES)
require_header = $(if $(call lacks_header,$(1),$(2)), \
                      $(error $(3) is missing. On Debian: make deps, or apt install $(4)))

.PHONY: require-cc require-cxx require-mpi
require-cc:
	@$(call require_compiler,CC)
	@$(call require_header,$(CC),stdio.h,The C library,libc6-dev)
	@$(call require_header,$(CC),Random123/threefry.h,Random123,librandom123-dev)
require-cxx: require-cc
	@$(call require_compiler,CXX)
require-mpi: require-cc
	@$(call require_header,$(MPI_COMPILER),mpi.h,MPI (MPICC=$(MPICC)),libopenmpi-dev openmpi-bin)
