// Receives problems from Competitive Companion with `judge listen`.
//
// The browser posts to every port, so each window that listened would get a copy. The windows share
// a file that names the one used last, and only that one listens.

import { randomUUID } from "node:crypto";
import { mkdirSync, readFileSync, watch, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { Disposable, Uri, window, workspace } from "vscode";
import { WorkingFolder } from "./files/folder";
import type { Event } from "./judge/events";
import { callJudge, Unavailable } from "./judge/process";

/** Lets the listener before this one give up its port. */
const HANDOVER_MS = 500;

export function receiveProblems(sharedFolder: string, reveal: () => Promise<void>): Disposable {
  const [id, claimFile] = [randomUUID(), join(sharedFolder, "listener")];
  let listener: AbortController | undefined;

  const folder = () => {
    const isWanted = workspace.isTrusted && workspace.getConfiguration("judge").get("listen");
    return isWanted ? workspace.workspaceFolders?.[0]?.uri.fsPath : undefined;
  };
  const stop = () => {
    listener?.abort();
    listener = undefined;
  };
  const claim = () => {
    const cwd = folder();
    if (cwd === undefined) return;
    writeFileSync(claimFile, id);
    if (listener) return;
    const own = (listener = new AbortController());
    // Without `judge`, the panel says what to do. The next claim tries again.
    listen(cwd, own.signal, reveal).catch((error: unknown) => {
      if (!(error instanceof Unavailable)) void window.showErrorMessage(plain(String(error)));
      else if (listener === own) listener = undefined;
    });
  };

  mkdirSync(sharedFolder, { recursive: true });
  const claims = watch(sharedFolder, (_, name) => {
    // The file is empty for a moment while it is written.
    if (name === "listener" && !["", id].includes(readFileSync(claimFile, "utf8"))) stop();
  });
  const restart = () => {
    stop();
    if (window.state.focused) claim();
  };
  claim();
  return Disposable.from(
    window.onDidChangeWindowState(({ focused }) => {
      if (focused) claim();
    }),
    workspace.onDidGrantWorkspaceTrust(restart),
    workspace.onDidChangeConfiguration((change) => {
      const keys = ["judge.listen", "judge.language", "judge.path", "judge.port"];
      if (keys.some((key) => change.affectsConfiguration(key))) restart();
    }),
    new Disposable(() => {
      claims.close();
      stop();
    }),
  );
}

async function listen(cwd: string, signal: AbortSignal, reveal: () => Promise<void>) {
  const settings = workspace.getConfiguration("judge");
  const [language, port] = [settings.get("language", ""), settings.get("port", 0)];
  const args = [
    ...(language ? [`--language=${language}`] : []),
    ...(port ? [`--port=${port}`] : []),
  ];
  await setTimeout(HANDOVER_MS);
  await callJudge({ command: "listen", args, cwd, signal }, (event: Event) => {
    if (event.event === "error" || event.event === "warning") {
      void window.showWarningMessage(plain(`Competitive Companion: ${event.text}`));
    } else if (event.event === "imported") {
      for (const note of event.notes)
        void window.showInformationMessage(plain(`${event.title}: ${note}`));
      if ((event.place?.[0] ?? 1) > 1) return;
      const file = Uri.file(new WorkingFolder(cwd).path(event.source));
      void window.showTextDocument(file, { preview: false }).then(reveal);
    }
  });
}

/** A notification turns `[text](command:…)` into a link, and titles come from web pages. */
function plain(text: string): string {
  return text.replaceAll("](", "] (");
}
