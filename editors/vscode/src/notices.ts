// What a command has to say besides the verdicts of cases.

import { dirname, sep } from "node:path";
import type { Event, Judgement } from "./judge/events";
import type { Notice } from "./panel/protocol";

/** Later compile errors mostly follow from the first. */
const MOST_CAUSES = 3;

export function noticesIn(event: Event): Notice[] {
  if (event.event === "warning" || event.event === "error")
    return [{ kind: event.event, text: event.text }];
  if (event.event !== "result") return [];
  const facts = [...scores(event.result), ...(event.result.notes ?? [])];
  return [...whyUnjudged(event.result), ...facts.map((text) => ({ kind: "info" as const, text }))];
}

function scores({ score, groups = [] }: Judgement): string[] {
  if (score === undefined) return [];
  const parts = groups
    .filter(({ name, max_score }) => name !== "" && max_score !== undefined && max_score > 0)
    .map((group) => `${group.name} ${group.score}/${group.max_score ?? 0}`);
  return [parts.length > 1 ? `Score: ${score} (${parts.join(", ")})` : `Score: ${score}`];
}

function whyUnjudged({ verdict, message, diagnostics = [] }: Judgement): Notice[] {
  if (message === undefined) return [];
  const causes = diagnostics.filter(({ severity }) => severity === "error").slice(0, MOST_CAUSES);
  // A side bar has no room for folders.
  const details = causes.reduce(
    (text, { file }) => text.replaceAll(dirname(file) + sep, ""),
    message,
  );
  const text = verdict === "CE" ? "Compile error" : "Nothing could be judged";
  return [{ kind: "error", text, causes, details }];
}

export function errorNotice(error: unknown): Notice {
  return { kind: "error", text: error instanceof Error ? error.message : String(error) };
}
