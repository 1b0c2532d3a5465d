// The one place that starts `judge`.

import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { workspace } from "vscode";
import { EVENTS_VERSION, type Event } from "./events";

const USAGE_ERROR = 2;

export class Unavailable extends Error {
  constructor(readonly reason: "untrusted" | "missing" | "old" | "new") {
    super(`judge cannot be used (${reason})`);
  }
}

export interface Call {
  command: string;
  args: string[];
  cwd: string;
  stdin?: Readable;
  signal?: AbortSignal;
}

export function judgeProgram(): { path: string; env: Record<string, string> } {
  if (!workspace.isTrusted) throw new Unavailable("untrusted");
  // An editor that is started from a desktop icon often lacks Cargo's folder.
  const name = Object.keys(process.env).find((key) => key.toUpperCase() === "PATH") ?? "PATH";
  const folders = [process.env[name], join(homedir(), ".cargo", "bin")].filter(Boolean);
  return {
    path: workspace.getConfiguration("judge").get<string>("path", "") || "judge",
    env: { [name]: folders.join(delimiter) },
  };
}

/** Hands over each event as it comes. Once `signal` is aborted, no more come. */
export async function callJudge(call: Call, onEvent: (event: Event) => void): Promise<void> {
  const { path, env } = judgeProgram();
  const { command, args, cwd, stdin, signal } = call;
  if (signal?.aborted) return;
  const child = spawn(path, [command, "--events", ...args], {
    cwd,
    env: { ...process.env, ...env },
    windowsHide: true,
  });
  // Windows ends the process outright, and its job objects end the programs that it started.
  const stop = () => child.kill("SIGINT");
  signal?.addEventListener("abort", stop);
  const ended = new Promise<number | null>((resolve) => child.on("close", resolve));
  try {
    await new Promise((resolve, reject) => child.on("spawn", resolve).on("error", reject));
  } catch {
    throw existsSync(cwd) ? new Unavailable("missing") : new Error(`The folder ${cwd} is gone.`);
  }
  // It may refuse before it has read everything.
  child.stdin.on("error", () => stdin?.destroy());
  if (stdin) stdin.on("error", stop).pipe(child.stdin);
  else child.stdin.end();
  let stderr = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => (stderr += text));

  let last: string | undefined;
  try {
    for await (const line of createInterface({ input: child.stdout })) {
      if (signal?.aborted) continue;
      const event = JSON.parse(line) as Event & { version: number };
      if (event.version !== EVENTS_VERSION) throw new Unavailable("new");
      last = event.event;
      onEvent(event);
    }
  } catch (error) {
    stop();
    throw error;
  }
  const code = await ended;
  if (last === "ended" || signal?.aborted) return;
  // Only a command line that it does not understand fails before the first event.
  if (last === undefined && code === USAGE_ERROR) throw new Unavailable("old");
  throw new Error(`judge ended unexpectedly. ${stderr}`.trim());
}
