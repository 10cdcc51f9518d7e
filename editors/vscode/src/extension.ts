import { commands, type ExtensionContext, type FileSystemWatcher, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { serverCommand } from "./command";

let client: LanguageClient | undefined;
/** Restarts wait for one another, so that no server is left without an owner. */
let restarting: Promise<void> = Promise.resolve();

export function activate(context: ExtensionContext): Promise<void> {
  const watcher = workspace.createFileSystemWatcher("**/*.{pov,inc,mcr}");
  const restart = (): Promise<void> => (restarting = restarting.then(stop).then(() => start(watcher)));
  context.subscriptions.push(
    watcher,
    commands.registerCommand("kinora.restart", restart),
    workspace.onDidGrantWorkspaceTrust(restart),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("kinora") && restart()),
  );
  return restart();
}

export function deactivate(): Promise<void> {
  return restarting.then(stop);
}

async function start(watcher: FileSystemWatcher): Promise<void> {
  const settings = workspace.getConfiguration("kinora");
  const server = serverCommand({
    path: settings.get("path", ""),
    libraryPaths: settings.get("libraryPaths", []),
    arguments: settings.get("arguments", []),
  });
  // Windows looks for a program in the working folder first, and an untrusted folder may hold one of that name.
  const options = workspace.isTrusted ? {} : { cwd: __dirname };
  client = new LanguageClient("kinora", "kinora", { ...server, options }, {
    documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "pov" })),
    synchronize: { fileEvents: watcher },
  });
  try {
    await client.start();
  } catch {
    void window.showErrorMessage(`Cannot run "${server.command} lsp". Install kinora, or set kinora.path.`);
  }
}

async function stop(): Promise<void> {
  const old = client;
  client = undefined;
  // A server that has failed cannot be stopped, and needs no stopping.
  await old?.dispose().catch(() => undefined);
}
