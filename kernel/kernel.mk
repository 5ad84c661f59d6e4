# The kernel: boot/, mm/, kernel/ and the top of lib/. `make CC=clang` builds it with clang.
# It is built twice: build/kernel.elf is optimised, and build/kernel-checked.elf is for debugging.

KERNEL_CC := $(if $(findstring clang,$(CC)),$(CC) --target=i686-linux-gnu,$(CROSS)gcc)
KERNEL_BUILD := $(BUILD)/kernel

# The FPU's registers are the program's, and a panic's backtrace needs frame pointers. A large frame
# must not step over the guard page below a kernel stack, and a null pointer must really fault.
# Linux's headers supply the ABI's numbers and structures, and nothing else.
KERNEL_CFLAGS := -std=gnu11 -g -Wall -Wextra $(WERROR) -march=i686 -mtune=generic \
	-ffreestanding -fno-pie -mgeneral-regs-only -fno-omit-frame-pointer -fno-strict-aliasing \
	-fno-stack-protector -fcf-protection=none -fno-asynchronous-unwind-tables \
	-fstack-clash-protection -fno-delete-null-pointer-checks $(PORTABLE_PATHS) -I. -I$(KERNEL_BUILD)

# Nothing in the kernel needs each call to align the stack to 16 bytes, and that costs time.
KERNEL_ALIGNMENT := $(if $(findstring clang,$(CC)),-mstack-alignment=4,-mpreferred-stack-boundary=2)

KERNEL_SOURCES := $(sort $(wildcard $(addsuffix /*.c,boot mm mm/swap lib kernel kernel/*) \
	boot/*.asm kernel/*/*.asm))
KERNEL_NAMES := $(KERNEL_BUILD)/syscall_names.h $(KERNEL_BUILD)/errno_names.h

# kernel/check/allocators.c stands between these functions and their callers.
KERNEL_WRAPPED := frame_alloc frame_alloc_zeroed kmalloc kmalloc_zeroed

# The rule for a file $(1) that holds the text $(2). It is rewritten only when that text changes.
define record_of
$(1): $(if $(subst |$(strip $(file <$(1)))|,,|$(strip $(2))|),always)
	@mkdir -p $$(@D)
	@echo '$(subst $$,$$$$,$(2))' > $$@
endef
always:

# The rules for build/$(1).elf, whose objects go into build/$(1)/ and are compiled with flags $(2).
# Through the files `command` and `sources`, another compiler or flag rebuilds everything, and a
# source file that has been removed leaves the kernel.
define kernel_rules
$(call record_of,$(BUILD)/$(1)/command,$(KERNEL_CC) $(KERNEL_CFLAGS) $(2))
$(call record_of,$(BUILD)/$(1)/sources,$(KERNEL_SOURCES))

# It gets its name only when it is whole, since another run may be about to boot it.
$(BUILD)/$(1).elf: $(KERNEL_SOURCES:%=$(BUILD)/$(1)/%.o) boot/kernel.ld $(BUILD)/$(1)/sources
	@echo "link $$@"
	@$(CROSS)ld -T boot/kernel.ld -z noexecstack $(KERNEL_WRAPPED:%=--wrap=%) -o $$@.new \
		$$(filter %.o,$$^) "$$$$($(CROSS)gcc -print-libgcc-file-name)"
	@mv $$@.new $$@

$(BUILD)/$(1)/%.c.o: %.c $(BUILD)/$(1)/command | $(KERNEL_NAMES)
	@mkdir -p $$(@D)
	@echo "compile $$<"
	@$$(KERNEL_CC) $$(KERNEL_CFLAGS) $(2) -MMD -MP -c -o $$@ $$<

$(BUILD)/$(1)/%.asm.o: %.asm
	@mkdir -p $$(@D)
	@echo "assemble $$<"
	@nasm -f elf32 -g -F dwarf -o $$@ $$<

-include $(wildcard $(KERNEL_SOURCES:%=$(BUILD)/$(1)/%.d))
endef

$(eval $(call kernel_rules,kernel,-O2 $(KERNEL_ALIGNMENT)))
$(eval $(call kernel_rules,kernel-checked,-O0 -DCHECKED=1))

# Tables of names, such as `[3] = "read",`, from the macros of one of Linux's headers.
define list_names
@mkdir -p $(@D)
@echo '#include <$(1)>' | $(CROSS)gcc -dM -E - | \
	sed -nE 's/^#define $(2) ([0-9]+)$$/[\2] = "\1",/p' > $@
endef

$(KERNEL_BUILD)/syscall_names.h:
	$(call list_names,asm/unistd.h,__NR_([a-z0-9_]+))

$(KERNEL_BUILD)/errno_names.h:
	$(call list_names,linux/errno.h,(E[A-Z0-9]+))
