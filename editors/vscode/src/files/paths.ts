// From a path in an event to the editor's own spelling of it.

import path, { type PlatformPath } from "node:path";

/**
 * `judge` works in `real`, which the editor knows as `opened`. They differ behind a link, and on
 * Windows in the case of the drive's letter. The editor would take the two for different files.
 */
export function editorPath(
  fromEvent: string,
  { opened, real }: { opened: string; real: string },
  system: PlatformPath = path,
): string {
  const file = system.resolve(real, fromEvent);
  const below = system.relative(real, file);
  const isOutside = system.isAbsolute(below) || below.split(system.sep)[0] === "..";
  return isOutside ? file : system.join(opened, below);
}
