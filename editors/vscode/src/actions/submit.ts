// Puts the file to submit on the clipboard.

import { readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { env } from "vscode";
import { isFailure } from "../judge/events";
import type { Context } from "./context";

/** With `force`, even a solution that fails. */
export async function copy({ source, marks, storage }: Context, force: boolean): Promise<void> {
  const mark = marks.begin(source);
  // Not `--copy`: in a remote window, only the editor can reach the user's clipboard.
  const file = join(storage.newFolder(), basename(source.file));
  const args = [`--output=${file}`, ...(force ? ["--force"] : [])];
  let failure: string | undefined;
  const hasEnded = await source.start(
    "Checking the submission…",
    { command: "bundle", args },
    (event) => {
      mark(event);
      if (event.event !== "result" || !isFailure(event.result.verdict)) return;
      const failed = event.result.cases.find(({ verdict }) => isFailure(verdict));
      failure = event.result.verdict + (failed ? ` on the case ${failed.name}` : "");
    },
  );
  if (!hasEnded) return;
  const text = await readFile(file, "utf8").catch(() => undefined);
  if (text !== undefined) {
    await env.clipboard.writeText(text);
    source.notices.push({ kind: "info", text: "Copied. Paste it into the judge's form." });
  } else if (failure !== undefined && !force) {
    // In place of the advice about `--force`.
    source.notices = source.notices.filter(({ kind, details }) => kind !== "error" || details);
    const refusal = `Not copied, because it gets ${failure}.`;
    source.notices.push({ kind: "warning", text: refusal, offersCopy: true });
  }
  source.changed();
}
