# The formatter and the language server.

# Their unit suites find them among the support.
$(BUILD)/unit/support.a: $(EDITOR_OBJECTS)

LINT_TARGETS += lint-scripts
.PHONY: lint-scripts
lint-scripts: $(SEQRUN)
	$(SEQRUN) fmt --check $(wildcard scripts/*.seq)
