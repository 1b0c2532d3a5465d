// Debugs one case: in the editor's debugger if one fits, and else with `judge debug`.

import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import {
  debug,
  extensions,
  ProcessExecution,
  Task,
  tasks,
  TaskScope,
  Uri,
  workspace,
} from "vscode";
import { decode } from "../files/preview";
import type { Build } from "../judge/events";
import { judgeProgram } from "../judge/process";
import type { Source } from "../source";
import type { Context } from "./context";
import { DEBUGGERS } from "./debuggers";

export async function debugCase({ source, marks, storage }: Context, name: string): Promise<void> {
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
    await debugInTerminal(source, name);
    return;
  }
  // A copy under a plain name, because a shell or the editor would expand parts of the case's own.
  const folder = storage.newFolder();
  const input = join(folder, "input");
  await mkdir(folder, { recursive: true });
  await writeFile(input, decode(await readFile(source.path(source.case(name).input))));
  await debug.startDebugging(workspace.getWorkspaceFolder(Uri.file(source.file)), {
    type: chosen.type,
    request: "launch",
    name: "Judge",
    cwd: source.cwd,
    ...chosen.configure({
      ...build,
      source: source.file,
      folder: source.folder,
      input,
    }),
  });
}

function installedDebuggers(): string[] {
  return extensions.all.flatMap(({ packageJSON }) => {
    const { contributes } = packageJSON as { contributes?: { debuggers?: { type: string }[] } };
    return contributes?.debuggers?.map(({ type }) => type) ?? [];
  });
}

/** A task needs no shell, and its terminal stays open if there is an error to read. */
async function debugInTerminal({ cwd, target }: Source, name: string): Promise<void> {
  const { path, env } = judgeProgram();
  // The editor expands `${…}`, and `--case` takes a glob.
  const args = ["debug", `--case=${name.replaceAll("${", "[$]{")}`, "--", target];
  const execution = new ProcessExecution(path, args, { cwd, env });
  const task = new Task({ type: "process" }, TaskScope.Workspace, "debug", "judge", execution);
  task.presentationOptions = { focus: true, clear: true, echo: false };
  await tasks.executeTask(task);
}
