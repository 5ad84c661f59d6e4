# The run-time part of --check: all of it, and the part for assembly that has no C library.

CHECK_BUILD := $(BUILD)/check
# Hooks run between any two instructions: the stack is not aligned, and the x87 is the program's.
CHECK_CFLAGS := -std=gnu11 -D_GNU_SOURCE -O2 -g -Wall -Wextra $(WERROR) -I. -fno-pie -fno-builtin \
	-fno-omit-frame-pointer -fno-optimize-sibling-calls -fno-strict-aliasing -fno-stack-protector \
	-fcf-protection=none -U_FORTIFY_SOURCE -mpreferred-stack-boundary=2 -fvisibility=hidden \
	$(PORTABLE_PATHS)
CHECK_INPUTS := $(wildcard lib/check/*.[ch]) lib/heap/lock.h lib/check/check.mk Makefile
ALLOCATOR := malloc calloc realloc free memalign aligned_alloc posix_memalign valloc malloc_usable_size
WITHOUT_LIBC := lib/check/stop.c lib/check/conventions.c

PRODUCTS += $(CHECK_BUILD)/all.o $(CHECK_BUILD)/conventions.o

$(CHECK_BUILD)/all.o: CHECK_SOURCES := $(wildcard lib/check/*.c)
$(CHECK_BUILD)/conventions.o: CHECK_SOURCES := $(WITHOUT_LIBC)
$(CHECK_BUILD)/conventions.o: CHECK_CFLAGS += -DWITHOUT_LIBC

# Only what is exported stays global, and the program's own malloc wins over this one.
$(CHECK_BUILD)/all.o $(CHECK_BUILD)/conventions.o: $(CHECK_INPUTS)
	@mkdir -p $(@D)
	@echo "compile $@"
	@$(CROSS)gcc $(CHECK_CFLAGS) -r -nostdlib -o $@ $(CHECK_SOURCES)
	@$(CROSS)objcopy --localize-hidden $(ALLOCATOR:%=--weaken-symbol=%) $@

# The user's assembly is linked between these two, which hold only a label each.
PRODUCTS += $(CHECK_BUILD)/assembly_start.o $(CHECK_BUILD)/assembly_end.o
$(CHECK_BUILD)/assembly_%.o: $(CHECK_INPUTS)
	@mkdir -p $(@D)
	@echo '.globl __check_assembly_$*; __check_assembly_$*: nop' | $(CROSS)as --noexecstack -o $@
