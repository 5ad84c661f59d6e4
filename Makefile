# Builds the kernel, the lessons and the CD image under build/. `make help` lists the targets.

BUILD := build
CROSS ?= i686-linux-gnu-
# Debian's python3-* packages are seen only by Debian's own interpreter.
PYTHON ?= $(firstword $(wildcard /usr/bin/python3) python3)
QEMU := qemu-system-i386 -nic none -no-reboot -m 256
# A newer compiler's warnings should fail CI, not a student's build.
WERROR := $(if $(CI),-Werror)
# Debugging information names no checkout, so GDB shows the source of whichever copy is running.
PORTABLE_PATHS := "-fdebug-prefix-map=$$PWD=/cutaway-source"

# pytest reads these from pyproject.toml, but Ubuntu 22.04's is too old for that.
IN_TESTS := PYTHONPATH="$$PWD/tools:$$PWD/tests"

# The browsers and npm are large, so they are installed only if the picked tests may need them.
NEED_PAGES := tests/tracing% tests/site% tests/model tests/model/ tests/model/test_structure%
TESTS_WITH_PAGES := $(if $(filter tests/%,$(TESTS)),$(filter $(NEED_PAGES),$(TESTS)),all)

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
MAKEFLAGS += --no-print-directory

ifneq ($(filter all debug install dist site serve,$(or $(MAKECMDGOALS),all)),)
$(foreach tool,$(CROSS)gcc nasm $(PYTHON),$(if $(shell command -v $(tool)),, \
	$(error $(tool) is missing. `make setup` installs or names all that is needed)))
endif

# The Pascal lesson and the CD image need tools that a host may lack. Each is built if its tools
# are there, and if it then fails, it says why and the build goes on without it.
BUILD_STEP := PYTHONPATH=tools $(PYTHON) -m cutaway.course.build
OPTIONAL_PARTS := $(shell $(BUILD_STEP) optional-parts 2>/dev/null)
leave_out = { rm -f $@; echo "The build goes on without $@." >&2; }

PRODUCTS := $(BUILD)/kernel.elf $(BUILD)/kernel-checked.elf $(BUILD)/initrd.cpio \
	$(if $(filter iso,$(OPTIONAL_PARTS)),$(BUILD)/cutaway.iso)
ROOT_FILES :=
include kernel/kernel.mk lib/heap/heap.mk lib/check/check.mk user/user.mk packaging/packaging.mk
include $(wildcard site/site.mk) # a copy for changing the kernel may leave the site out

.PHONY: all setup run test test-systems bench debug lint clean help

all: $(PRODUCTS) ## build the kernel, the lessons and, if GRUB is there, build/cutaway.iso

setup: ## install the packages that are missing, on Debian or Ubuntu
	@tools/install-packages.sh run

run: setup ## install what is missing, build, and boot into the lessons
	@$(MAKE) -s -j$$(nproc) all
	@$(add_pascal_if_possible)
	@if [ -t 0 ] && [ -t 1 ]; then options=; else options='-- intro'; exec </dev/null; fi; \
	$(QEMU) -display none -chardev stdio,id=console,signal=off -serial chardev:console \
		-kernel $(BUILD)/kernel.elf -initrd $(BUILD)/initrd.cpio -append "$$options"

test: ## install what is missing, build, and run every test (TESTS=... picks some)
	@tools/install-packages.sh run test $(if $(TESTS_WITH_PAGES),pages)
	@$(BUILD_STEP) fetch-grub || echo "Going on without the CD image." >&2
	@$(MAKE) -s -j$$(nproc) all
	@$(add_pascal_if_possible)
	$(IN_TESTS) $(PYTHON) -m pytest -n auto --maxprocesses 8 --dist loadfile $(TESTS)

test-systems: ## try the README's commands on other systems (SYSTEMS=... picks some)
	@tools/install-packages.sh systems
	tests/systems/run.sh $(SYSTEMS)

bench: ## measure beside Linux (PARTS=... picks some; RECORD=1 rewrites docs/performance.md)
	@tools/install-packages.sh run test pages
	@$(MAKE) -s -j$$(nproc) all
	@$(IN_TESTS) $(PYTHON) -m bench $(if $(RECORD),--record) $(PARTS)

debug: all ## boot the lessons with GDB stopped in the kernel
	./cutaway debug --kernel

lint: all ## run the linters
	@tools/install-packages.sh lint
	.ci/lint

clean: ## remove build/
	rm -rf $(BUILD)

help: ## list the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-14s %s\n", $$1, $$2 }' \
		$(filter-out %.d,$(MAKEFILE_LIST))

$(BUILD)/initrd.cpio: $(ROOT_FILES)
	cd $(BUILD)/root && find . -mindepth 1 | LC_ALL=C sort | \
		cpio --create --quiet --format=newc --owner=0:0 --reproducible > ../initrd.cpio

$(BUILD)/cutaway.iso: $(BUILD)/kernel.elf $(BUILD)/initrd.cpio iso/grub.cfg iso/make-iso.sh
	@echo "make $@"
	@$(BUILD_STEP) image $@ $(BUILD)/kernel.elf $(BUILD)/initrd.cpio \
		$(if $(filter $@,$(MAKECMDGOALS)),,|| $(leave_out))
