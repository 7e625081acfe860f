# Builds build/libseq.a and build/seqrun. docs/building.md lists the other targets.
# Each folder's rules.mk adds its own rules, and joins TEST_TARGETS, OUTSIDE_TARGETS or LINT_TARGETS.

BUILD ?= build
CFLAGS ?= -O2 -g
HOST_CC ?= cc
FLEX ?= flex
BISON ?= bison
PKG_CONFIG ?= pkg-config

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
MANDIR ?= $(PREFIX)/share/man

VERSION := $(shell sed -n 's/.*define SEQ_VERSION "\(.*\)"/\1/p' include/seq.h)
ifeq ($(shell uname -s),Darwin)
shared_name = libseq$1.dylib
SHARED_FLAGS = -dynamiclib -install_name "$(LIBDIR)/$(SONAME)" -current_version $(VERSION)
else
shared_name = libseq.so$1
SHARED_FLAGS = -shared -Wl,-soname,$(SONAME)
endif
SONAME := $(call shared_name,.$(basename $(VERSION)))

WARNINGS := -Wall -Wextra -Wconversion
# These follow CFLAGS, so that nothing there changes a result's bits.
EXACT_FLAGS := -std=c11 -fno-fast-math -ffp-contract=off -fno-math-errno
ALL_CFLAGS = $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(EXACT_FLAGS)
COMPILE = $(CC) $(ALL_CFLAGS) -MMD -MP -c
LINK = $(CC) $(ALL_CFLAGS) $(LDFLAGS)

GEN := $(BUILD)/gen
LIB := $(BUILD)/libseq.a
RUNTIME_LIB := $(BUILD)/libseq-runtime.a
SHARED_LIB := $(BUILD)/$(call shared_name,.$(VERSION))
AMALGAMATION := $(BUILD)/amalgamation
SEQRUN := $(BUILD)/seqrun
HEADERS := $(wildcard include/*)

LIB_CPPFLAGS := -Iinclude -Isrc -I$(GEN)
# One set of objects serves the static and the shared library. Only what seq.h marks is exported.
PIC_FLAGS ?= -fPIC -fno-semantic-interposition -fvisibility=hidden \
    '-DSEQ_API=__attribute__((visibility("default")))'
# seqrun is a host like any other; tests/lint/includes.awk has the few headers of src/ that it shares.
CLI_PACKAGES := jansson libutf8proc libmicrohttpd
CLI_CPPFLAGS = -Iinclude -Isrc -I$(GEN) -D_XOPEN_SOURCE=700 \
    $(shell $(PKG_CONFIG) --cflags $(CLI_PACKAGES))
CLI_LIBS = $(shell $(PKG_CONFIG) --libs $(CLI_PACKAGES)) -lm

# $(call find,FOLDERS,PATTERN) lists matching files at any depth.
find = $(sort $(foreach d,$1,$(wildcard $d/$2) \
    $(call find,$(filter-out %/node_modules,$(patsubst %/.,%,$(wildcard $d/*/.))),$2)))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(patsubst $(GEN)/%,gen/%,$1))

EASE_GENERATOR := src/motion/ease_generate.c
GRAMMAR := $(GEN)/parser.c $(GEN)/scanner.c
RUNTIME_SOURCES := \
    $(filter-out $(EASE_GENERATOR),$(call find,src/base src/program src/motion src/vm,*.c)) \
    $(GEN)/ease_tables.c
COMPILER_SOURCES := $(call find,src/compiler,*.c) $(GRAMMAR)
TOOLS_SOURCES := $(call find,src/tools,*.c)
LIB_SOURCES := $(RUNTIME_SOURCES) $(COMPILER_SOURCES) $(TOOLS_SOURCES)
CLI_SOURCES := $(call find,src/cli,*.c)
# Sources and headers in $(GEN) that a rules.mk makes for seqrun.
CLI_GENERATED :=

.PHONY: all runtime shared amalgamation install uninstall dist test outside lint coverage clean
.PHONY: cli-generated FORCE
.DELETE_ON_ERROR:
.SUFFIXES:
all: $(LIB) $(SEQRUN)
runtime: $(RUNTIME_LIB)
shared: $(SHARED_LIB)
amalgamation: $(AMALGAMATION)/seq.c $(HEADERS:include/%=$(AMALGAMATION)/%)

include $(call find,docs grammar man scripts src tests,rules.mk)

test: unit unit-sanitized $(TEST_TARGETS)
outside: $(OUTSIDE_TARGETS)
lint: $(LINT_TARGETS)

# Packages are built with flags of their own, so their tests add nothing here.
COVERED_TARGETS = $(filter-out test-package test-threads,$(TEST_TARGETS))
coverage:
	rm -f $(call find,$(BUILD)/coverage,*.gcda)
	$(MAKE) BUILD=$(BUILD)/coverage CC=gcc CFLAGS='-O0 --coverage' unit $(COVERED_TARGETS)
	gcovr $(BUILD)/coverage/obj/src $(BUILD)/coverage/obj/gen \
	    --filter src/ --exclude src/cli/ --fail-under-line 95 \
	    --txt --html-details $(BUILD)/coverage/index.html

clean:
	rm -rf $(BUILD)

# ---- The library and seqrun ----

RUNTIME_OBJECTS := $(call objects,$(RUNTIME_SOURCES))
LIB_OBJECTS := $(RUNTIME_OBJECTS) $(call objects,$(COMPILER_SOURCES) $(TOOLS_SOURCES))
CLI_OBJECTS := $(call objects,$(CLI_SOURCES) $(filter %.c,$(CLI_GENERATED)))

$(LIB): $(LIB_OBJECTS)
$(RUNTIME_LIB): $(RUNTIME_OBJECTS)
$(LIB) $(RUNTIME_LIB):
	@rm -f $@
	$(AR) rcs $@ $^

$(SHARED_LIB): $(LIB_OBJECTS)
	$(LINK) $(SHARED_FLAGS) -o $@ $^ -lm

$(SEQRUN): $(CLI_OBJECTS) $(LIB)
	$(LINK) -o $@ $^ $(CLI_LIBS) $(LDLIBS)

INCLUDES = $(LIB_CPPFLAGS)
$(LIB_OBJECTS): INCLUDES = $(LIB_CPPFLAGS) $(PIC_FLAGS)
# Packing neighbouring fields into vectors costs the VM more than it saves.
$(call objects,$(call find,src/vm,*.c)): INCLUDES += -fno-tree-slp-vectorize
ifneq ($(filter -msimd128,$(CC) $(CFLAGS)),)
$(call objects,src/motion/kernel/kernel.c): INCLUDES += -fno-slp-vectorize -DSEQ_NO_SLP_VECTORIZE
endif
$(CLI_OBJECTS): INCLUDES = $(CLI_CPPFLAGS)
$(CLI_OBJECTS): | cli-generated
cli-generated: $(CLI_GENERATED)
$(call objects,$(COMPILER_SOURCES) $(TOOLS_SOURCES)): | $(GRAMMAR:.c=.h)

$(BUILD)/obj/%.o: %.c $(BUILD)/flags
	@mkdir -p $(@D)
	$(COMPILE) $(INCLUDES) -o $@ $<

$(BUILD)/obj/gen/%.o: $(GEN)/%.c $(BUILD)/flags
	@mkdir -p $(@D)
	$(COMPILE) $(INCLUDES) -o $@ $<

# Changes when the compiler or its flags do, and then everything is compiled again.
$(BUILD)/flags: export FLAGS = $(LINK)
$(BUILD)/flags: FORCE
	@mkdir -p $(@D)
	@echo "$$FLAGS" | cmp -s - $@ || echo "$$FLAGS" > $@

-include $(call find,$(BUILD)/obj,*.d)

# ---- Generated sources ----

# A release carries these in generated/, so that it builds with a C compiler alone.
LIB_GENERATED := $(filter $(GEN)/%,$(LIB_SOURCES)) $(GRAMMAR:.c=.h)

ifneq ($(wildcard generated),)
$(LIB_GENERATED): $(GEN)/%: generated/%
	@mkdir -p $(@D)
	cp $< $@
else
$(GEN)/parser.c: grammar/seq.y
	@mkdir -p $(@D)
	$(BISON) -Wall --defines=$(GEN)/parser.h -o $@ $<

$(GEN)/scanner.c: grammar/seq.l
	@mkdir -p $(@D)
	$(FLEX) --header-file=$(GEN)/scanner.h -o $@ $<

$(GEN)/parser.h $(GEN)/scanner.h: %.h: %.c ;

$(GEN)/ease_generate: $(EASE_GENERATOR) $(wildcard src/base/* src/motion/ease*.h) include/seq.h
	@mkdir -p $(@D)
	$(HOST_CC) $(WARNINGS) -O1 $(EXACT_FLAGS) $(LIB_CPPFLAGS) -o $@ $(filter %.c,$^) -lm

$(GEN)/ease_tables.c: $(GEN)/ease_generate
	$< > $@
endif

# ---- Packages ----

$(AMALGAMATION)/seq.c: src/amalgamate.awk $(LIB_SOURCES) $(GRAMMAR:.c=.h) $(call find,src,*.h)
	@mkdir -p $(@D)
	awk -v version=$(VERSION) -v folders='src $(GEN)' -f $< $(LIB_SOURCES) > $@

$(HEADERS:include/%=$(AMALGAMATION)/%): $(AMALGAMATION)/%: include/%
	@mkdir -p $(@D)
	cp $< $@

# $(call install_files,MODE,FILES,FOLDER)
install_files = install -d "$(DESTDIR)$3" && install -m $1 $2 "$(DESTDIR)$3"

PACKAGE_FILES := $(patsubst src/%.in,$(BUILD)/%,$(wildcard src/*.in))

$(PACKAGE_FILES): $(BUILD)/%: src/%.in FORCE
	@mkdir -p $(@D)
	sed -e 's|@PREFIX@|$(PREFIX)|' -e 's|@LIBDIR@|$(LIBDIR)|' -e 's|@INCLUDEDIR@|$(INCLUDEDIR)|' \
	    -e 's|@VERSION@|$(VERSION)|' $< > $@

install: $(SEQRUN) $(LIB) $(RUNTIME_LIB) $(SHARED_LIB) $(PACKAGE_FILES)
	$(call install_files,755,$(SEQRUN),$(BINDIR))
	$(call install_files,644,$(HEADERS),$(INCLUDEDIR))
	$(call install_files,644,$(LIB) $(RUNTIME_LIB) $(SHARED_LIB),$(LIBDIR))
	ln -sf $(notdir $(SHARED_LIB)) "$(DESTDIR)$(LIBDIR)/$(SONAME)"
	ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/$(call shared_name,)"
	$(call install_files,644,$(filter %.pc,$(PACKAGE_FILES)),$(LIBDIR)/pkgconfig)
	$(call install_files,644,$(filter %.cmake,$(PACKAGE_FILES)),$(LIBDIR)/cmake/seq)
	$(call install_files,644,man/seqrun.1,$(MANDIR)/man1)
	$(call install_files,644,man/libseq.3,$(MANDIR)/man3)
	$(call install_files,644,man/seq.5,$(MANDIR)/man5)

uninstall:
	rm -f "$(DESTDIR)$(BINDIR)/seqrun" $(HEADERS:include/%="$(DESTDIR)$(INCLUDEDIR)/%")
	for file in $(notdir $(LIB) $(RUNTIME_LIB) $(SHARED_LIB)) $(SONAME) $(call shared_name,) \
	    pkgconfig/seq.pc cmake/seq/seqConfig.cmake cmake/seq/seqConfigVersion.cmake; \
	    do rm -f "$(DESTDIR)$(LIBDIR)/$$file"; done
	for page in man1/seqrun.1 man3/libseq.3 man5/seq.5; do rm -f "$(DESTDIR)$(MANDIR)/$$page"; done

dist: $(LIB_GENERATED)
	git archive --prefix=seq-$(VERSION)/generated/ $(addprefix --add-file=,$^) \
	    --prefix=seq-$(VERSION)/ -o $(BUILD)/seq-$(VERSION).tar.gz HEAD
