# Installing Cutaway, and packing it for others.

PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/^VERSION = "\(.*\)"/\1/p' tools/cutaway/__init__.py)

# As variables of the environment, these reach the scripts intact whatever is in them.
install uninstall: export PREFIX := $(PREFIX)
install uninstall: export DESTDIR := $(DESTDIR)
install dist: export PYTHON := $(PYTHON)

.PHONY: install uninstall dist

install: all ## install under PREFIX (/usr/local), staged in DESTDIR if that is given
	@packaging/install.sh install

uninstall: ## remove what `make install` put under PREFIX
	@packaging/install.sh uninstall

dist: all ## make a Debian package and a source archive in build/dist
	@mkdir -p $(BUILD)/dist
	packaging/make-archive.sh $(VERSION) $(BUILD)/dist
	packaging/make-deb.sh $(VERSION) $(BUILD)/dist
