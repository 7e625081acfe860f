# `make lint-c` holds each C file to clang-format, gcc, clang and clang-tidy, and remembers those
# that passed. ONLY narrows it to the paths that start so: make -k lint-c ONLY='src/vm tests/unit'

LINT_TARGETS += lint-c lint-header lint-includes lint-symbols lint-manuals
.PHONY: lint-c lint-header lint-includes lint-symbols lint-manuals

lint_files = $(filter $(addsuffix %,$(or $(ONLY),$1)),$(call find,$1,$2))
LINT_FOLDERS := include src tests docs
LINT_FLAGS = $(WARNINGS) -Wshadow -Wstrict-prototypes -Wvla -Werror $(EXACT_FLAGS) \
    $(LIB_CPPFLAGS) $(CLI_CPPFLAGS) -DSUITE=any_suite \
    $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --silence-errors --cflags sdl2))

lint-c: $(patsubst %,$(BUILD)/lint/%.ok,$(call lint_files,$(LINT_FOLDERS),*.c)) \
    $(if $(ONLY),,$(GRAMMAR:$(GEN)/%=$(BUILD)/lint/gen/%.ok))
	clang-format --dry-run --Werror $(foreach kind,*.c *.h *.cpp *.hpp,$(call lint_files,$(LINT_FOLDERS),$(kind)))

define compile_strictly
@mkdir -p $(@D)
@echo lint $<
@gcc $(LINT_FLAGS) -O2 -MMD -MP -MT $@ -MF $@.d -S -o $@.s $< && rm $@.s
@clang $(LINT_FLAGS) -fsyntax-only $<
endef

$(BUILD)/lint/%.ok: % .clang-tidy | $(GRAMMAR:.c=.h) cli-generated
	$(compile_strictly)
	@clang-tidy --quiet $< -- $(LINT_FLAGS) -fno-caret-diagnostics
	@touch $@

$(BUILD)/lint/gen/%.ok: $(GEN)/% | $(GRAMMAR:.c=.h)
	$(compile_strictly)
	@touch $@

-include $(call find,$(BUILD)/lint,*.d)

# The static analyser misreads unions and smart pointers; the C++ suite runs under ASan instead.
lint-header:
	for cc in gcc clang; do for language in 'c -std=c99' 'c++ -std=c++11'; do \
	    $$cc -x $$language $(WARNINGS) -pedantic -Werror -fsyntax-only -include include/seq.h \
	        /dev/null || exit; \
	done; done
	for cxx in g++ clang++; do for exceptions in -fexceptions -fno-exceptions; do \
	    $$cxx $(CPP_FLAGS) $$exceptions -Werror -fsyntax-only tests/package/game/game.cpp || exit; \
	done; done
	clang-tidy --quiet --checks='-clang-analyzer-*' tests/cpp/suite.cpp -- $(CPP_FLAGS) -Werror \
	    -fno-caret-diagnostics

lint-includes:
	awk -f tests/lint/floors.awk -f tests/lint/includes.awk \
	    $(call find,src,*.[ch]) $(wildcard grammar/seq.[ly])

lint-symbols: $(LIB)
	@nm -A -P -g $(filter $(BUILD)/obj/src/%,$(LIB_OBJECTS)) \
	    | awk -f tests/lint/floors.awk -f tests/lint/symbols.awk

lint-manuals:
	mandoc -T lint -W warning $(wildcard man/*.[1-9]) < /dev/null
