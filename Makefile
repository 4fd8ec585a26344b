# ringmat's targets and settings are listed in share/doc/install.md. The rules are in share/build/.

VERSION := 0.1.0
BUILD := build
PREFIX ?= /usr/local
MPICC ?= mpicc
CFLAGS ?= -O3 -g
CXXFLAGS ?= $(CFLAGS)
# The CBLAS library that is opened at run time, when floats need it: a name or a path.
BLAS ?= libopenblas.so.0

ifneq ($(filter deps,$(MAKECMDGOALS)),)

# The rules probe the compiler and the libraries when they are parsed, so the other goals go to a
# second make, which starts once those are installed.
OTHER_GOALS := $(filter-out deps,$(MAKECMDGOALS))
.PHONY: deps $(OTHER_GOALS)
deps:
	@share/build/deps $(or $(OTHER_GOALS),check)
	$(if $(filter bench,$(OTHER_GOALS)),@share/build/peers $(BUILD)/peers)
	$(if $(OTHER_GOALS),@$(MAKE) -s $(if $(filter -j%,$(MAKEFLAGS)),,-j$$(nproc)) $(OTHER_GOALS))
$(OTHER_GOALS): deps
	@:

else

include $(addprefix share/build/,toolchain.mk programs.mk checks.mk lint.mk install.mk)

.PHONY: demo clean
demo: all
	@PATH='$(abspath $(BUILD))/bin':"$$PATH" share/demo

clean:
	$(RM) -r $(BUILD)

endif
