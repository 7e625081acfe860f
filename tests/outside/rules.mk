# Checks seqrun's exports and the editors' files with the programs that read them.

OUTSIDE_MODULES := tests/outside/node_modules/.package-lock.json
OUTSIDE_BIN := tests/outside/node_modules/.bin
PLAYER_SCRIPTS := $(wildcard src/cli/player/page/*.js tests/outside/*.js)

TEST_TARGETS += test-words test-exports
OUTSIDE_TARGETS += outside-readers
LINT_TARGETS += lint-player
.PHONY: test-words test-exports outside-readers lint-player player-picture

$(OUTSIDE_MODULES): tests/outside/package.json tests/outside/package-lock.json
	cd tests/outside && npm ci --no-audit --no-fund --ignore-scripts

test-words:
	sh grammar/editors/update-words --check

test-exports: $(SEQRUN)
	sh tests/outside/exports.sh $(SEQRUN)

outside-readers: $(SEQRUN) $(OUTSIDE_MODULES)
	SEQRUN=$(SEQRUN) node --test --test-concurrency=1 tests/outside/*.test.js
	SEQRUN=$(SEQRUN) BROWSER_NAME=firefox node --test --test-concurrency=1 \
	    $(addprefix tests/outside/,panes.test.js stage.test.js watch.test.js)

lint-player: $(OUTSIDE_MODULES)
	$(OUTSIDE_BIN)/tsc -p tests/outside
	$(OUTSIDE_BIN)/eslint -c tests/outside/eslint.config.js $(PLAYER_SCRIPTS)
	$(OUTSIDE_BIN)/prettier --print-width 100 --log-level warn --check $(PLAYER_SCRIPTS) \
	    src/cli/player/page/style.css

player-picture: $(SEQRUN) $(OUTSIDE_MODULES)
	SEQRUN=$(SEQRUN) node tests/outside/picture.js docs/images/player.png
