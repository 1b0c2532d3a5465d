// What is known of one source file: its cases, their results, and the work in progress.

import { relative } from "node:path";
import { WorkingFolder } from "./files/folder";
import type { CaseList, CaseResult, Event, StoredCase } from "./judge/events";
import { callJudge, Unavailable, type Call } from "./judge/process";
import { errorNotice, noticesIn } from "./notices";
import type { Cause, Notice } from "./panel/protocol";

export interface Outcome {
  result: CaseResult;
  output?: string | undefined;
  stderr?: string | undefined;
  cause: Cause | undefined;
  /** The case was edited, or a run has begun that has not reached it. */
  isStale: boolean;
}

export interface Counterexample {
  result: CaseResult;
  input: string;
  answer: string | undefined;
  output: string | null;
  note: string;
  guesses: string[];
}

export class Source {
  readonly folder: WorkingFolder;
  /** Unset until `judge` has taken the file for a source. */
  language: string | undefined;
  list: CaseList | undefined;
  listNotices: Notice[] = [];
  unavailable: Unavailable["reason"] | undefined;

  readonly outcomes = new Map<string, Outcome>();
  readonly running = new Set<string>();
  /** The cases that are unfolded, and whether the user or a failure did that. */
  readonly open = new Map<string, "user" | "failure">();
  /** The case that the user is about to type. */
  added: string | undefined;
  notices: Notice[] = [];
  counterexample: Counterexample | undefined;
  readonly undoable: { text: string; undo: () => Promise<void> }[] = [];
  work: { text: string; controller: AbortController } | undefined;

  private edits = Promise.resolve();
  private readonly listings = { started: 0, shown: 0 };

  constructor(
    readonly file: string,
    readonly changed: () => void,
  ) {
    this.folder = WorkingFolder.of(file);
  }

  get cwd(): string {
    return this.folder.opened;
  }

  get target(): string {
    return relative(this.cwd, this.file);
  }

  path(fromEvent: string): string {
    return this.folder.path(fromEvent);
  }

  case(name: string): StoredCase {
    const found = this.list?.cases.find((stored) => stored.name === name);
    if (!found) throw new Error(`The case ${name} is gone.`);
    return found;
  }

  async call(call: Omit<Call, "cwd">, onEvent: (event: Event) => void): Promise<void> {
    await callJudge({ ...call, args: [...call.args, "--", this.target], cwd: this.cwd }, onEvent);
  }

  async refresh(): Promise<void> {
    const number = ++this.listings.started;
    const notices: Notice[] = [];
    let list: CaseList | undefined;
    let unavailable: typeof this.unavailable;
    try {
      await this.call({ command: "list", args: [] }, (event) => {
        if (event.event === "source") this.language = event.language;
        if (event.event === "cases") list = event;
        if (event.event === "error") notices.push({ kind: "error", text: event.text });
      });
    } catch (error) {
      if (error instanceof Unavailable) unavailable = error.reason;
      else notices.push(errorNotice(error));
    }
    if (number < this.listings.shown) return;
    this.listings.shown = number;
    [this.list, this.listNotices, this.unavailable] = [list, notices, unavailable];
    this.changed();
  }

  /** Changes case files after all earlier changes, so that the last keystroke wins. */
  async edit(change: () => Promise<void>): Promise<void> {
    const done = this.edits.then(change);
    this.edits = done.catch(() => undefined);
    await done;
    this.changed();
  }

  /** Runs a long command in place of the one before. Tells whether it ran to its end. */
  async start(
    text: string,
    { command, args }: Pick<Call, "command" | "args">,
    onEvent: (event: Event) => void,
  ): Promise<boolean> {
    this.stop();
    const work = { text, controller: new AbortController() };
    const { signal } = work.controller;
    [this.work, this.notices] = [work, []];
    this.changed();
    try {
      await this.edits;
      await this.call({ command, args, signal }, (event) => {
        if (event.event === "build_started") work.text = "Compiling…";
        if (event.event === "build_ended") work.text = text;
        if (event.event === "progress") work.text = event.text;
        if (event.event === "diagnosis_started") work.text = "Looking for the cause…";
        this.notices.push(...noticesIn(event));
        onEvent(event);
        this.changed();
      });
      return !signal.aborted;
    } finally {
      if (this.work === work) this.stop();
    }
  }

  stop(): void {
    this.work?.controller.abort();
    this.work = undefined;
    this.running.clear();
    this.changed();
  }

  fail(error: unknown): void {
    if (error instanceof Unavailable) this.unavailable = error.reason;
    else this.notices.push(errorNotice(error));
    this.changed();
  }
}
