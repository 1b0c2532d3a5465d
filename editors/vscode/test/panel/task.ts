import { MISTAKES, recipe } from "../manual.ts";
import { editor, home, listsProblem, page, step } from "./window.ts";

step("the manual's task lists the line of each mistake", async () => {
  home.write({ ".vscode/tasks.json": recipe("json"), "task/1.in": "", "task/1.out": "" });
  for (const [name, text] of Object.entries(MISTAKES)) {
    await editor.open({ [`task/${name}`]: text });
    await page.keyboard.press("Control+Shift+B");
    await page
      .locator(".xterm-rows", { hasText: new RegExp(`${name}.*Terminal will be reused`) })
      .waitFor();
    await editor.command("Problems: Focus on Problems View");
    await page.getByPlaceholder("Filter (e.g. text").fill(`**/task/${name}`);
    await listsProblem(new RegExp(`problems in file ${name} of folder task`));
    await listsProblem(/^Error.* at line 2/);
  }
});
