import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { button } from "../editor.ts";
import { editor, holds, home, page, panel, read, step, SUM, text } from "./window.ts";

step("a case is added, typed, duplicated, deleted and brought back", async () => {
  await editor.open({ "cases/a.py": SUM });
  await button(panel, "Add a case").click();
  await text("test-1", "Input").and(panel.locator(":focus")).waitFor();
  await page.keyboard.type("2 3");
  await editor.judge();
  await editor.tally("1 RAN");
  await editor.shoot("no answer");
  await button(panel, "Take the output as the answer").click();
  await holds("test-1", "Answer", "5");
  await button(panel, "Duplicate this case").click();
  await holds("test-2", "Answer", "5");
  await text("test-2", "Answer").fill("6");
  await button(panel, "Judge all").click();
  await editor.tally("1 AC, 1 WA");

  const folder = home.path("cases");
  const files = () =>
    readdirSync(folder, { recursive: true, encoding: "utf8" })
      .filter((it) => it.includes("test-2"))
      .sort();
  const stored = files();
  await button(editor.case("test-2"), "Take the output as the answer").click();
  await holds("test-2", "Answer", "5");
  await button(editor.case("test-2"), "Delete this case").click();
  await panel.getByText("Deleted test-2.").waitFor();
  await editor.case("test-2").waitFor({ state: "detached" });
  assert.deepEqual(files(), []);
  await editor.shoot("deleted");
  await button(panel, "Undo").click();
  await holds("test-2", "Answer", "5");
  await button(panel, "Undo").click();
  await holds("test-2", "Answer", "6");
  assert.deepEqual(
    stored.map((name) => read(`cases/${name}`)),
    ["2 3\n", "6\n"],
  );
});

step("cases in a zip cannot be changed", async () => {
  home.write({ "loose/zipped.in": "1 2\n", "loose/zipped.out": "4\n", "zip/.keep": "" });
  execFileSync("python3", ["-m", "zipfile", "-c", "../zip/a.zip", "zipped.in", "zipped.out"], {
    cwd: home.path("loose"),
  });
  await editor.open({ "zip/a.py": SUM });
  await editor.judge();
  await editor.tally("1 WA");
  await holds("zipped", "Input", "1 2");
  assert.equal(await text("zipped", "Input").isEditable(), false);
  assert.equal(await panel.getByRole("button", { name: /Delete|Take/ }).count(), 0);
  await button(panel, "Open the input").click();
  await page.locator(".tab.active", { hasText: "zipped.in" }).waitFor();
  await page.locator(".editor-instance .view-lines").click();
  await page.keyboard.type("x");
  await page.getByText("Editor is read-only").first().waitFor();
});

step("CPH's cases stay as they are beside new ones, and no neighbour gets either", async () => {
  const tests = [{ id: 1, input: "1 2", output: "3" }];
  const prob = `cph/.cph/.a.py_${"0".repeat(32)}.prob`;
  const stored = JSON.stringify({ name: "A", timeLimit: 3000, memoryLimit: 64, tests });
  await editor.open({ "cph/a.py": SUM, "cph/b.py": SUM, [prob]: stored });
  await panel.locator(".heading").click();
  await panel.getByText("read-only").waitFor();
  await button(panel, "Duplicate this case").click();
  await holds("test-1", "Input", "1 2");
  await text("test-1", "Answer").fill("4");
  await editor.judge();
  await editor.tally("1 AC, 1 WA");
  assert.equal(read(prob), stored);
  await editor.open({ "cph/b.py": SUM });
  await panel.getByText("no cases yet").waitFor();
});

step("a huge case and 10,000 cases leave the page small", async () => {
  const many = Array.from(
    { length: 10_000 },
    (_, index) => [`big/tests/${index + 1}.in`, "1\n"] as const,
  );
  const huge = "123456789\n".repeat(10_000_000);
  await editor.open({
    "big/a.py":
      "import sys\nsys.stdout.buffer.writelines(iter(lambda: sys.stdin.buffer.read(65536), b''))",
    ...Object.fromEntries(many),
    "big/problem.toml": "time_limit = 30",
    "big/tests/1.in": `${huge}<i>\n`,
    "big/tests/1.out": `${huge}last\n`,
  });
  await panel.getByText("10,000 cases").waitFor();
  await button(editor.case("1"), "Run this case").click();
  await editor.tally("1 WA");
  await panel.getByText("Line 10000001: <i>").waitFor();
  assert.equal(await text("1", "Input").isEditable(), false);
  assert.ok((await panel.locator("body").innerHTML()).length < 200_000);
  await editor.shoot("huge");
  await panel.getByRole("button", { name: "Show more" }).click();
  await editor.case("200").waitFor();
  assert.equal(await panel.getByRole("listitem").count(), 200);
});
