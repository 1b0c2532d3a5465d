// Debugs one case: in the editor's debugger if one fits, and else with `judge debug`.

import { debug, extensions, Uri, window, workspace } from "vscode";
import type { Build } from "../judge/events";
import { judgeProgram } from "../judge/process";
import type { Source } from "../source";
import type { Context } from "./context";
import { DEBUGGERS } from "./debuggers";

export async function debugCase({ source, marks }: Context, name: string): Promise<void> {
  const installed = installedDebuggers();
  const chosen = DEBUGGERS.find(
    ({ type, languages, notOn }) =>
      installed.includes(type) &&
      languages.includes(source.language ?? "") &&
      notOn !== process.platform,
  );
  // This build also marks compile errors, and `judge debug` finds it in the cache.
  const mark = marks.begin(source);
  let build: Build | undefined;
  const call = { command: "build", args: ["--debug"] };
  const hasEnded = await source.start("Building for the debugger…", call, (event) => {
    mark(event);
    if (event.event === "executable") build = event;
  });
  if (!hasEnded || !build) return;
  if (!chosen || !source.list?.reads_stdin) {
    debugInTerminal(source, name);
    return;
  }
  await debug.startDebugging(workspace.getWorkspaceFolder(Uri.file(source.file)), {
    type: chosen.type,
    request: "launch",
    name: `Case ${name}`,
    cwd: source.cwd,
    ...chosen.configure({
      ...build,
      source: source.file,
      input: source.path(source.case(name).input),
    }),
  });
}

function installedDebuggers(): string[] {
  return extensions.all.flatMap(({ packageJSON }) => {
    const { contributes } = packageJSON as { contributes?: { debuggers?: { type: string }[] } };
    return contributes?.debuggers?.map(({ type }) => type) ?? [];
  });
}

/** No shell is involved, so names need no quoting. */
function debugInTerminal({ cwd, target }: Source, name: string): void {
  const { path, env } = judgeProgram();
  const shellArgs = ["debug", `--case=${name}`, "--", target];
  window.createTerminal({ name: `Debug ${name}`, shellPath: path, shellArgs, cwd, env }).show();
}
