TEST_TARGETS += test-package
OUTSIDE_TARGETS += test-cmake
.PHONY: test-package test-cmake

test-package test-cmake: $(SEQRUN) $(LIB) $(RUNTIME_LIB) $(SHARED_LIB)
	+BUILD='$(BUILD)' CC='$(CC)' MAKE='$(MAKE)' tests/package/$(@:test-%=%).sh
