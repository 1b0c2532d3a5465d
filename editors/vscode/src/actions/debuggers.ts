// How each debugger extension is told to run a program with a file on its stdin.

import { join } from "node:path";
import type { Build } from "../judge/events";

export interface Launch extends Build {
  source: string;
  input: string;
  /** The build names its sources from `real`, and breakpoints are set in `opened`. */
  folder: { real: string; opened: string };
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
    configure: ({ command, input, environment, language, folder }) => ({
      program: command[0],
      stdio: [input, null, null],
      env: environment,
      sourceLanguages: [language],
      sourceMap: { [folder.real]: folder.opened },
    }),
  },
  {
    type: "cppdbg",
    languages: NATIVE,
    notOn: "darwin",
    configure: ({ command, input, environment, folder }) => ({
      program: command[0],
      MIMode: "gdb",
      args: ["<", input],
      environment: Object.entries(environment).map(([name, value]) => ({ name, value })),
      setupCommands: [{ text: "-enable-pretty-printing", ignoreFailures: true }],
      sourceFileMap: { [folder.real]: folder.opened },
    }),
  },
  {
    type: "lldb-dap",
    languages: NATIVE,
    configure: ({ command, input, environment, folder }) => ({
      program: command[0],
      preRunCommands: [`settings set target.input-path ${JSON.stringify(input)}`],
      env: Object.entries(environment).map(([name, value]) => `${name}=${value}`),
      sourceMap: [[folder.real, folder.opened]],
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
    // Our build is of a renamed copy, which no breakpoint would match, so Delve makes its own.
    configure: ({ source, input }) => ({
      mode: "debug",
      program: source,
      output: `${input}.exe`,
      stdinFrom: input,
      env: { LOCAL: "1" },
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
