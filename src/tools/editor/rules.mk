# The formatter and what the language server asks of the compiler are part of seqrun, so that no
# game links them.

EDITOR_SOURCES := $(wildcard src/tools/editor/*.c)
EDITOR_OBJECTS := $(call objects,$(EDITOR_SOURCES))
TOOLS_SOURCES := $(filter-out $(EDITOR_SOURCES),$(TOOLS_SOURCES))
LIB_SOURCES := $(filter-out $(EDITOR_SOURCES),$(LIB_SOURCES))
CLI_SOURCES += $(EDITOR_SOURCES)
