// Puts the parts together, and tells them what happens in the editor.

import { Uri, window, workspace, type ExtensionContext, type TextDocument } from "vscode";
import { isSaving, perform } from "./actions";
import { registerCommands } from "./commands";
import { receiveProblems } from "./companion";
import { serveReadOnlyFiles } from "./files/read-only";
import { Storage } from "./files/storage";
import { Marks } from "./marks";
import { Panel, VIEW } from "./panel/panel";
import type { Action } from "./panel/protocol";
import type { Source } from "./source";
import { Sources } from "./sources";

/** A burst of changes to files lists the cases once. */
const QUIET_MS = 200;

let close: (() => Promise<void>) | undefined;

export function activate({
  subscriptions,
  extensionUri,
  globalStorageUri,
}: ExtensionContext): void {
  const [sources, marks, storage] = [
    new Sources(),
    new Marks(),
    new Storage(globalStorageUri.fsPath),
  ];
  const act = (source: Source, action: Action) => perform({ source, marks, storage }, action);
  const panel = new Panel(Uri.joinPath(extensionUri, "dist"), sources, act);

  // While the panel is hidden, as it is in most projects, nothing is listed.
  let timer: NodeJS.Timeout | undefined;
  const refreshSoon = () => {
    clearTimeout(timer);
    if (panel.isVisible) timer = setTimeout(() => void sources.refresh(), QUIET_MS);
  };
  const onSave = async ({ uri }: TextDocument) => {
    refreshSoon();
    if (isSaving() || !workspace.getConfiguration("judge").get("onSave")) return;
    const source = await sources.follow();
    if (source?.file === uri.fsPath) await act(source, { do: "run" });
  };
  const files = workspace.createFileSystemWatcher("**");

  subscriptions.push(
    sources,
    marks,
    files,
    serveReadOnlyFiles(),
    receiveProblems(storage.root, () => panel.reveal()),
    ...registerCommands(sources, panel, act),
    window.registerWebviewViewProvider(VIEW, panel, {
      webviewOptions: { retainContextWhenHidden: true },
    }),
    sources.onDidChange(() => panel.update()),
    window.onDidChangeActiveTextEditor(() => panel.isVisible && sources.follow()),
    workspace.onDidSaveTextDocument(onSave),
    workspace.onDidChangeConfiguration(refreshSoon),
    workspace.onDidGrantWorkspaceTrust(refreshSoon),
    ...[files.onDidCreate, files.onDidChange, files.onDidDelete].map((on) => on(refreshSoon)),
  );
  close = () => storage.close();
  void storage.removeOld();
}

export async function deactivate(): Promise<void> {
  await close?.();
}
