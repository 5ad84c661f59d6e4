# The lessons, the menu, and the libraries that they need, laid out under $(BUILD)/root.

LESSON_SOURCES := $(wildcard $(addprefix user/lessons/*.,c cpp asm))
LESSON_HOME := $(BUILD)/root/home
LESSON_LIBRARIES := $(addprefix $(BUILD)/root/lib/,ld-linux.so.2 libc.so.6 libm.so.6 libgcc_s.so.1 \
	libstdc++.so.6)
COURSE_PYTHON := PYTHONPATH=tools $(PYTHON)
COURSE_TEXT := $(wildcard user/text/*.ini tools/cutaway/course/*.py) \
	tools/cutaway/toolchain/catalog.py

ROOT_FILES += $(BUILD)/root/init $(BUILD)/root/menu $(LESSON_LIBRARIES) \
	$(addprefix $(LESSON_HOME)/,$(sort $(basename $(notdir $(LESSON_SOURCES)))))

ROOT_FILES += $(if $(filter pascal,$(OPTIONAL_PARTS)),$(LESSON_HOME)/pascal)
add_pascal_if_possible = if $(BUILD_STEP) fetch-pascal; then $(MAKE) -s all; \
	else echo "Going on without the Pascal lesson." >&2; fi

.PHONY: pascal-lesson course-docs
pascal-lesson: ## fetch Free Pascal, and add its lesson to the image
	@$(BUILD_STEP) fetch-pascal
	@$(MAKE) --no-print-directory
	@test -e $(LESSON_HOME)/pascal

course-docs: ## write docs/course.md and docs/answers.md from user/text
	$(COURSE_PYTHON) -m cutaway.course.manual

$(BUILD)/root/init: $(wildcard user/menu/*.[ch])
	@mkdir -p $(@D)
	$(CROSS)gcc -Os -Wall -Wextra $(WERROR) -fno-pie -no-pie -o $@ $(filter %.c,$^)

$(BUILD)/root/menu: $(COURSE_TEXT)
	@mkdir -p $(@D)
	$(COURSE_PYTHON) -m cutaway.course.menu > $@.new && mv $@.new $@

$(LESSON_LIBRARIES):
	@mkdir -p $(@D)
	cp "$$($(CROSS)gcc -print-file-name=$(@F))" $@

# The compiler of `cutaway run` builds the lessons, so that they have the same addresses either way.
COMPILE_LESSON = mkdir -p $(@D) && $(BUILD_STEP) compile $< $@
# gcc takes the helpers for system headers, which -MMD would not list.
LESSON_FLAGS = $(WERROR) -MD -MP -MF $(BUILD)/user/$*.d -MT $@

# Its trampolines run on the stack. Saying so spares the linker's warning.
$(LESSON_HOME)/closures: LESSON_FLAGS += -Wl,-z,execstack
$(LESSON_HOME)/closures: user/lessons/closures.c user/lessons/closures.cpp \
	$(wildcard user/include/cutaway/*.h)

$(LESSON_HOME)/%: user/lessons/%.c tools/cutaway/toolchain/compiler.py
	$(COMPILE_LESSON) $(LESSON_FLAGS)

$(LESSON_HOME)/%: user/lessons/%.cpp tools/cutaway/toolchain/compiler.py
	$(COMPILE_LESSON) $(LESSON_FLAGS)

$(LESSON_HOME)/%: user/lessons/%.asm tools/cutaway/toolchain/compiler.py
	$(COMPILE_LESSON)

$(LESSON_HOME)/%: user/lessons/%.pas tools/cutaway/toolchain/compiler.py
	@echo "compile $<"
	@$(COMPILE_LESSON) || $(leave_out)

-include $(wildcard $(BUILD)/user/*.d)
