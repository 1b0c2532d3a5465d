// Opens a case's texts, their diff, or a line of the source in the editor.

import { commands, Range, Uri, window } from "vscode";
import { readOnly } from "../files/read-only";
import type { Cause, Side } from "../panel/protocol";
import type { Source } from "../source";
import type { Context } from "./context";

export async function openText({ source }: Context, name: string, side: Side): Promise<void> {
  await commands.executeCommand("vscode.open", uriOf(source, name, side));
}

export async function openDiff({ source }: Context, name: string): Promise<void> {
  const [answer, output] = [uriOf(source, name, "answer"), uriOf(source, name, "output")];
  await commands.executeCommand("vscode.diff", answer, output, `${name}: answer ↔ output`);
}

export async function openCause(
  { source }: Context,
  { file, line = 1, column = 1 }: Cause,
): Promise<void> {
  const selection = new Range(line - 1, column - 1, line - 1, column - 1);
  await window.showTextDocument(Uri.file(source.path(file)), { selection });
}

function uriOf(source: Source, name: string, side: Side): Uri {
  const stored = source.case(name);
  const isStored = side === "input" || side === "answer";
  const file = isStored ? stored[side] : source.outcomes.get(name)?.[side];
  if (!file) throw new Error(`The case ${name} has no ${side}.`);
  return isStored && stored.editable ? Uri.file(source.path(file)) : readOnly(source.path(file));
}
