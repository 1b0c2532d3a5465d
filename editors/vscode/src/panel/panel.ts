// The view in the side bar: loads the page, and keeps it up to date.

import { setTimeout } from "node:timers/promises";
import { commands, Uri, workspace, type WebviewView, type WebviewViewProvider } from "vscode";
import type { Source } from "../source";
import type { Sources } from "../sources";
import type { Action, Message, State } from "./protocol";
import { sourceState } from "./state";

export const VIEW = "judge.cases";
const ROWS = 100;
/** Thousands of events a second make one update for each frame. */
const FRAME_MS = 16;

export class Panel implements WebviewViewProvider {
  private view: WebviewView | undefined;
  private rows = ROWS;
  private isOutdated = false;
  private isUpdating = false;

  constructor(
    private readonly assets: Uri,
    private readonly sources: Sources,
    private readonly perform: (source: Source, action: Action) => Promise<void>,
  ) {}

  get isVisible(): boolean {
    return this.view?.visible ?? false;
  }

  /** Leaves the cursor where it is. */
  async reveal(): Promise<void> {
    if (!this.isVisible) await commands.executeCommand(`${VIEW}.focus`, { preserveFocus: true });
  }

  resolveWebviewView(view: WebviewView): void {
    const { webview } = (this.view = view);
    const asset = (name: string) =>
      webview.asWebviewUri(Uri.joinPath(this.assets, name)).toString();
    const own = webview.cspSource;
    webview.options = { enableScripts: true, localResourceRoots: [this.assets] };
    webview.html = `<!doctype html>
      <html lang="en">
      <meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy"
        content="default-src 'none'; script-src ${own}; style-src ${own}; font-src ${own}">
      <link rel="stylesheet" href="${asset("webview.css")}">
      <body><script src="${asset("webview.js")}"></script>`;
    webview.onDidReceiveMessage((message: Message) => this.receive(message));
    view.onDidChangeVisibility(() => view.visible && this.sources.refresh());
    view.onDidDispose(() => (this.view = undefined));
  }

  async update(): Promise<void> {
    this.isOutdated = true;
    if (this.isUpdating) return;
    this.isUpdating = true;
    while (this.isOutdated) {
      this.isOutdated = false;
      if (!this.isVisible) break;
      const state = await this.state();
      void this.view?.webview.postMessage(state);
      await setTimeout(FRAME_MS);
    }
    this.isUpdating = false;
  }

  private async state(): Promise<State> {
    const source = this.sources.current;
    if (!workspace.isTrusted) return { kind: "untrusted" };
    if (!source) return { kind: "noSource" };
    return source.unavailable ? { kind: source.unavailable } : sourceState(source, this.rows);
  }

  private async receive(message: Message): Promise<unknown> {
    if ("action" in message) return this.perform(this.sources.get(message.file), message.action);
    switch (message.panel) {
      case "ready":
      case "retry":
        await this.sources.refresh();
        return;
      case "showMore":
        this.rows += ROWS;
        return this.update();
      case "trust":
        return commands.executeCommand("workbench.trust.manage");
      case "setPath":
        return commands.executeCommand("workbench.action.openSettings", "judge.path");
      case "toggleOnSave":
        return commands.executeCommand("judge.toggleOnSave");
    }
  }
}
