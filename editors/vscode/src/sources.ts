// Which source the panel is about: the last one that the user had in front of them.

import { EventEmitter, window } from "vscode";
import { Source } from "./source";

export class Sources {
  current: Source | undefined;
  private readonly known = new Map<string, Source>();
  private readonly changes = new EventEmitter<void>();
  readonly onDidChange = this.changes.event;

  get(file: string): Source {
    const source =
      this.known.get(file) ??
      new Source(file, () => {
        this.changes.fire();
      });
    this.known.set(file, source);
    return source;
  }

  /** A case, a header or a note in the active editor leaves the source as it was. */
  async follow(): Promise<Source | undefined> {
    const file = activeFile();
    if (file === undefined || file === this.current?.file) return this.current;
    const source = this.get(file);
    await source.refresh();
    const showsWhyNot = source.unavailable !== undefined && !this.current?.language;
    if (activeFile() === file && (source.language !== undefined || showsWhyNot)) {
      this.current = source;
      this.changes.fire();
    }
    return this.current;
  }

  async refresh(): Promise<void> {
    // A run lists the cases when it ends, and should not share the processor until then.
    if (!this.current?.work) await this.current?.refresh();
    if (this.current && !this.current.language && !this.current.unavailable) {
      this.current = undefined;
    }
    await this.follow();
    this.changes.fire();
  }

  dispose(): void {
    for (const source of this.known.values()) source.stop();
    this.changes.dispose();
  }
}

function activeFile(): string | undefined {
  const uri = window.activeTextEditor?.document.uri;
  return uri?.scheme === "file" ? uri.fsPath : undefined;
}
