// Starts seqrun's language server, and has a command that starts its player.
"use strict";

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

/** @returns {string} */
function seqrun() {
  return vscode.workspace.getConfiguration("seq").get("seqrun") || "seqrun";
}

/** @returns {Promise<void>} */
async function startServer() {
  const command = seqrun();
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "seq" }));
  client = new LanguageClient("seq", { command, args: ["lsp"] }, { documentSelector });
  try {
    await client.start();
  } catch {
    vscode.window.showErrorMessage(
      `Cannot start "${command} lsp". Put seqrun on the PATH, or give its path as seq.seqrun.`,
    );
  }
}

/** @returns {Promise<void>} */
async function stopServer() {
  if (client?.isRunning()) await client.dispose();
}

/**
 * The player reads the file, so that is saved first. No shell stands between, so any name will do.
 * @param {vscode.TextEditor} editor
 * @returns {Promise<void>}
 */
async function watch({ document }) {
  if (document.uri.scheme !== "file") {
    vscode.window.showErrorMessage("Save the script as a file before you watch it.");
    return;
  }
  if (document.isDirty && !(await document.save())) return;
  const shellArgs = ["watch", document.uri.fsPath];
  vscode.window.createTerminal({ name: "seqrun watch", shellPath: seqrun(), shellArgs }).show(true);
}

/**
 * @param {vscode.ExtensionContext} context
 * @returns {Promise<void>}
 */
async function activate(context) {
  context.subscriptions.push(
    vscode.commands.registerTextEditorCommand("seq.watch", watch),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (!change.affectsConfiguration("seq.seqrun")) return;
      await stopServer();
      await startServer();
    }),
  );
  await startServer();
}

module.exports = { activate, deactivate: stopServer };
