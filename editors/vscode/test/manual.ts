// The recipes of docs/editors.md, and mistakes that they must find.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY } from "./server.ts";

export function recipe(language: string): string {
  const page = readFileSync(join(REPOSITORY, "docs/editors.md"), "utf8");
  const block = page.split("\n```").find((text) => text.startsWith(`${language}\n`));
  assert.ok(block, language);
  return block.slice(language.length);
}

/** Each has its mistake on line 2. */
export const MISTAKES = {
  "syntax.c": "int main() {\n  return nope;\n}\n",
  "null.c": "int main() { int *volatile p = 0;\n  return *p;\n}\n",
  "syntax.py": "x = 1\ndef f(:\n",
  "raises.py": "x = []\nx[1]\n",
  "syntax.rs": "fn main() {\n    nope\n}\n",
  "panics.rs": 'fn main() {\n    panic!("oh");\n}\n',
  "syntax.js": "\nlet x = ;\n",
  "throws.js": "\nnull.x;\n",
};
