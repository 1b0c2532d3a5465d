// From a message of the panel, or a command, to what it does.

import { workspace } from "vscode";
import type { Action } from "../panel/protocol";
import * as cases from "./cases";
import type { Context } from "./context";
import { debugCase } from "./debug";
import { run } from "./run";
import { openCause, openDiff, openText } from "./show";
import { keepCounterexample, stress } from "./stress";
import { copy } from "./submit";

let saves = 0;

/** Whether a save is our own, and so must not start a run. */
export function isSaving(): boolean {
  return saves > 0;
}

export async function perform(context: Context, action: Action): Promise<void> {
  try {
    if (["run", "debug", "stress", "copy"].includes(action.do)) await saveAll();
    await dispatch(context, action);
    context.source.changed();
  } catch (error) {
    context.source.fail(error);
  }
}

/** Headers and cases count too, so every file is saved. */
async function saveAll(): Promise<void> {
  const unsaved = () =>
    workspace.textDocuments.find((it) => it.isDirty && it.uri.scheme === "file");
  if (!unsaved()) return;
  saves++;
  try {
    const left = (await workspace.saveAll(false)) ? undefined : unsaved();
    if (left) throw new Error(`${workspace.asRelativePath(left.uri)} could not be saved.`);
  } finally {
    saves--;
  }
}

function dispatch(context: Context, action: Action): unknown {
  const { source } = context;
  switch (action.do) {
    case "run":
      return run(context, action.case);
    case "stop":
      source.stop();
      return;
    case "debug":
      return debugCase(context, action.case);
    case "stress":
      return stress(context);
    case "keepCounterexample":
      return keepCounterexample(context);
    case "dropCounterexample":
      return (source.counterexample = undefined);
    case "copy":
      return copy(context, action.force ?? false);
    case "add":
      return cases.add(context);
    case "duplicate":
      return cases.duplicate(context, action.case);
    case "write":
      return cases.write(context, action.case, action.side, action.text);
    case "takeOutput":
      return cases.takeOutput(context, action.case);
    case "delete":
      return cases.remove(context, action.case);
    case "undo":
      return cases.undo(context);
    case "forgetUndo":
      return source.undoable.splice(0);
    case "toggle":
      return source.open.delete(action.case) || source.open.set(action.case, "user");
    case "focused":
      return (source.added = undefined);
    case "open":
      return openText(context, action.case, action.side);
    case "diff":
      return openDiff(context, action.case);
    case "openCause":
      return openCause(context, action.cause);
  }
}
