// Judges all cases of a source, or one.

import { dirname } from "node:path";
import { remove } from "../files/storage";
import { isFailure } from "../judge/events";
import type { Outcome, Source } from "../source";
import type { Context } from "./context";

/** More than this would push each other out of sight. */
const MOST_OPENED = 3;

export async function run({ source, marks, storage }: Context, name?: string): Promise<void> {
  const folder = storage.newFolder();
  const folders = new Set([folder, ...outputFolders(source)]);
  for (const [judged, outcome] of source.outcomes) {
    outcome.isStale ||= name === undefined || judged === name;
  }
  const mark = marks.begin(source);
  const saved = new Map<string, Pick<Outcome, "output" | "stderr">>();
  let opened = 0;
  let verdict: string | undefined;
  const args = [`--save-output=${folder}`, ...(name === undefined ? [] : [`--case=${name}`])];

  await source.start("Judging…", { command: "run", args }, (event) => {
    mark(event);
    if (event.event === "case_started") {
      source.running.add(event.case);
    } else if (event.event === "output_saved") {
      saved.set(event.case, { output: event.output, stderr: event.stderr ?? undefined });
    } else if (event.event === "case_ended") {
      const result = event.case;
      source.running.delete(result.name);
      const cause = result.evidence?.crash;
      source.outcomes.set(result.name, {
        result,
        cause,
        ...saved.get(result.name),
        isStale: false,
      });
      // The output of a case with no answer is all that it has to say.
      const needsLook = isFailure(result.verdict) || result.verdict === "RAN";
      if (source.open.get(result.name) === "user") return;
      if (needsLook && opened++ < MOST_OPENED) source.open.set(result.name, "failure");
      else source.open.delete(result.name);
    } else if (event.event === "result") {
      verdict = event.result.verdict;
      if (verdict === "CE") source.outcomes.clear();
    } else if (event.event === "error" && verdict === "RAN") {
      // That nothing was checked is plain from the empty answers.
      source.notices.pop();
    } else if (event.event === "diagnosis") {
      const outcome = source.outcomes.get(event.case);
      if (outcome) outcome.cause = event;
    }
  });

  for (const used of outputFolders(source)) folders.delete(used);
  await Promise.all([source.work ?? source.refresh(), ...[...folders].map(remove)]);
}

function outputFolders(source: Source): string[] {
  return [...source.outcomes.values()].flatMap(({ output }) => (output ? [dirname(output)] : []));
}
