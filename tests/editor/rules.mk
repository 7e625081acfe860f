# The formatter and the language server. The unit suites `format` and `editor`, tests/cli and
# tests/fuzz have more of their tests.

# The unit suites find these among their support.
$(BUILD)/unit/support.a: $(EDITOR_OBJECTS)

TEST_TARGETS += test-neovim test-prefixes test-editing
OUTSIDE_TARGETS += outside-prefixes
LINT_TARGETS += lint-scripts
.PHONY: test-neovim test-prefixes outside-prefixes test-editing bench-editing lint-scripts

lint-scripts: $(SEQRUN)
	$(SEQRUN) fmt --check $(wildcard scripts/*.seq)

# Neovim is set up with the lines in docs/editor.md.
NEOVIM := $(abspath $(BUILD))/neovim
test-neovim: $(SEQRUN)
	@rm -rf $(NEOVIM) && mkdir -p $(NEOVIM)/game
	awk '/^```$$/ { on = 0 } on; /^```lua$$/ { on = 1 }' docs/editor.md > $(NEOVIM)/init.lua
	cd $(NEOVIM)/game && HOME=$(NEOVIM) PATH="$(abspath $(BUILD)):$$PATH" timeout 200 \
	    nvim --headless -n -i NONE -u ../init.lua -S $(CURDIR)/tests/editor/neovim.lua < /dev/null

# A server inside a test's own process.
SESSION_OBJECTS := $(EDITOR_OBJECTS) $(call objects,tests/editor/session.c \
    $(wildcard src/cli/base/*.c src/cli/lsp/*.c) \
    src/cli/player/files.c src/cli/player/json.c src/cli/timeline/plot.c)
$(call objects,$(wildcard tests/editor/*.c) tests/fuzz/fuzz_lsp.c): INCLUDES = $(CLI_CPPFLAGS)

$(BUILD)/prefixes: $(call objects,tests/editor/prefixes.c) $(SESSION_OBJECTS) $(LIB)
	$(LINK) -o $@ $^ $(CLI_LIBS)

# These follow the other targets that build in the sanitized folder.
EXAMPLE_SCRIPTS := $(call find,scripts docs,*.seq)
test-prefixes: cli-sanitized
	$(MAKE) $(SANITIZED) $(BUILD)/sanitized/prefixes
	$(BUILD)/sanitized/prefixes turns $(EXAMPLE_SCRIPTS)

outside-prefixes:
	$(MAKE) $(SANITIZED) $(BUILD)/sanitized/prefixes
	$(BUILD)/sanitized/prefixes all $(EXAMPLE_SCRIPTS)

$(BENCH)/editing: $(call bench_objects,editing long_script measure) $(LIB)
	@mkdir -p $(BENCH)/edited $(BENCH)/edited-briefly
	$(LINK) -o $@ $^ -lm

bench-editing: $(BENCH)/editing $(SEQRUN)
	@$^ $(BENCH)/edited 10000 10000

# This takes no time as a figure. It shows that the server's memory stays flat.
test-editing: $(BENCH)/editing $(SEQRUN)
	$^ $(BENCH)/edited-briefly 200 10000 > /dev/null
