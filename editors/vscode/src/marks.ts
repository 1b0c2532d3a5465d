// Marks compile errors, warnings and crashes in the source, and lists them under Problems.

import * as vscode from "vscode";
import type { Diagnostic, Event } from "./judge/events";
import type { Source } from "./source";

const END_OF_LINE = 10_000;
/** For one file. Thousands of cases may each crash with other numbers. */
const MOST_MARKS = 100;

export class Marks {
  private readonly collection = vscode.languages.createDiagnosticCollection("judge");

  /** Forgets the marks of the command before, and returns a listener for the next. */
  begin(source: Source): (event: Event) => void {
    this.collection.clear();
    return (event) => {
      for (const found of diagnosticsIn(event)) this.add(source.path(found.file), found);
    };
  }

  private add(file: string, { line, column, severity, message }: Diagnostic): void {
    const uri = vscode.Uri.file(file);
    const document = vscode.workspace.textDocuments.find((open) => open.uri.fsPath === uri.fsPath);
    const text = document && line <= document.lineCount ? document.lineAt(line - 1) : undefined;
    const start = column ? column - 1 : (text?.firstNonWhitespaceCharacterIndex ?? 0);
    const word = column && text ? /^\w+/.exec(text.text.slice(start))?.[0] : undefined;
    const range = new vscode.Range(
      line - 1,
      start,
      line - 1,
      word ? start + word.length : END_OF_LINE,
    );
    const { Error, Warning } = vscode.DiagnosticSeverity;
    const mark = new vscode.Diagnostic(range, message, severity === "error" ? Error : Warning);
    mark.source = "judge";
    const marks = this.collection.get(uri) ?? [];
    if (marks.length >= MOST_MARKS) return;
    // Many cases may crash in one place.
    if (!marks.some((other) => other.range.isEqual(range) && other.message === message)) {
      this.collection.set(uri, [...marks, mark]);
    }
  }

  dispose(): void {
    this.collection.dispose();
  }
}

function diagnosticsIn(event: Event): Diagnostic[] {
  switch (event.event) {
    case "build_ended":
      return event.diagnostics ?? [];
    case "case_ended":
      return event.case.evidence?.crash ? [event.case.evidence.crash] : [];
    case "diagnosis":
      return event.line ? [{ ...event, line: event.line, severity: "error" }] : [];
    default:
      return [];
  }
}
