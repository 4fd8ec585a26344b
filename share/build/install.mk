# Installing and packaging. The tools find their MPI executables, and the scripts find the tools, by
# relative paths, so an installed tree can be moved as a whole.

RELEASE := ringmat-$(VERSION)
INSTALL_ROOT = $(DESTDIR)$(PREFIX)
COMPLETIONS := share/bash-completion/completions

.PHONY: install uninstall dist deb

# $(call install_files,MODE,DIRECTORY,FILES)
install_files = install -d '$(INSTALL_ROOT)/$(2)' && install -m $(1) $(3) '$(INSTALL_ROOT)/$(2)'

install: all
	$(call install_files,755,bin,$(SERIAL_EXECUTABLES))
	$(call install_files,755,libexec/ringmat,$(MPI_EXECUTABLES))
	$(call install_files,644,share/man/man1,$(TOOLS:%=man/%.1))
	$(call install_files,644,share/man/man5,man/*.5)
	$(call install_files,644,share/man/man7,man/*.7)
	$(call install_files,755,share/ringmat,share/check-identity)
	$(call install_files,755,share/ringmat/examples,share/examples/*)
	$(call install_files,644,share/doc/ringmat,share/doc/*.md)
	$(call install_files,644,share/doc/ringmat/pictures,share/doc/pictures/*)
	$(call install_files,644,$(COMPLETIONS),share/ringmat.bash)
	for tool in $(TOOLS); do ln -sf ringmat.bash '$(INSTALL_ROOT)/$(COMPLETIONS)'/$$tool; done

uninstall:
	$(RM) $(foreach file,$(ALL_TOOLS:%=bin/%) $(ALL_TOOLS:%=share/man/man1/%.1) \
	    share/man/man5/ringmat.5 share/man/man7/ringmat.7 \
	    $(addprefix $(COMPLETIONS)/,$(ALL_TOOLS) ringmat.bash),'$(INSTALL_ROOT)/$(file)')
	$(RM) -r '$(INSTALL_ROOT)/libexec/ringmat' '$(INSTALL_ROOT)/share/ringmat' '$(INSTALL_ROOT)/share/doc/ringmat'

dist:
	@mkdir -p $(BUILD)
	tar -czf $(BUILD)/$(RELEASE).tar.gz --transform 's,^,$(RELEASE)/,' --sort=name --owner=0 \
	    --group=0 --exclude=__pycache__ Makefile README.md cmd lib man share tests \
	    .ci .clang-format .clang-tidy .flake8 .gitignore

deb: all
	$(RM) -r $(BUILD)/deb
	$(MAKE) install DESTDIR='$(abspath $(BUILD))/deb/debian/ringmat' PREFIX=/usr
	share/build/deb $(BUILD)/deb $(VERSION)
