// The messages between the extension and the page in the side bar.

import type { CaseResult } from "../judge/events";

export type Side = "input" | "answer" | "output" | "stderr";

export interface Preview {
  text: string;
  /** In bytes. Set if `text` is only the start. */
  wholeSize?: number;
}

export type Texts = Partial<Record<Side, Preview>>;

export interface Cause {
  file: string;
  line?: number;
  column?: number;
  message: string;
}

export interface Notice {
  kind: "error" | "warning" | "info";
  text: string;
  causes?: Cause[];
  details?: string;
  offersCopy?: boolean;
}

export interface CaseState {
  name: string;
  isEditable: boolean;
  takesAnswer: boolean;
  isRunning: boolean;
  isStale: boolean;
  isNew: boolean;
  isFirstFailure: boolean;
  canDuplicate: boolean;
  result: CaseResult | undefined;
  cause: Cause | undefined;
  /** Set if the case is unfolded. */
  texts: Texts | undefined;
}

export interface SourceState {
  kind: "source";
  file: string;
  name: string;
  limits: { timeMs: number; memoryKib: number } | undefined;
  checkedBy: string | undefined;
  judgesOnSave: boolean;
  work: string | undefined;
  notices: Notice[];
  /** How many cases have each verdict. */
  tally: [string, number][];
  cases: CaseState[];
  caseCount: number;
  cannotAdd: string | undefined;
  counterexample: { result: CaseResult; texts: Texts; note: string; guesses: string[] } | undefined;
  undoable: string | undefined;
}

export type Obstacle = "untrusted" | "missing" | "old" | "new" | "noSource";

export type State = SourceState | { kind: Obstacle };

/** What can be done to a source. */
export type Action =
  | { do: "run"; case?: string }
  | { do: "copy"; force?: boolean }
  | { do: "stop" | "stress" | "add" | "undo" | "forgetUndo" | "focused" }
  | { do: "keepCounterexample" | "dropCounterexample" }
  | { do: "toggle" | "debug" | "duplicate" | "delete"; case: string }
  | { do: "takeOutput" | "diff"; case: string }
  | { do: "openCause"; cause: Cause }
  | { do: "open"; case: string; side: Side }
  | { do: "write"; case: string; side: "input" | "answer"; text: string };

/** An action names its source, because the panel may have moved on when it arrives. */
export type Message =
  | { file: string; action: Action }
  | { panel: "ready" | "showMore" | "retry" | "trust" | "setPath" | "toggleOnSave" };
