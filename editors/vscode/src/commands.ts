// The commands of the palette and the keys.

import { commands, window, workspace, type Disposable } from "vscode";
import { isFailure } from "./judge/events";
import type { Panel } from "./panel/panel";
import type { Action } from "./panel/protocol";
import type { Source } from "./source";
import type { Sources } from "./sources";

export function registerCommands(
  sources: Sources,
  panel: Panel,
  perform: (source: Source, action: Action) => Promise<void>,
): Disposable[] {
  const onSource = (id: string, choose: (source: Source) => Action | Promise<Action | undefined>) =>
    commands.registerCommand(id, async () => {
      void panel.reveal();
      const source = await sources.follow();
      const action = source && (await choose(source));
      if (action) await perform(source, action);
    });
  const onCase = (id: string, verb: "run" | "debug") =>
    onSource(id, async (source) => {
      const name = await pickCase(source);
      return name === undefined ? undefined : { do: verb, case: name };
    });
  return [
    onSource("judge.run", () => ({ do: "run" })),
    onSource("judge.stop", () => ({ do: "stop" })),
    onSource("judge.add", () => ({ do: "add" })),
    onSource("judge.undo", () => ({ do: "undo" })),
    onSource("judge.stress", () => ({ do: "stress" })),
    onSource("judge.copy", () => ({ do: "copy" })),
    onCase("judge.runCase", "run"),
    onCase("judge.debugCase", "debug"),
    commands.registerCommand("judge.toggleOnSave", async () => {
      // For this folder only, so that saves in other projects run nothing.
      const settings = workspace.getConfiguration("judge");
      await settings.update("onSave", !settings.get("onSave"), !workspace.workspaceFolders);
    }),
  ];
}

/** Failures come first, so that Enter takes the likeliest. */
async function pickCase({ list, outcomes }: Source): Promise<string | undefined> {
  const items = (list?.cases ?? []).map(({ name }) => ({
    label: name,
    description: outcomes.get(name)?.result.verdict ?? "",
  }));
  const rank = ({ description }: { description: string }) =>
    description && isFailure(description) ? 0 : 1;
  items.sort((a, b) => rank(a) - rank(b));
  return (await window.showQuickPick(items, { placeHolder: "Choose a case" }))?.label;
}
