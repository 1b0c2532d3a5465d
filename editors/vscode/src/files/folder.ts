// The folder in which `judge` runs. The paths in its events start there.

import { existsSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { Uri, workspace } from "vscode";
import { editorPath } from "./paths";

export class WorkingFolder {
  readonly real: string;

  constructor(readonly opened: string) {
    this.real = existsSync(opened) ? realpathSync.native(opened) : opened;
  }

  /** The nearest folder with a `judge.toml`, or else the open folder. */
  static of(file: string): WorkingFolder {
    let folder = dirname(file);
    const top = workspace.getWorkspaceFolder(Uri.file(file))?.uri.fsPath ?? folder;
    while (folder.length > top.length && !existsSync(join(folder, "judge.toml"))) {
      folder = dirname(folder);
    }
    return new WorkingFolder(folder);
  }

  path(fromEvent: string): string {
    return editorPath(fromEvent, this);
  }
}
