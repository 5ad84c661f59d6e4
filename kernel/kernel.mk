# The kernel: boot/, mm/, kernel/ and the top of lib/. `make CC=clang` builds it with clang.

KERNEL_CC := $(if $(findstring clang,$(CC)),$(CC) --target=i686-linux-gnu,$(CROSS)gcc)
KERNEL_BUILD := $(BUILD)/kernel

# The FPU's registers are the program's, and a panic's backtrace needs frame pointers. Linux's
# headers supply the ABI's numbers and structures, and nothing else.
KERNEL_CFLAGS := -std=gnu11 -O2 -g -Wall -Wextra $(WERROR) -march=i686 -mtune=generic \
	-ffreestanding -fno-pie -mgeneral-regs-only -fno-omit-frame-pointer -fno-strict-aliasing \
	-fno-stack-protector -fcf-protection=none -fno-asynchronous-unwind-tables \
	$(PORTABLE_PATHS) -I. -I$(KERNEL_BUILD)

KERNEL_SOURCES := $(sort $(wildcard $(addsuffix /*.c,boot mm lib kernel kernel/*) \
	boot/*.asm kernel/*/*.asm))
KERNEL_OBJECTS := $(KERNEL_SOURCES:%=$(KERNEL_BUILD)/%.o)

# Rewritten only when the command changes, so that another compiler or flag rebuilds everything.
KERNEL_COMMAND := $(KERNEL_BUILD)/command
ifneq ($(file <$(KERNEL_COMMAND)),$(KERNEL_CC) $(KERNEL_CFLAGS))
.PHONY: $(KERNEL_COMMAND)
endif
$(KERNEL_COMMAND):
	@mkdir -p $(@D)
	@echo '$(KERNEL_CC) $(KERNEL_CFLAGS)' > $@

$(BUILD)/kernel.elf: $(KERNEL_OBJECTS) boot/kernel.ld
	@echo "link $@"
	@$(CROSS)ld -T boot/kernel.ld -z noexecstack -o $@ $(KERNEL_OBJECTS) \
		"$$($(CROSS)gcc -print-libgcc-file-name)"

$(KERNEL_BUILD)/%.c.o: %.c $(KERNEL_COMMAND)
	@mkdir -p $(@D)
	@echo "compile $<"
	@$(KERNEL_CC) $(KERNEL_CFLAGS) -MMD -MP -c -o $@ $<

$(KERNEL_BUILD)/%.asm.o: %.asm
	@mkdir -p $(@D)
	@echo "assemble $<"
	@nasm -f elf32 -g -F dwarf -o $@ $<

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

$(KERNEL_BUILD)/kernel/syscall/syscall.c.o: $(addprefix $(KERNEL_BUILD)/,syscall_names.h errno_names.h)

-include $(wildcard $(KERNEL_OBJECTS:.o=.d))
