# `make vsix` packs the VS Code extension. It needs npm.

VSCODE := $(BUILD)/vscode
VSCODE_FILES := $(wildcard grammar/editors/vscode/*.js grammar/editors/vscode/*.json)
VSIX := $(BUILD)/seq.vsix

OUTSIDE_TARGETS += outside-vsix
.PHONY: vsix outside-vsix
vsix: $(VSIX)

$(VSIX): $(VSCODE_FILES)
	@mkdir -p $(VSCODE)
	cp $^ $(VSCODE)
	cd $(VSCODE) && npm ci --no-audit --no-fund --ignore-scripts --loglevel=error && \
	    node_modules/.bin/vsce package --allow-missing-repository --skip-license -o $(abspath $@)

# The extension must suit the types of VS Code's interface, and carry its client.
outside-vsix: $(VSIX)
	cd $(VSCODE) && node_modules/.bin/tsc --noEmit --allowJs --checkJs --strict --skipLibCheck \
	    --target es2022 --module node16 extension.js
	grep -qaF extension/node_modules/vscode-languageclient/node.js $<
