// The part of `judge --events` that the extension reads. docs/reference/events.md explains each field.

export const EVENTS_VERSION = 1;

export interface StoredCase {
  name: string;
  input: string;
  answer: string | null;
  /** Where an answer would go, if the case has none. */
  new_answer: string | null;
  editable: boolean;
}

export interface CaseList {
  time_limit_ms: number;
  memory_limit_kib: number;
  checked_by?: string;
  /** Whether a case can be run by putting its input on stdin. */
  reads_stdin: boolean;
  /** Why `judge add` would refuse a case, if it would. */
  cannot_add: string | null;
  cases: StoredCase[];
}

export interface Line {
  number: number;
  /** In bytes, from 1. */
  column?: number;
  text: string;
}

export interface Diagnostic {
  file: string;
  line: number;
  column?: number;
  severity: "error" | "warning";
  message: string;
}

export interface CaseResult {
  name: string;
  verdict: string;
  cpu_ms: number;
  memory_kib: number;
  message?: string;
  hint?: string;
  evidence?: {
    difference?: { expected: Line | null; got: Line | null };
    /** The wrong one of the many tests in an input. */
    test?: { number: number; of: number; input: string };
    transcript?: string;
    crash?: Diagnostic;
  };
}

export interface StressResult {
  runs: number;
  checked: number;
  saved: string | null;
  found: { has_answer: boolean; output: string | null; note: string; guesses: string[] } | null;
}

export interface Judgement {
  verdict: string;
  message?: string;
  notes?: string[];
  score?: number;
  /** The first has no name, and is the whole. */
  groups?: { name: string; score: number; max_score?: number }[];
  diagnostics?: Diagnostic[];
  cases: CaseResult[];
  stress?: StressResult;
}

export interface Build {
  command: [program: string, ...args: string[]];
  language: string;
  environment: Record<string, string>;
}

export type Event =
  | { event: "source"; language: string }
  | ({ event: "cases" } & CaseList)
  | { event: "build_started" }
  | { event: "build_ended"; diagnostics?: Diagnostic[] }
  | ({ event: "executable" } & Build)
  | { event: "case_started"; case: string }
  | { event: "output_saved"; case: string; output: string; stderr: string | null }
  | { event: "case_ended"; case: CaseResult }
  | { event: "diagnosis_started" | "result"; result: Judgement }
  | {
      event: "diagnosis";
      case: string;
      file: string;
      line?: number;
      column?: number;
      message: string;
    }
  | {
      event: "imported";
      title: string;
      source: string;
      place: [number, number] | null;
      notes: string[];
    }
  | { event: "saved"; file: string }
  | { event: "progress" | "note" | "warning" | "error"; text: string };

export function isFailure(verdict: string): boolean {
  return !["AC", "RAN", "SKIP"].includes(verdict);
}
