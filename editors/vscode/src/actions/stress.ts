// Looks for a failing input, and offers it as a case.

import { add } from "./cases";
import type { Context } from "./context";
import { run } from "./run";

export async function stress({ source, marks, storage }: Context): Promise<void> {
  const mark = marks.begin(source);
  const args = [`--save=${storage.newFolder()}`];
  source.counterexample = undefined;
  await source.start("Looking for a failing input…", { command: "stress", args }, (event) => {
    mark(event);
    if (event.event !== "diagnosis_started" && event.event !== "result") return;
    const { stress, cases } = event.result;
    if (stress?.found && stress.saved !== null && cases[0]) {
      const input = source.path(stress.saved);
      const answer = stress.found.has_answer ? input.replace(/\.in$/, ".out") : undefined;
      source.counterexample = { ...stress.found, result: cases[0], input, answer };
    } else if (stress && !stress.found) {
      const unchecked =
        stress.checked === 0 ? " No output was checked: that needs a brute force." : "";
      const text = `No failing input in ${stress.runs.toLocaleString("en")} runs.${unchecked}`;
      source.notices.push({ kind: "info", text });
    }
  });
}

export async function keepCounterexample(context: Context): Promise<void> {
  const { source } = context;
  const found = source.counterexample;
  if (!found) return;
  source.counterexample = undefined;
  const name = await add(context, found.input, found.answer);
  if (name === undefined) source.counterexample = found;
  else await run(context, name);
}
