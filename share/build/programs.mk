# Compiles the library and links the tools into $(BUILD).

# $(call link_optional,TOOL,HEADER,LINKER FLAGS,LIBRARY NAME,DEBIAN PACKAGE)
# Without a library that only one tool uses, that tool and the sources that include HEADER are skipped.
define link_optional
LIBS_$(1) += $(3)
ifneq ($$(call lacks_header,$$(CC),$(2)),)
SKIPPED_TOOLS += $(1)
MISSING_HEADERS += -e '<$(2)>'
SKIP_MESSAGES += '$(1) is not built: it needs $(4). On Debian: apt install $(5)'
endif
endef

# The shared libarchive loads libxml2 and ICU, which would triple a small run's time.
STATIC_ARCHIVE_LIBS := $(foreach name,archive z zstd lzma bz2,$(call find_archive,$(CC),lib$(name).a))
ARCHIVE_LIBS := $(if $(word 5,$(STATIC_ARCHIVE_LIBS)),$(STATIC_ARCHIVE_LIBS),-larchive -lz)
$(eval $(call link_optional,putMatrix,archive.h,$(ARCHIVE_LIBS),libarchive,libarchive-dev))
$(eval $(call link_optional,plotMatrix,png.h,-lpng,libpng,libpng-dev))

ALL_TOOLS := $(sort $(basename $(notdir $(wildcard cmd/*))))
TOOLS := $(filter-out $(SKIPPED_TOOLS),$(ALL_TOOLS))
MPI_TOOLS := $(filter prc prr cannon powMatrix %-demo,$(TOOLS))
LIB_SOURCES := $(sort $(shell find lib -name '*.c' -o -name '*.cc'))
ifdef MISSING_HEADERS
LIB_SOURCES := $(shell grep -LF $(MISSING_HEADERS) $(LIB_SOURCES))
endif

# An MPI tool is linked twice. The serial executable in bin/ has no MPI library, and under a launcher
# it runs the MPI executable in libexec/. Files named *_serial.c go only into the first, and files
# named *_mpi.c only into the second.
SERIAL_ONLY := %_serial.c
MPI_ONLY := %_mpi.c

get_objects = $(patsubst %,$(BUILD)/obj/%.o,$(1))
get_serial_objects = $(call get_objects,$(filter-out $(MPI_ONLY),$(1)))
get_mpi_objects = $(call get_objects,$(filter-out $(SERIAL_ONLY),$(1)))
get_tool_sources = $(wildcard cmd/$(1).c cmd/$(1)/*.c)
is_mpi_source = $(filter $(MPI_ONLY),$(1))

SERIAL_LIB := $(BUILD)/libringmat.a
MPI_LIB := $(BUILD)/libringmat-mpi.a
SERIAL_EXECUTABLES := $(TOOLS:%=$(BUILD)/bin/%)
MPI_EXECUTABLES := $(MPI_TOOLS:%=$(BUILD)/libexec/ringmat/%)
FLAG_FILES := Makefile share/build/toolchain.mk

.PHONY: all
.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
.SECONDEXPANSION:

all: $(SERIAL_EXECUTABLES) $(MPI_EXECUTABLES)
	@$(if $(SKIP_MESSAGES),printf '%s\n' $(SKIP_MESSAGES) >&2)

$(BUILD)/obj/%.c.o: %.c $(FLAG_FILES) | require-cc $$(if $$(call is_mpi_source,$$*.c),require-mpi)
	@mkdir -p $(@D)
	$(if $(call is_mpi_source,$<),$(MPI_COMPILER),$(CC)) $(PROJECT_CFLAGS) $(CPPFLAGS) $(CFLAGS) \
	    -MMD -MP -c -o $@ $<

# Its bounds hold for fused multiply-adds too, which double the speed on most processors.
$(BUILD)/obj/lib/matrix/verify/block_product.c.o: private PROJECT_CFLAGS += -ffp-contract=fast

# These pass vectors only to inlined functions, so a note on the calling convention does not apply.
$(call get_objects,$(shell grep -rl '"text/lanes.h"' lib)): private PROJECT_CFLAGS += -Wno-psabi

$(BUILD)/obj/%.cc.o: %.cc $(FLAG_FILES) | require-cxx
	@mkdir -p $(@D)
	$(CXX) $(PROJECT_CXXFLAGS) $(CPPFLAGS) $(CXXFLAGS) -MMD -MP -c -o $@ $<

$(SERIAL_LIB): $(call get_serial_objects,$(LIB_SOURCES))
$(MPI_LIB): $(call get_mpi_objects,$(LIB_SOURCES))
$(SERIAL_LIB) $(MPI_LIB):
	@$(RM) $@
	$(AR) qcs $@ $^

LINK_ARGUMENTS = $(CFLAGS) $(PROJECT_LDFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS_$*) $(PROJECT_LIBS) $(LDLIBS)

$(BUILD)/bin/%: $$(call get_serial_objects,$$(call get_tool_sources,$$*)) $(SERIAL_LIB)
	@mkdir -p $(@D)
	$(CC) $(LINK_ARGUMENTS)

$(BUILD)/libexec/ringmat/%: $$(call get_mpi_objects,$$(call get_tool_sources,$$*)) $(MPI_LIB)
	@mkdir -p $(@D)
	$(MPI_COMPILER) $(LINK_ARGUMENTS)

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
