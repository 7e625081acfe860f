# Saving, loading and reloading. `make test-cuts CUT_SEEDS=20 CUT_SCRIPTS='...'` cuts other scripts,
# or the same ones more often.

TEST_TARGETS += test-cuts test-cuts-sanitized
CUT_SEEDS ?= 1
CUT_SCRIPTS ?= $(call find,tests/saves tests/scripts scripts,*.seq)
SAVE_PLAYER := tests/saves/player.c tests/saves/player.h
.PHONY: test-cuts test-cuts-sanitized

$(BUILD)/cuts: tests/saves/cuts.c $(SAVE_PLAYER) $(LIB)
	$(LINK) -Iinclude -o $@ $(filter-out %.h,$^) -lm

test-cuts: $(BUILD)/cuts
	@$< $(CUT_SEEDS) $(CUT_SCRIPTS)

# Both sanitized builds share their objects, so one waits for the other.
test-cuts-sanitized: | unit-sanitized
	$(MAKE) $(SANITIZED) test-cuts CUT_SCRIPTS='$(call find,tests/saves,*.seq)'
