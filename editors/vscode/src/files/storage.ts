// The extension's own folder: outputs of runs, and deleted cases until they are old.

import { randomUUID } from "node:crypto";
import { mkdir, readdir, rm, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { Uri, workspace } from "vscode";

const KEPT_MS = 7 * 24 * 3600 * 1000;

export class Storage {
  /** Other windows share `root`. */
  private readonly scratch: string;

  constructor(readonly root: string) {
    this.scratch = join(root, "scratch", randomUUID());
  }

  /** The path of a folder that is not there yet, and lasts until the window closes. */
  newFolder(): string {
    return join(this.scratch, randomUUID());
  }

  /** Moves a file out of the user's folder. The function returned moves it back. */
  async discard(file: string): Promise<() => Promise<void>> {
    const folder = join(this.root, "deleted", randomUUID());
    const [place, kept] = [Uri.file(file), Uri.file(join(folder, basename(file)))];
    await mkdir(folder, { recursive: true });
    await workspace.fs.rename(place, kept);
    return async () => {
      await workspace.fs.rename(kept, place, { overwrite: false });
    };
  }

  async removeOld(): Promise<void> {
    for (const kind of ["scratch", "deleted"]) {
      await mkdir(join(this.root, kind), { recursive: true });
      for (const name of await readdir(join(this.root, kind))) {
        const folder = join(this.root, kind, name);
        if (Date.now() - (await stat(folder)).mtimeMs > KEPT_MS) await remove(folder);
      }
    }
  }

  async close(): Promise<void> {
    await remove(this.scratch);
  }
}

/** Retries, because a `judge` that was just stopped may still write there. */
export async function remove(folder: string): Promise<void> {
  await rm(folder, { recursive: true, force: true, maxRetries: 3 });
}
