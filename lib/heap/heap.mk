# The heaps. Each is built twice as a replacement for glibc's malloc: NAME.o for static programs,
# and NAME.so, which dynamic programs preload.

HEAP_NAMES := free-list bitmap pool composite page
HEAP_BUILD := $(BUILD)/heap
HEAP_CFLAGS := -std=gnu11 -O2 -g -Wall -Wextra $(WERROR) -fno-strict-aliasing \
	-fno-builtin-malloc -fno-builtin-free -fno-stack-protector -fcf-protection=none \
	-fvisibility=hidden $(PORTABLE_PATHS)

HEAP_PARTS_free-list := free_list
HEAP_PARTS_bitmap := bitmap bitmap_heap
HEAP_PARTS_pool := mapped pool
HEAP_PARTS_composite := mapped bins composite
HEAP_PARTS_page := $(HEAP_PARTS_composite) call_stack page leaks
HEAP_INPUTS := $(wildcard lib/heap/*.[ch]) lib/heap/heap.mk Makefile

# A heap and malloc.c are compiled as one unit, so that going through struct heap costs nothing.
heap_unit = $(CROSS)gcc $(HEAP_CFLAGS) -DHEAP=$(subst -,_,$(1))_heap \
	$(foreach part,system misuse $(HEAP_PARTS_$(1)),-include lib/heap/$(part).c) lib/heap/malloc.c

HEAP_OBJECTS := $(HEAP_NAMES:%=$(HEAP_BUILD)/%.o)
HEAP_LIBRARIES := $(HEAP_NAMES:%=$(HEAP_BUILD)/%.so)
PRODUCTS += $(HEAP_OBJECTS) $(HEAP_LIBRARIES)

# Only the malloc family stays global, so that no name clashes with one of the program's.
$(HEAP_OBJECTS): $(HEAP_BUILD)/%.o: $(HEAP_INPUTS)
	@mkdir -p $(@D)
	$(call heap_unit,$*) -fno-pie -c -o $@
	$(CROSS)objcopy --localize-hidden $@

$(HEAP_LIBRARIES): $(HEAP_BUILD)/%.so: $(HEAP_INPUTS)
	@mkdir -p $(@D)
	$(call heap_unit,$*) -fpic -shared -static-libgcc -Wl,-z,now,-Bsymbolic-functions -o $@
