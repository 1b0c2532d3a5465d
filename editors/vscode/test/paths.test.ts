import assert from "node:assert/strict";
import { posix, win32 } from "node:path";
import { test } from "node:test";
import { editorPath } from "../src/files/paths.ts";

test("Windows paths get the editor's spelling", () => {
  const folder = {
    opened: String.raw`c:\Users\Zoë\my round`,
    real: String.raw`C:\Users\Zoë\my round`,
  };
  for (const spelling of [
    "tests/1.in",
    String.raw`.\tests\1.in`,
    String.raw`C:\USERS\Zoë\my round\tests\1.in`,
  ]) {
    assert.equal(editorPath(spelling, folder, win32), String.raw`c:\Users\Zoë\my round\tests\1.in`);
  }
  for (const elsewhere of [String.raw`D:\cache\1.in`, String.raw`\\server\share\1.in`]) {
    assert.equal(editorPath(elsewhere, folder, win32), elsewhere);
  }
});

test("a path that leaves a linked folder starts from where the link leads", () => {
  const folder = { opened: "/home/round", real: "/disk/contests/round" };
  assert.equal(editorPath("/disk/contests/round/..a.c", folder, posix), "/home/round/..a.c");
  assert.equal(editorPath("../lib.h", folder, posix), "/disk/contests/lib.h");
});
