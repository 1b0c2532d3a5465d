import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { button, eventually } from "../editor.ts";
import { editor, holds, home, page, panel, step, SUM } from "./window.ts";

step("a failing input is found, shrunk and kept", async () => {
  await editor.open({
    "stress/a.py": "print(min(int(input()), 6))\n",
    "stress/brute.py": "print(input())\n",
    "stress/input.spec": "n in 1..1000  # at most\n",
  });
  await button(panel, "Find a failing input").click();
  const found = panel.getByRole("region", { name: "A failing input" });
  assert.equal(await found.getByRole("textbox", { name: "Input" }).inputValue(), "7");
  await editor.shoot("counterexample");
  await button(found, "Add as a case").click();
  await editor.tally("1 WA");
  await holds("test-1", "Answer", "7");

  await editor.type("print(int(input()))");
  await button(panel, "Find a failing input").click();
  await panel.getByText(/runs? in /).waitFor();
  await editor.shoot("searching");
  await button(panel, "Stop").click();

  await editor.edit("stress/input.spec");
  await eventually(async () => {
    const words = page.locator(".view-line span span");
    const colours = await words.evaluateAll((all) => all.map((it) => getComputedStyle(it).color));
    assert.ok(new Set(colours).size >= 4);
  });
  await editor.case("test-1").waitFor();
});

step("a failing input that was found from the samples names its guesses", async () => {
  await editor.open({
    "inferred/a.py": "print(min(int(input()), 6))\n",
    "inferred/brute.py": "print(input())\n",
    "inferred/1.in": "3\n",
  });
  await button(panel, "Find a failing input").click();
  await panel.getByText("It rests on guesses: x <= 10").waitFor();
});

step("the submission is bundled to the clipboard, and a failing one only on request", async () => {
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  await editor.open({
    "copy/a.c": '#include <stdio.h>\n#include "lib.h"\nint main() { printf("%d", ANSWER); }\n',
    "copy/lib.h": "#define ANSWER 41\n",
    "copy/1.in": "",
    "copy/1.out": "42",
  });
  await button(panel, "Copy for submission").click();
  await panel.getByText("Not copied, because it gets WA on the case 1.").waitFor();
  assert.doesNotMatch(await clipboard(), /ANSWER/);
  await editor.shoot("not copied");
  await button(panel, "Copy anyway").click();
  await eventually(async () => assert.match(await clipboard(), /ANSWER 41/));
  home.write({ "copy/lib.h": "#define ANSWER 42\n" });
  await button(panel, "Copy for submission").click();
  await eventually(async () => assert.match(await clipboard(), /ANSWER 42/));
});

step("a contest arrives from the browser, and its first problem opens", async () => {
  home.write({ "judge.toml": "language = 'python'" });
  for (const name of ["A. Sum", "B. Other"]) {
    const tests = [{ input: "20 22\n", output: "42\n" }];
    const body = JSON.stringify({
      name,
      timeLimit: 1000,
      memoryLimit: 64,
      tests,
      batch: { id: "1", size: 2 },
    });
    await eventually(() => fetch(`http://127.0.0.1:${editor.port}`, { method: "POST", body }));
  }
  await eventually(() => assert.ok(existsSync(home.path("testdata/b/sample-1.in"))));
  await panel.getByTitle(home.path("problems/a/main.py")).waitFor();
  await panel.getByText("1 s, 64 MB").waitFor();
  await editor.type(SUM.trim());
  await editor.judge();
  await editor.tally("1 AC");
});
