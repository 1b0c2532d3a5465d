// How each debugger extension is told to run a program with a file on its stdin.

import { join } from "node:path";
import type { Build } from "../judge/events";

export interface Launch extends Build {
  source: string;
  input: string;
}

interface Debugger {
  type: string;
  languages: string[];
  /** Where it cannot redirect stdin. */
  notOn?: NodeJS.Platform;
  configure: (launch: Launch) => Record<string, unknown>;
}

const NATIVE = ["c", "cpp", "rust"];

/** The first one that is installed is used. */
export const DEBUGGERS: Debugger[] = [
  {
    type: "lldb",
    languages: NATIVE,
    configure: ({ command: [program], input, environment, language }) => ({
      program,
      sourceLanguages: [language],
      stdio: [input, null, null],
      env: environment,
    }),
  },
  {
    type: "cppdbg",
    languages: NATIVE,
    notOn: "darwin",
    configure: ({ command: [program], input, environment }) => ({
      program,
      MIMode: "gdb",
      args: ["<", input],
      environment: Object.entries(environment).map(([name, value]) => ({ name, value })),
      setupCommands: [{ text: "-enable-pretty-printing", ignoreFailures: true }],
    }),
  },
  {
    type: "lldb-dap",
    languages: NATIVE,
    configure: ({ command: [program], input, environment }) => ({
      program,
      preRunCommands: [`settings set target.input-path "${input.replace(/["\\`]/g, "\\$&")}"`],
      env: Object.entries(environment).map(([name, value]) => `${name}=${value}`),
    }),
  },
  {
    type: "debugpy",
    languages: ["python", "pypy"],
    // PowerShell has no `<`, so a script does the redirection.
    configure: ({ command: [runtime], source, input, environment }) => ({
      program: join(__dirname, "..", "debuggers", "with_input.py"),
      python: runtime,
      args: [input, source],
      console: "internalConsole",
      env: environment,
    }),
  },
  {
    type: "go",
    languages: ["go"],
    configure: ({ command: [program], input, environment }) => ({
      mode: "exec",
      program,
      stdinFrom: input,
      env: environment,
    }),
  },
  {
    type: "pwa-node",
    languages: ["javascript"],
    notOn: "win32",
    configure: ({ command: [runtime], source, input, environment }) => ({
      runtimeExecutable: runtime,
      program: source,
      args: ["<", input],
      console: "integratedTerminal",
      env: environment,
    }),
  },
];
