// Opens files in editors that cannot change them: outputs, and cases from a zip or another tool.

import { Disposable, FileSystemError, Uri, workspace } from "vscode";

const SCHEME = "judge-read-only";

export function readOnly(file: string): Uri {
  return Uri.file(file).with({ scheme: SCHEME });
}

export function serveReadOnlyFiles(): Disposable {
  const real = (uri: Uri) => uri.with({ scheme: "file" });
  const nothing = () => Disposable.from();
  const refuse = () => {
    throw FileSystemError.NoPermissions();
  };
  return workspace.registerFileSystemProvider(
    SCHEME,
    {
      stat: (uri) => workspace.fs.stat(real(uri)),
      readFile: (uri) => workspace.fs.readFile(real(uri)),
      readDirectory: () => [],
      onDidChangeFile: nothing,
      watch: nothing,
      createDirectory: refuse,
      writeFile: refuse,
      delete: refuse,
      rename: refuse,
    },
    { isReadonly: true, isCaseSensitive: true },
  );
}
