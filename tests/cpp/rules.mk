# The Check suite of seq.hpp, under ASan and UBSan, which notice a closure freed twice or never.

TEST_TARGETS += test-cpp
.PHONY: test-cpp bench-cpp test-bench-cpp

CPP_FLAGS = -std=c++17 -pedantic $(WARNINGS) -Wshadow -Iinclude

test-cpp: $(BUILD)/cpp/suite
	$<

$(BUILD)/cpp/suite.o: tests/cpp/suite.cpp $(HEADERS)
	@mkdir -p $(@D)
	$(CXX) $(CPP_FLAGS) -Werror $(SANITIZE_FLAGS) -O0 $(shell $(PKG_CONFIG) --cflags check) -c -o $@ $<

$(BUILD)/cpp/suite: $(BUILD)/cpp/suite.o $(LIB)
	$(CXX) $(CFLAGS) $(SANITIZE_FLAGS) $(LDFLAGS) -o $@ $^ $(UNIT_LIBS)

bench-cpp: $(BUILD)/cpp/bench
	@$<

# This takes no figure. It shows that C and C++ give the same results.
OUTSIDE_TARGETS += test-bench-cpp
test-bench-cpp: $(BUILD)/cpp/bench
	$< 1 > /dev/null

$(BUILD)/cpp/bench: tests/cpp/bench.cpp $(HEADERS) $(LIB)
	@mkdir -p $(@D)
	$(CXX) $(CPP_FLAGS) $(CFLAGS) $(LDFLAGS) -o $@ $< $(LIB)
