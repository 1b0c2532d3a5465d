import { button } from "../editor.ts";
import { editor, page, panel, step } from "./window.ts";

async function debugFirstCase(): Promise<void> {
  await editor.case("1").locator(".heading").click();
  await button(panel, "Debug this case").click();
}

step("the editor's debugger gets the input of the case", async () => {
  await editor.open({
    "debug/a.js": 'const input = require("fs").readFileSync(0, "utf8");\ndebugger;\n',
    "debug/1.in": Buffer.from("\ufefffrom the case", "utf16le"),
  });
  await debugFirstCase();
  await page.locator(".debug-variables").getByText("from the case").waitFor();
  await editor.shoot("debugger");
  await page.keyboard.press("Shift+F5");
  await page.locator(".statusbar.debugging").waitFor({ state: "detached" });
  await page.getByRole("tab", { name: "Judge" }).click();
});

step("with no debugger extension, `judge debug` opens in the terminal", async () => {
  await editor.open({
    "terminal/a.py": "raise ValueError(input())\n",
    "terminal/1.in": "from the case\n",
  });
  await debugFirstCase();
  await page.locator(".xterm-rows", { hasText: /ValueError: from the case.*\(Pdb\)/ }).waitFor();
  await editor.shoot("terminal");
  await editor.command("Terminal: Kill All Terminals");
});
