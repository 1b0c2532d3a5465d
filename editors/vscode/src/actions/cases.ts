// Changes the files of cases. `judge` says where they are, and whether they may be changed.

import { open, writeFile } from "node:fs/promises";
import { Uri, workspace } from "vscode";
import { fileText } from "../files/preview";
import type { StoredCase } from "../judge/events";
import { noticesIn } from "../notices";
import type { Source } from "../source";
import type { Context } from "./context";

/** Stores copies of these files as a new case, or an empty one. Returns its name. */
export async function add(
  { source }: Context,
  input?: string,
  answer?: string,
): Promise<string | undefined> {
  const saved: string[] = [];
  source.notices = [];
  await source.edit(async () => {
    const args = ["--force", ...(answer === undefined ? [] : [`--answer=${answer}`])];
    const stdin = input === undefined ? undefined : (await open(input)).createReadStream();
    await source.call({ command: "add", args, ...(stdin && { stdin }) }, (event) => {
      if (event.event === "saved") saved.push(source.path(event.file));
      source.notices.push(...noticesIn(event));
    });
  });
  await source.refresh();
  const name = source.list?.cases.find((stored) => source.path(stored.input) === saved[0])?.name;
  if (name !== undefined) {
    source.outcomes.delete(name);
    source.open.set(name, "user");
  }
  source.added = name;
  source.changed();
  return name;
}

export async function duplicate(context: Context, name: string): Promise<void> {
  const { source } = context;
  const { input, answer } = source.case(name);
  await add(context, source.path(input), answer === null ? undefined : source.path(answer));
}

export async function write(
  { source }: Context,
  name: string,
  side: "input" | "answer",
  text: string,
): Promise<void> {
  await source.edit(async () => {
    const stored = editable(source, name);
    const isNew = side === "answer" && stored.answer === null;
    const file = side === "input" ? source.path(stored.input) : answerFile(source, stored);
    await writeFile(file, fileText(text), { flag: isNew ? "wx" : "w" });
    markStale(source, name);
    // It must not fold up under the cursor when it passes.
    source.open.set(name, "user");
    if (isNew) await source.refresh();
  });
}

export async function takeOutput({ source, storage }: Context, name: string): Promise<void> {
  await source.edit(async () => {
    const stored = editable(source, name);
    const output = source.outcomes.get(name)?.output;
    if (output === undefined) throw new Error(`Run the case ${name} first.`);
    const file = answerFile(source, stored);
    const restore = stored.answer === null ? undefined : await storage.discard(file);
    try {
      await workspace.fs.copy(Uri.file(output), Uri.file(file));
    } catch (error) {
      await restore?.();
      throw error;
    }
    markStale(source, name);
    source.undoable.push({
      text: `The output is now the answer of ${name}.`,
      undo: async () => {
        await storage.discard(file);
        await restore?.();
        markStale(source, name);
      },
    });
    await source.refresh();
  });
}

export async function remove({ source, storage }: Context, name: string): Promise<void> {
  await source.edit(async () => {
    const { input, answer } = editable(source, name);
    const restores: (() => Promise<void>)[] = [];
    const undo = async () => {
      for (const restore of restores) await restore();
    };
    try {
      // In this order, because `judge` refuses an answer with no input.
      for (const file of [answer, input]) {
        if (file !== null) restores.unshift(await storage.discard(source.path(file)));
      }
    } catch (error) {
      await undo();
      throw error;
    }
    source.outcomes.delete(name);
    source.undoable.push({ text: `Deleted ${name}.`, undo });
    await source.refresh();
  });
}

export async function undo({ source }: Context): Promise<void> {
  await source.edit(async () => {
    await source.undoable.at(-1)?.undo();
    source.undoable.pop();
    await source.refresh();
  });
}

function editable(source: Source, name: string): StoredCase {
  const stored = source.case(name);
  if (!stored.editable) throw new Error(`The case ${name} is read-only.`);
  return stored;
}

function answerFile(source: Source, { name, answer, new_answer }: StoredCase): string {
  const file = answer ?? new_answer;
  if (file === null) throw new Error(`There is no usual place for the answer of ${name}.`);
  return source.path(file);
}

function markStale(source: Source, name: string): void {
  const outcome = source.outcomes.get(name);
  if (outcome) outcome.isStale = true;
}
