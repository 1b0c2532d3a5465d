// What the page shows of a source. It stays small however many and large the cases are.

import { sep } from "node:path";
import { workspace } from "vscode";
import { preview, previewText } from "../files/preview";
import { isFailure, type StoredCase } from "../judge/events";
import type { Source } from "../source";
import type { CaseState, Side, SourceState, Texts } from "./protocol";

export async function sourceState(source: Source, rows: number): Promise<SourceState> {
  const { list, counterexample: found } = source;
  const all = list?.cases ?? [];
  const tally = new Map<string, number>();
  let failures = 0;
  let first: string | undefined;
  // A failure is listed wherever it is.
  const shown = all.filter(({ name }, index) => {
    const outcome = source.outcomes.get(name);
    const verdict = outcome?.result.verdict;
    if (verdict && !outcome.isStale) tally.set(verdict, (tally.get(verdict) ?? 0) + 1);
    if (verdict && !outcome.isStale && isFailure(verdict)) first ??= name;
    const isListedFailure = verdict !== undefined && isFailure(verdict) && failures++ < rows;
    return index < rows || isListedFailure || source.open.has(name);
  });
  return {
    kind: "source",
    file: source.file,
    name: source.target.split(sep).slice(-2).join(sep),
    limits: list && { timeMs: list.time_limit_ms, memoryKib: list.memory_limit_kib },
    checkedBy: list?.checked_by,
    judgesOnSave: workspace.getConfiguration("judge").get("onSave", false),
    work: source.work?.text,
    notices: source.listNotices.length > 0 ? source.listNotices : source.notices,
    tally: [...tally],
    cases: await Promise.all(
      shown.map((stored) => caseState(source, stored, stored.name === first)),
    ),
    caseCount: all.length,
    cannotAdd: list?.cannot_add ?? undefined,
    counterexample: found && {
      result: found.result,
      note: found.note,
      guesses: found.guesses,
      texts: {
        ...(await previews(source, { input: found.input, answer: found.answer })),
        ...(found.output !== null && { output: previewText(found.output) }),
      },
    },
    undoable: source.undoable.at(-1)?.text,
  };
}

async function caseState(
  source: Source,
  stored: StoredCase,
  isFirstFailure: boolean,
): Promise<CaseState> {
  const { name, input, answer, editable } = stored;
  const { result, output, stderr, cause, isStale = false } = source.outcomes.get(name) ?? {};
  return {
    name,
    isEditable: editable,
    takesAnswer: editable && (answer ?? stored.new_answer) !== null,
    isRunning: source.running.has(name),
    isStale,
    isNew: source.added === name,
    isFirstFailure,
    canDuplicate: source.list?.cannot_add === null,
    result,
    cause,
    texts: source.open.has(name)
      ? await previews(source, { input, answer, output, stderr })
      : undefined,
  };
}

/** A file that has just gone is left out. The next listing tells of it. */
async function previews(
  source: Source,
  files: Partial<Record<Side, string | null | undefined>>,
): Promise<Texts> {
  const read = Object.entries(files).map(async ([side, file]) => [
    side,
    file ? await preview(source.path(file)).catch(() => undefined) : undefined,
  ]);
  return Object.fromEntries(await Promise.all(read)) as Texts;
}
