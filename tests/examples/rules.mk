# The example hosts of docs/examples. Each runs in that folder, and must print NAME.txt of this one.

EXAMPLES := $(basename $(notdir $(wildcard tests/examples/*.txt)))
EXAMPLES := $(filter-out packages,$(EXAMPLES))

.PHONY: test-examples test-cards $(EXAMPLES:%=example-%)
TEST_TARGETS += test-examples
test-examples: $(EXAMPLES:%=example-%)
	tests/examples/check_docs.sh

$(EXAMPLES:%=example-%): example-%: $(BUILD)/examples/%
	cd docs/examples && "$(abspath $<)" > "$(abspath $<).txt" 2>&1
	diff -u tests/examples/$*.txt $<.txt

# `make test` does not need SDL2.
OUTSIDE_TARGETS += test-cards
test-cards: $(BUILD)/examples/cards
	xvfb-run -a -s '-screen 0 960x540x24' tests/examples/check_cards.sh $< $<-check

$(BUILD)/examples/cards: EXAMPLE_FLAGS = -D_XOPEN_SOURCE=700 -lSDL2_test \
    $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags --libs sdl2))

$(BUILD)/examples/%: docs/examples/%.c $(LIB)
	@mkdir -p $(@D)
	$(LINK) -Iinclude -o $@ $^ $(EXAMPLE_FLAGS) -lm

$(BUILD)/examples/%: docs/examples/%.cpp $(HEADERS) $(LIB)
	@mkdir -p $(@D)
	$(CXX) $(CPP_FLAGS) $(CFLAGS) -O0 $(LDFLAGS) -o $@ $< $(LIB)
