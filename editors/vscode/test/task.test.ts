// The patterns of the manual's task, on real reports.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { after, test } from "node:test";
import { MISTAKES, recipe } from "./manual.ts";
import { Home, JUDGE } from "./server.ts";

interface Pattern {
  regexp: string;
  file?: number;
  line?: number;
}

const { tasks } = JSON.parse(recipe("json")) as {
  tasks: [{ problemMatcher: { pattern: Pattern | Pattern[] }[] }];
};
const matchers = tasks[0].problemMatcher.map(({ pattern }) => [pattern].flat());

/** A matcher's patterns must fit lines that follow each other. */
function placeAt(lines: string[], patterns: Pattern[]): string[] {
  const matches = patterns.map(({ regexp }, index) => new RegExp(regexp).exec(lines[index] ?? ""));
  if (matches.includes(null)) return [];
  return patterns.flatMap(({ file, line }, index) =>
    file && line ? [[matches[index]?.[file], matches[index]?.[line]].join(":")] : [],
  );
}

const home = new Home();
after(() => home.remove());

test("the task finds the line of each mistake, and no other place", () => {
  home.write({ ...MISTAKES, "1.in": "", "1.out": "" });
  for (const file of Object.keys(MISTAKES)) {
    const lines = spawnSync(JUDGE, ["run", file], {
      cwd: home.work,
      env: home.env,
      encoding: "utf8",
    }).stdout.split("\n");
    const places = lines.flatMap((_, start) =>
      matchers.flatMap((patterns) => placeAt(lines.slice(start), patterns)),
    );
    assert.deepEqual([...new Set(places)], [`${file}:2`]);
  }
});
