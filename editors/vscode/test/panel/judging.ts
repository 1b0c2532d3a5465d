import assert from "node:assert/strict";
import { button, eventually } from "../editor.ts";
import { editor, holds, home, page, panel, read, step, SUM } from "./window.ts";

const listsProblem = (name: RegExp) =>
  page.locator(".markers-panel").getByRole("treeitem", { name }).first().waitFor();

step("one key saves and judges, and a failure opens at its difference", async () => {
  await editor.open({
    "diff/a.py": "",
    "diff/1.in": "1\n",
    "diff/1.out": "1\n",
    "diff/2.in": Buffer.from("\ufeffé 2\r\n3 4 5\r\n", "utf16le"),
    "diff/2.out": "é 2\n3 44 5\n",
  });
  await editor.type("import sys; print(end=sys.stdin.read()); print('<b>hi</b>', file=sys.stderr)");
  await editor.judge();
  await editor.tally("1 AC, 1 WA");
  assert.equal(await editor.case("1").getByRole("textbox").count(), 0);
  await holds("2", "Input", "é 2\n3 4 5");
  await holds("2", "Stderr", "<b>hi</b>");
  assert.deepEqual(await panel.locator("mark").allTextContents(), ["44", "4"]);
  await button(panel, "Compare with the answer").click();
  await page.locator(".monaco-diff-editor .line-insert").first().waitFor();
  await editor.shoot("diff");

  await editor.case("2").locator(".heading").focus();
  for (const key of ["ArrowUp", "ArrowRight"]) await page.keyboard.press(key);
  await holds("1", "Stderr", "<b>hi</b>");
  for (const [theme, kind] of [
    ["Light Modern", "light"],
    ["Default High Contrast", "high-contrast"],
    ["Default High Contrast Light", "high-contrast-light"],
    ["Dark Modern", "dark"],
  ] as const) {
    editor.configure({ "workbench.colorTheme": theme });
    await panel.locator(`body[data-vscode-theme-kind="vscode-${kind}"]`).waitFor();
    await editor.shoot(kind);
  }
  const widths = await panel
    .locator("main")
    .evaluate((main) => [main.scrollWidth, main.clientWidth, innerWidth]);
  assert.ok(widths[0] === widths[1] && Number(widths[2]) <= 300, widths.join());
});

step("verdicts come one by one, and stop ends the program", async () => {
  await editor.open({
    "stop/a.py": `import os, time\nif input() == "wait":\n  open(${JSON.stringify(home.path("stop/pid"))}, "w").write(str(os.getpid()))\n  time.sleep(100)`,
    "stop/problem.toml": "time_limit = 100",
    "stop/1.in": "go\n",
    "stop/1.out": "",
    "stop/2.in": "wait\n",
  });
  await editor.judge();
  await editor.case("1").getByText("AC").waitFor();
  await eventually(() => assert.match(read("stop/pid"), /\d/));
  await editor.shoot("running");
  await button(panel, "Stop").click();
  await editor.tally("1 AC");
  await eventually(() => assert.throws(() => process.kill(Number(read("stop/pid")), 0)));
});

step("a button runs one case, and a switch judges on save", async () => {
  await editor.open({
    "save/a.py": SUM,
    "save/1.in": "1 1",
    "save/1.out": "2",
    "save/2.in": "2 2",
    "save/2.out": "4",
  });
  await button(editor.case("2"), "Run this case").click();
  await editor.tally("1 AC");
  await panel.getByRole("switch").click();
  await panel.getByRole("switch", { checked: true }).waitFor();
  await editor.type("print(4)");
  await page.keyboard.press("Control+S");
  await editor.tally("1 WA, 1 AC");
  await panel.getByRole("switch").click();
  await panel.getByRole("switch", { checked: false }).waitFor();
});

step("compile errors, warnings and crashes are listed under Problems", async () => {
  await editor.command("Problems: Focus on Problems View");
  await editor.open({
    "marks/a.c": "int main() {\n  return nope;\n}\n",
    "marks/1.in": "",
    "marks/1.out": "",
  });
  await editor.judge();
  await listsProblem(/Error.*nope.* at line 2 and character 10/);
  await panel.getByText("Compile error").waitFor();
  await editor.shoot("compile error");

  await editor.open({
    "marks/b.c": "int main() {\n  int unused;\n  int *volatile p = 0;\n  return *p;\n}\n",
  });
  await editor.judge();
  await listsProblem(/Warning.*unused.* at line 2/);
  await listsProblem(/Error.*null.* at line 4/);
  await editor.shoot("crash");

  await editor.open({ "marks/c.py": "x = 0\nprint(1 // x)\n" });
  await editor.judge();
  await listsProblem(/Error.*ZeroDivisionError.* at line 2/);
  await editor.command("View: Toggle Panel Visibility");
});
